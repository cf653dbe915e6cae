"""Whether a walk may click. With the user's `.env`, a click could send real mail or take a payment."""

from todori_core.app.env_files import env_files
from todori_core.app.finding import apps_of
from todori_core.board.walks import Walk, has_action
from todori_core.languages import static_pages
from todori_core.languages.app import App
from todori_core.workspace.project import Project
from todori_core.workspace.settings import settings_paths

QUESTION = (
    "Let walks click and type in the running app. It gets your .env, so a click could send real mail "
    "or take a payment."
)
HOW_TO_ALLOW = "To allow it: todori approve walks"


def may_click(project: Project, app: App) -> bool:
    if project.settings.allow_clicks is not None:
        return project.settings.allow_clicks
    return not _get_env_files(project, [app, *apps_of(project)])  # it may be served with its back end


def needs_answer(project: Project, walks: list[Walk]) -> bool:
    """Whether these walks would be left out, and the user has said neither yes nor no."""
    if project.settings.allow_clicks is not None or not any(has_action(walk) for walk in walks):
        return False
    apps = apps_of(project)
    if not apps:  # a story may bring one
        return project.settings.dev_command is not False and bool(env_files(project.root, "."))
    return _get_env_files(project, apps)


def _get_env_files(project: Project, apps: list[App]) -> bool:
    servers = [part for app in apps for part in (app, *app.parts) if part.framework != static_pages.FRAMEWORK]
    return any(env_files(project.root, server.folder) for server in servers)


def allow(project: Project) -> None:
    from todori_core.workspace.settings_editing import set_setting

    _, projects_file = settings_paths(project.root)
    set_setting(projects_file, "allow_clicks", value=True)
