"""Trying a project's applications, so that set-up trouble is known before any story is built."""

from todori_core.app.browser import program
from todori_core.app.finding import apps_with_pages
from todori_core.app.trouble import MEND_START, SetUpError, exception_in
from todori_core.languages.app import App
from todori_core.workspace.project import Project


def try_app(project: Project, commit: str, app: App) -> None:
    """Migrate, seed and start it, and ask for its front page. Raises SetUpError."""
    from todori_core.app.fetching import fetch
    from todori_core.app.running import running_app

    with running_app(project, commit, app) as running:
        page = fetch(running, f"{running.base}/")
        status = page.status
        if status in (0, 400) or status >= 500:
            answer = f"answers with status {status}" if status else "does not answer"
            exception = exception_in(page.logged).removesuffix(".")
            raise SetUpError(f"its front page {answer}{f': {exception}' if exception else ''}.", MEND_START)


def warnings_for_sprint(project: Project, commit: str) -> list[str]:
    """What would keep the pages of this sprint's stories from being seen."""
    warnings = []
    for app in apps_with_pages(project):
        try:
            program.require(project.settings.browser)
            try_app(project, commit, app)
        except SetUpError as error:
            warnings.append(f"No page of {name_of(app)} can be verified, since {error}")
    return warnings


def name_of(app: App) -> str:
    return "the app" if app.folder == "." else f"the app in {app.folder}"
