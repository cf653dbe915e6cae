"""Which web applications a project has."""

import re
from dataclasses import replace

from todori_core.languages.app import App, databases_by_variables
from todori_core.languages.python.asking import APP_VARIABLES
from todori_core.languages.static_pages import find_static_pages
from todori_core.languages.survey import Survey
from todori_core.languages.table import TOOLBOX, find_apps
from todori_core.languages.toolbox import links
from todori_core.workspace.project import Project
from todori_core.workspace.survey import ProjectSurvey


def apps_of(project: Project, survey: Survey | None = None) -> list[App]:
    """None if the settings turn the UI off. A command from the settings serves the whole project."""
    command = project.settings.dev_command
    if command is False:
        return []
    survey = survey or ProjectSurvey(project)
    found = find_apps(survey)
    apps = [app for app in found if not _only_bundles_for_another(survey, app, found)]
    if command:
        return [_served_by(command, apps)]
    return apps or find_static_pages(survey)


def apps_with_pages(project: Project, survey: Survey | None = None) -> list[App]:
    """Without those that have no template, and so are only an API."""
    survey, apps = survey or ProjectSurvey(project), []
    for app in apps_of(project, survey):
        is_known_by_templates = app.templates and not project.settings.dev_command
        if not is_known_by_templates or any(
            path.endswith(app.templates) for path in survey.below(app.folder)
        ):
            apps.append(app)
    return apps


def neighbours_with_data(project: Project, survey: Survey, app: App) -> list[App]:
    """The other applications that this one may call, or that the commands `migrate` and `seed` may reach."""
    has_commands = project.settings.migrate or project.settings.seed
    if project.settings.dev_command or (app.may_have_data and not has_commands):
        return []
    others = [_as_part(other) for other in apps_of(project, survey) if other != app and other.may_have_data]
    if has_commands and not others and not app.may_have_data:
        return [App(".", "", "", variables=APP_VARIABLES)]  # whatever they reach, the variables name it
    return others


def _as_part(app: App) -> App:
    """One whose framework is not installed here cannot be asked. Its variables must tell."""
    if app.missing:
        return replace(app, migrate="", find_databases=databases_by_variables, find_routes=None)
    return app


def _only_bundles_for_another(survey: Survey, app: App, found: list[App]) -> bool:
    """As Vite does for Laravel, Rails or Django, which serve the pages."""
    if app.framework != "vite" or survey.named(app.folder, "index.html"):
        return False
    return any(other.templates and other.folder == app.folder for other in found)


def _served_by(command: str, apps: list[App]) -> App:
    """The migration and the question for the database must get the variables that the command sets."""
    assigned = _variables_set_by(command)
    parts = [replace(_as_part(app), variables={**app.variables, **assigned}) for app in apps]
    if not any(part.may_have_data for part in parts):  # it may start a server that no language knows
        parts.append(App(".", "", command, variables={**APP_VARIABLES, **assigned}))
    return App(
        ".",
        apps[0].framework if len(apps) == 1 else "",
        command,
        templates=tuple(ending for app in apps for ending in app.templates),
        parts=tuple(parts),
    )


def _variables_set_by(command: str) -> dict[str, str]:
    variables = {}
    for link in links(command):
        parsed = TOOLBOX.simple_command(link)
        for word in parsed.words if parsed else ():
            if assignment := re.fullmatch(r"([A-Z][A-Z\d_]*)=([^$`]*)", word):
                variables[assignment[1]] = assignment[2]
    if settings := re.search(r"--settings[= ]([\w.]+)", command):
        variables["DJANGO_SETTINGS_MODULE"] = settings[1]
    return variables
