"""Python, git and the browser."""

import importlib
import platform
import sys
from collections.abc import Iterator

from todori_core.app.browser.program import installed
from todori_core.doctor.finding import Finding, ok, warning
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import private_folder

# Those with compiled parts are the ones that an upgrade of the system can break.
_COMPILED_PACKAGES = ("pydantic_core", "psutil", "yaml", "markupsafe", "tree_sitter", "tree_sitter_bash")


def python(project: Project) -> Iterator[Finding]:
    for package in _COMPILED_PACKAGES:
        importlib.import_module(package)
    private_folder()
    yield ok(f"{platform.python_version()}, with Todori's packages in {sys.prefix}")


def git(project: Project) -> Iterator[Finding]:
    from todori_core.sprint.preflight import require_committable

    version = Git(project.root)("version").removeprefix("git version ")
    yield ok(f"{version}, ready to commit on {require_committable(project)}")


def browser(project: Project) -> Iterator[Finding]:
    from todori_core.languages.table import find_apps
    from todori_core.workspace.survey import ProjectSurvey

    settings = project.settings
    if settings.dev_command is False:
        yield ok("Not needed: dev_command = false turns screenshots off.")
        return
    program, apps = installed(settings.browser), find_apps(ProjectSurvey(project), settings.dev_command)
    if program:
        yield ok(program)
    elif settings.browser:
        yield warning(f"There is no browser at {settings.browser}.", "Mend or remove the setting browser.")
    elif apps:
        yield warning(
            "There is none, so the audit takes no screenshots.",
            "Install Chrome or Chromium, or set browser to its path.",
        )
    else:
        yield ok("None, and none is needed: no web app was found.")
    for app in apps:
        if app.missing:
            yield warning(f"The dev server in {app.folder} cannot start.", app.missing)
