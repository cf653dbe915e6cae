"""Giving each command of a worker the checks' environment.

Claude Code reads a script before each command, so the command stays as it was typed, and the user's own
permission rules can judge it.
"""

import json
import os
import shlex

from todori_core.checks.variables import folder_variables, tool_variables
from todori_core.languages.check import Check
from todori_core.languages.python.environment import VENV_NAMES
from todori_core.workspace.checkouts.workbench import SHELL_SETUP, Workbench
from todori_core.workspace.files import write_atomically
from todori_core.workspace.processes import environment

_OUTSIDE = "TODORI_OUTSIDE"  # in a worker's shell: what that script's variables are outside it
SECRETS = (
    "TODOIST_API_TOKEN",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
)


def write_shell_setup(workbench: Workbench, checks: list[Check]) -> None:
    named = [check.environment for check in checks if check.environment]
    present = [name for name in VENV_NAMES if (workbench.root / name / "pyvenv.cfg").is_file()]
    python_environment = next(iter([*named, *present]), "")
    unattended = {name: value for name, value in environment().items() if os.environ.get(name) != value}
    variables = unattended | tool_variables(workbench, ".", python_environment)
    for folder in sorted({".", *(check.folder for check in checks)}):  # one shell serves all packages
        variables |= folder_variables(workbench.root / folder)
    variables[_OUTSIDE] = json.dumps({name: os.environ.get(name) for name in variables})
    # Todori's own command stays within reach, wherever the worker's shell has it.
    lines = [f'export PATH={shlex.quote(variables.pop("PATH") + os.pathsep)}"$PATH"']
    lines += [
        f"export {name}={shlex.quote(value)}" for name, value in variables.items() if name.isidentifier()
    ]
    lines += [f"unset {name}" for name in SECRETS]
    write_atomically(workbench.top.parent / SHELL_SETUP, "\n".join([*lines, ""]), 0o600)


def undo_shell_setup() -> None:
    """For `todori checks` in a worker's shell. The gate must not run with the workbench's tools or code."""
    for name, value in json.loads(os.environ.pop(_OUTSIDE, "{}")).items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
