"""What the planner must know of this project: that it is new, lacks checks or has pages."""

import re
from fnmatch import fnmatchcase

from todori_core.app.finding import apps_with_pages
from todori_core.checks.detection import checks_in
from todori_core.checks.file_kinds import has_code
from todori_core.languages.app import App
from todori_core.languages.survey import Survey
from todori_core.rendering import render
from todori_core.workspace.project import Project
from todori_core.workspace.survey import ProjectSurvey

_WHERE_CI_IS = (
    *(".github/workflows/*", ".gitlab-ci.yml", ".circleci/config.yml", ".travis.yml", "Jenkinsfile"),
    *("azure-pipelines.yml", "bitbucket-pipelines.yml"),
)
_WHERE_COMMANDS_ARE = (*_WHERE_CI_IS, "README*", "CONTRIBUTING*", "tox.ini", "noxfile.py", "*compose*.y*ml")
# These make an environment of their own, which the tests may need.
_RUNS_TESTS_ELSEWHERE = re.compile(r"(?m)^[^#\n]*\b(tox|nox|docker[ -]compose\b.* (?:run|exec))\b")
_MOST_FILES = 8


def set_up_advice(project: Project) -> list[str]:
    """Empty for a project whose tests Todori can run as it is, and that has no pages."""
    survey = ProjectSurvey(project)
    if not has_code(survey.files):
        advice = render("planning/new_product.j2", has_uv=bool(survey.which("uv", "."))).splitlines()
        return advice + render("planning/walks.j2", is_new=True).splitlines()
    lines = [] if project.git_dir else ["This is no git repository. Tell the user that a sprint needs one."]
    tests = [check for check in checks_in(survey, project) if check.kind == "tests"]
    wrapper = "" if project.settings.checks else _wrapper_in_ci(survey)
    if wrapper or not tests or any(check.missing for check in tests):
        sources = _files_like(survey, _WHERE_COMMANDS_ARE)
        lines += render("planning/find_checks.j2", tests=tests, wrapper=wrapper, sources=sources).splitlines()
    if apps := apps_with_pages(project, survey):
        lines += render("planning/walks.j2", is_new=False).splitlines()
    return lines + _advice_on_data(project, apps)


def _advice_on_data(project: Project, apps: list[App]) -> list[str]:
    settings = project.settings
    apps = [app for app in apps if app.may_have_data]
    if not apps:
        return []
    is_migrated = any(app.is_migrated(settings.migrate) for app in apps)
    return render("planning/app_data.j2", is_migrated=is_migrated, seed=settings.seed).splitlines()


def _wrapper_in_ci(survey: Survey) -> str:
    for path in _files_like(survey, _WHERE_CI_IS):
        if found := _RUNS_TESTS_ELSEWHERE.search(survey.text(".", path)):
            return re.split(r"[ -]", found[1])[0]
    return ""


def _files_like(survey: Survey, patterns: tuple[str, ...]) -> list[str]:
    shallow = [path for path in survey.files if "/" not in path or path.startswith(".")]
    return [path for pattern in patterns for path in shallow if fnmatchcase(path, pattern)][:_MOST_FILES]
