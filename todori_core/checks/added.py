"""The checks that a change adds, such as a new product's first test runner. They must pass."""

from dataclasses import replace

from todori_core.checks.detection import checks_in
from todori_core.checks.file_kinds import is_covered
from todori_core.checks.results import CheckResult
from todori_core.languages.check import Check
from todori_core.languages.table import configured_parts, feeds_generator, language_of
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.survey import survey_of_checkout


def find_added_checks(workbench: Checkout, known: list[Check], changed: list[str]) -> list[Check]:
    """The checks of the workbench's tree that are none of the `known` ones."""
    if not any(_may_add_check(path, known) for path in changed):
        return []
    found = checks_in(survey_of_checkout(workbench.project, workbench.root), workbench.project)
    names = {check.name for check in known}
    jobs = {_job(check) for check in known if not check.missing}
    return [check for check in found if check.name not in names and _job(check) not in jobs]


def result_before(check: Check, earlier: list[CheckResult], now: CheckResult) -> CheckResult:
    """What an added check counts as on the base: green, but for tests that another check knew as red."""
    outcomes = {name: outcome for result in earlier for name, outcome in (result.tests or {}).items()}
    tests = {name: outcomes[name] for name in now.tests or () if name in outcomes}
    failures = [failure for result in earlier for failure in result.failures if failure.key in tests]
    green = CheckResult(check.name, check.command, "passed", tests=tests or None)
    return replace(green, status="failed", failures=failures) if failures else green


def _may_add_check(path: str, known: list[Check]) -> bool:
    """Most changes only touch source files that are tested already, and finding checks takes time."""
    if not language_of(path) or configured_parts(path) is not None or feeds_generator(path):
        return True
    return not is_covered(path, [check for check in known if check.kind == "tests"])


def _job(check: Check) -> object:
    """The same for a tool that ran by itself and now runs from a script."""
    tools = frozenset(step.tool or step.text for step in check.pinned or check.steps)
    return check.folder, check.kind, tools
