"""Telling what a change broke from what was broken before it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from todori_core.checks.reading import described, headline, shortened
from todori_core.checks.results import CheckResult, Failure, Regression
from todori_core.languages.check import Check
from todori_core.text import counted, one_line

NO_CHECKS = (
    "No checks were found, so nothing can be reported as checked. "
    'Put a line such as tests = "make test" under [checks] in .todori/config.toml, '
    "or let /todoist-ticket work them out from the project's CI."
)
_TALLY = re.compile(r"\b(\d+) (?:fail|error|problem)|\b(?:fail\w*|errors?)[:= ]+(\d+)\b", re.IGNORECASE)


def regressions(
    before: list[CheckResult], after: list[CheckResult], renamed: dict[str, str]
) -> list[Regression]:
    """`renamed` maps a file's old path to its new one."""
    earlier = {result.name: _renamed(result, renamed) for result in before}
    found: list[Regression] = []
    for new in after:
        old = earlier.get(new.name, CheckResult(new.name, new.command, "passed"))
        for summary, output in _differences(old, new):
            found.append(Regression(new.name, one_line(f"{new.name}: {summary}", 200), output))
    return found


def unchecked(checks: list[Check], results: list[CheckResult]) -> list[str]:
    """Why this cannot be reported as checked, each reason with its mend. Before a run, pass no results."""
    if not checks:
        return [NO_CHECKS]
    doubts = {result.name: result.inconclusive for result in results}
    reasons = ((check.name, check.missing or doubts.get(check.name)) for check in checks)
    return [f"{name}: {reason}" for name, reason in reasons if reason]


def _differences(old: CheckResult, new: CheckResult) -> Iterator[tuple[str, str]]:
    if new.status in ("missing", "timeout"):
        if old.status != new.status:
            what = "its tool went missing" if new.status == "missing" else "ran out of time"
            yield what, f"{new.inconclusive}\n{new.output}".strip()
        return
    fresh = new_failures(old, new)
    # A failure with a line, such as a compiler's, tells more than that no test ran.
    if old.tests and not new.tests and not any(failure.line for failure in fresh):
        yield f"collected no tests, where there were {len(old.tests)}", new.output
        return
    if fresh or (old.ok and not new.ok):
        first = f": {headline(fresh[0])}" if fresh else ""
        yield f"{counted(len(fresh) or 1, 'new failure')}{first}", _failing_part(new, fresh)


def _failing_part(result: CheckResult, fresh: list[Failure]) -> str:
    if len(fresh) == len(result.failures):
        return result.output or described(fresh)
    if all(failure.message for failure in fresh):
        return described(fresh)
    return shortened(f"{described(fresh)}\n\nThe output, old failures and all:\n{result.output}")


def new_failures(old: CheckResult, new: CheckResult, renamed: dict[str, str] | None = None) -> list[Failure]:
    if new.ok:
        return []
    old = _renamed(old, renamed or {})
    allowed = Counter(failure.key for failure in old.failures)
    before, after = old.tests or {}, new.tests or {}
    moved = Counter(_leaf(name) for name in allowed if name in before and name not in after)
    fresh = []
    for failure in new.failures:
        if allowed[failure.key] > 0:
            allowed[failure.key] -= 1
        elif failure.key in after and failure.key not in before and moved[_leaf(failure.key)] > 0:
            moved[_leaf(failure.key)] -= 1
        else:
            fresh.append(failure)
    tallies = {failure.key: _tally(failure) for failure in old.failures}
    return fresh or [
        item for item in new.failures if "#" in item.key and _tally(item) > tallies.get(item.key, 0)
    ]


def _tally(failure: Failure) -> int:
    """The count in a line such as `3 failed`, which may be all that an unknown tool says."""
    return sum(int(first or second) for first, second in _TALLY.findall(failure.message))


def _leaf(name: str) -> str:
    """A test's own name and parameters, without its file or groups."""
    return re.sub(r"^[^:]*::(?:[^:\[]*::)*", "", name)


def _renamed(result: CheckResult, renamed: dict[str, str]) -> CheckResult:
    if not renamed:
        return result
    paths = re.compile(r"(?<![\w/.-])(?:{})(?![\w/-])".format("|".join(map(re.escape, renamed))))

    def now(text: str) -> str:
        return paths.sub(lambda match: renamed[match[0]], text)

    failures = [replace(failure, key=now(failure.key)) for failure in result.failures]
    tests = result.tests and {now(name): outcome for name, outcome in result.tests.items()}
    return replace(result, failures=failures, tests=tests)
