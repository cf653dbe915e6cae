"""The environment of a check: the project's own tools first, nothing installed, caches out of the tree."""

import os
from pathlib import Path

from todori_core.languages.check import Check
from todori_core.languages.table import LANGUAGES
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.survey import CHECK_VARIABLES, search_path
from todori_core.workspace.temporary import private_folder


def tool_variables(checkout: Checkout, folder: str, python_environment: str) -> dict[str, str]:
    """For any of the project's commands in this folder: a check, or a command of the architect's."""
    variables, root = checkout.variables(), checkout.root
    python_environment = checkout.relocation.apply(python_environment)
    variables |= CHECK_VARIABLES
    variables["PATH"] = search_path(root, folder, python_environment, variables.get("PATH"))
    if python_environment:
        variables["VIRTUAL_ENV"] = str(root / python_environment)
    if not os.access(os.path.expanduser("~"), os.W_OK):  # as in the sandbox
        for language in LANGUAGES:
            variables |= {name: str(private_folder("caches", name)) for name in language.home_caches}
    return variables


def folder_variables(folder: Path) -> dict[str, str]:
    """For whatever may run the tests of the package in this folder. Its served application gets none."""
    variables: dict[str, str] = {}
    for language in LANGUAGES:
        variables |= language.folder_variables(folder)
    return variables


def check_variables(checkout: Checkout, check: Check, spare: Path) -> dict[str, str]:
    """`spare` is a folder that lasts for this run alone."""
    variables = tool_variables(checkout, check.folder, check.environment)
    variables |= folder_variables(checkout.root / check.folder)
    for language in LANGUAGES:
        variables |= language.run_variables(check, checkout.root / check.folder, spare, checkout.caches)
    return variables
