"""Which web applications a project has."""

from todori_core.languages.app import App
from todori_core.languages.static_pages import find_static_pages
from todori_core.languages.table import find_apps
from todori_core.workspace.project import Project
from todori_core.workspace.survey import ProjectSurvey


def apps_of(project: Project) -> list[App]:
    """None if the settings turn the UI off. A command from the settings serves the whole project."""
    command = project.settings.dev_command
    if command is False:
        return []
    survey = ProjectSurvey(project)
    apps = find_apps(survey, "")
    if not command:
        return apps or find_static_pages(survey)
    framework = apps[0].framework if len(apps) == 1 else ""
    templates = tuple(ending for app in apps for ending in app.templates)
    return [App(".", framework, command, templates=templates, parts=tuple(apps))]
