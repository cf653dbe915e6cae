"""Python, git, the browser and the project's web applications."""

import importlib
import platform
import sys
from collections.abc import Iterator

from todori_core.app.browser.program import installed
from todori_core.app.trouble import SetUpError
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
    from todori_core.app.finding import apps_with_pages

    settings = project.settings
    if settings.dev_command is False:
        yield ok("Not needed: dev_command = false turns screenshots off.")
    elif program := installed(settings.browser):
        yield ok(program)
    elif settings.browser:
        yield warning(f"There is no browser at {settings.browser}.", "Mend or remove the setting browser.")
    elif apps_with_pages(project):
        yield warning(
            "There is none, so the audit takes no screenshots.",
            "Install Chrome or Chromium, or set browser to its path.",
        )
    else:
        yield ok("None, and none is needed: no web app was found.")


def apps(project: Project) -> Iterator[Finding]:
    """Each is started as an audit would start it, at the last commit."""
    from todori_core.app.finding import apps_with_pages
    from todori_core.app.trial import name_of, try_app

    head = project.git_dir and Git(project.root).head()
    for app in apps_with_pages(project) if head else ():
        try:
            try_app(project, str(head), app)
        except SetUpError as error:
            yield warning(f"No page of {name_of(app)} can be verified, since {error.cause}", error.next_step)
        else:
            yield ok(f"{name_of(app).replace('the', 'The', 1)} starts and answers, apart from your data.")
