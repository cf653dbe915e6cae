"""Making sure of the base before a failure is excused or blamed.

A kept result can be stale in a way that no file shows: a database may have been down then, or be down now.
"""

from typing import NamedTuple

from todori_core.checks.cache import Cache
from todori_core.checks.comparison import new_failures, regressions
from todori_core.checks.reading import headline
from todori_core.checks.results import CheckResult
from todori_core.checks.running import run_checks
from todori_core.checks.selection import run_selected
from todori_core.errors import TodoriError
from todori_core.languages.check import Check
from todori_core.text import one_line
from todori_core.workspace.project import Project


class Results(NamedTuple):
    before: CheckResult
    after: CheckResult


def confirmed(project: Project, check: Check, base: str, candidate: str, results: Results) -> Results:
    """One check's results as they are now. Raises TodoriError if its failure is the environment's."""
    before, after = results
    if after.cached and _is_worse(before, after):
        after = _run_afresh(project, check, candidate, before)
    if after.ok or check.missing:
        return Results(before, after)
    if before.cached and (_is_worse(before, after) or not _still_fail(project, check, base, after)):
        before = _run_afresh(project, check, base, before)
    went_red = _is_worse(results.before, before) and _is_worse(results.before, after)
    if went_red and not _is_worse(before, after, among_tests=before):
        Cache(project, base).put(check, results.before)  # so that the next try knows that it used to pass
        raise _outage(check, before, "now fails without any change too, where it did not before")
    if _is_worse(before, after) and before.tests and not (_passes_any(before) or _passes_any(after)):
        raise _outage(check, before, "passes no test, with this change or without it")
    return Results(before, after)


def _is_worse(before: CheckResult, after: CheckResult, among_tests: CheckResult | None = None) -> bool:
    """With `among_tests`, the failure of a test that this result lacks does not count."""
    if among_tests and among_tests.tests and after.tests:
        fresh = new_failures(before, after)
        return any(failure.key in among_tests.tests or failure.key not in after.tests for failure in fresh)
    return bool(regressions([before], [after], {}))


def _run_afresh(project: Project, check: Check, commit: str, known: CheckResult) -> CheckResult:
    return run_checks(project, [check], commit, [known], reuse=lambda kept: False, may_install=True)[0]


def _still_fail(project: Project, check: Check, base: str, after: CheckResult) -> bool:
    """Whether only tests fail, and by themselves fail on the base now too. That spares running the suite."""
    names = [failure.key for failure in after.failures]
    if not names or not set(names) <= (after.tests or {}).keys():
        return False
    run = run_selected(project, base, {check: names}, project.settings.check_timeout, may_install=True)
    return all(run.outcomes.get(name) == "failed" for name in names)


def _passes_any(result: CheckResult) -> bool:
    return any(outcome != "failed" for outcome in (result.tests or {}).values())


def _outage(check: Check, result: CheckResult, what: str) -> TodoriError:
    first = one_line(headline(result.failures[0]) if result.failures else result.inconclusive, 200)
    return TodoriError(
        f"The check {check.name} {what} ({first}). Is something that it needs down, such as a database?",
        "That costs no fix round. Mend it and go on. If the failure will stay, run: todori checks --fresh",
    )
