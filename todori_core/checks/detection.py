"""Finding a project's checks: what its languages call for, then what its settings say."""

from dataclasses import replace

from todori_core.errors import TodoriError
from todori_core.languages.check import Check, Kind
from todori_core.languages.python.environment import find_environment
from todori_core.languages.survey import Survey
from todori_core.languages.table import LANGUAGES, TOOLBOX, TOOLS
from todori_core.languages.targets import find_target_checks
from todori_core.languages.tool import kind_named
from todori_core.text import folded, listed
from todori_core.workspace.project import Project
from todori_core.workspace.survey import ProjectSurvey

_ORDER: list[Kind] = ["format", "lint", "types", "tests", "custom", "build"]


def detect_checks(project: Project) -> list[Check]:
    return checks_in(ProjectSurvey(project), project)


def checks_in(survey: Survey, project: Project) -> list[Check]:
    """The checks of any checkout, with this project's settings."""
    found = [_qualified(check) for language in LANGUAGES for check in language.find_checks(survey)]
    checks = _with_settings(survey, project, found)
    # A target is passed over for a check from the settings too, and can be replaced by one.
    named = {folded(name) for name in project.settings.checks}
    for target in find_target_checks(survey, [*found, *checks]):
        if target.name not in named:
            checks.append(replace(target, environment=find_environment(survey, ".")))
    for name, pattern in project.settings.junit.items():
        checks = _with_junit(checks, name, pattern)
    return sorted(checks, key=lambda check: _ORDER.index(check.kind))


def _qualified(check: Check) -> Check:
    return check if check.folder == "." else replace(check, name=f"{check.folder}:{check.name}")


def _with_settings(survey: Survey, project: Project, found: list[Check]) -> list[Check]:
    checks = list(found)
    for name, command in project.settings.checks.items():
        meant = _meant(name, found)
        checks = [check for check in checks if check not in meant]
        if command is not False:
            checks.append(_configured(survey, name, command, meant))
    return checks


def _meant(name: str, checks: list[Check]) -> list[Check]:
    """The check of that name; failing that, those that run the tool of that name."""
    named = [check for check in checks if folded(check.name) == folded(name)]
    return named or [check for check in checks if {step.tool for step in check.steps} == {folded(name)}]


def _configured(survey: Survey, name: str, command: str, replaced: list[Check]) -> Check:
    if not command.strip():
        raise TodoriError(f"The check {name} has an empty command.", "Give it one, or false to turn it off.")
    folder = replaced[0].folder if len(replaced) == 1 and replaced[0].name == name else "."
    environment = find_environment(survey, folder)
    steps = TOOLBOX.steps_of(command)
    if all(step.tool for step in steps):
        kind = max((TOOLS[step.tool].kind for step in steps), key=_ORDER.index)
    else:
        kind = replaced[0].kind if replaced else kind_named(name)
    missing = ""
    if absent := survey.absent_program(command, folder, environment):
        missing = f"{absent} is not installed. Install it, or change {name} under [checks] in the settings."
    check = Check(name, kind, command, "named in the settings", missing, folder, steps, environment)
    for language in LANGUAGES:
        check = language.complete_check(survey, check)
    return check


def _with_junit(checks: list[Check], name: str, pattern: str) -> list[Check]:
    meant = _meant(name, checks)
    if not meant:
        names = listed([check.name for check in checks], 20)
        raise TodoriError(
            f"[junit] in the settings names {name}, and no check has that name.",
            f"Give it a command under [checks], or name one of these: {names}.",
        )
    if not pattern.strip() or pattern.startswith(("/", "~")):
        raise TodoriError(
            f"The JUnit file of {name} must be a path inside the project, since checks run in a copy of it.",
            'Under [junit] in the settings, give one such as "build/junit.xml".',
        )
    return [replace(check, junit=pattern, kind="tests") if check in meant else check for check in checks]
