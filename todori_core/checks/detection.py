"""Finding a project's checks: what its toolchains call for, then what its settings say."""

from dataclasses import replace

from todori_core.errors import TodoriError
from todori_core.languages.check import Check, Kind
from todori_core.text import folded
from todori_core.workspace.project import Project
from todori_core.workspace.toolchains import cargo, go, node, node_scripts, python, python_environment
from todori_core.workspace.toolchains.commands import absent_program, steps_of
from todori_core.workspace.toolchains.survey import Survey
from todori_core.workspace.toolchains.tool import kind_named
from todori_core.workspace.toolchains.tools import TOOLS

_TOOLCHAINS = (python.detect, node.detect, cargo.detect, go.detect)
_ORDER: list[Kind] = ["format", "lint", "types", "tests", "custom", "build"]


def detect_checks(project: Project) -> list[Check]:
    survey = Survey(project)
    checks = [_qualified(check) for toolchain in _TOOLCHAINS for check in toolchain(survey)]
    found = list(checks)
    for name, command in project.settings.checks.items():
        meant = _meant(name, found)
        checks = [check for check in checks if check not in meant]
        if command is not False:
            checks.append(_configured(survey, name, command, meant))
    checks = [node.with_generated_types(survey, check) for check in checks]
    return sorted(checks, key=lambda check: _ORDER.index(check.kind))


def _qualified(check: Check) -> Check:
    return check if check.folder == "." else replace(check, name=f"{check.folder}:{check.name}")


def _meant(name: str, checks: list[Check]) -> list[Check]:
    """The check of that name; failing that, those that run the tool of that name."""
    named = [check for check in checks if folded(check.name) == folded(name)]
    return named or [check for check in checks if {step.tool for step in check.steps} == {folded(name)}]


def _configured(survey: Survey, name: str, command: str, replaced: list[Check]) -> Check:
    if not command.strip():
        raise TodoriError(f"The check {name} has an empty command.", "Give it one, or false to turn it off.")
    folder = replaced[0].folder if len(replaced) == 1 and replaced[0].name == name else "."
    environment = python_environment.find(survey, folder)
    steps = steps_of(command)
    kinds = {TOOLS[step.tool].kind if step.tool else None for step in steps}
    if None in kinds:
        kind = replaced[0].kind if replaced else kind_named(name)
    else:
        kind = max(filter(None, kinds), key=_ORDER.index)
    absent = absent_program(survey, folder, environment, command)
    missing = (
        absent and f"{absent} is not installed. Install it, or change {name} under [checks] in the settings."
    )
    check = Check(name, kind, command, "named in the settings", missing, folder, steps, environment)
    return node_scripts.with_reports(survey, check)
