"""The test run from before a change, as it would read with just the renames and removals that are right.

What then still differs from the run after the change is the change's fault.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from todori_core.sprint.tampering.cases import Case
from todori_core.sprint.tampering.change import SOURCE
from todori_core.sprint.tampering.fates import Fates
from todori_core.workspace.checks.model import CheckResult, Outcome

_PLACEHOLDER = r"%[a-z#$]|\$\{[^}]*\}|\$[\w.]+"  # in the title of a JavaScript table
_COUNTED = "unnamed["  # the ids of a runner that only counts its tests


def with_successors(before: CheckResult, after: CheckResult, fates: Fates) -> CheckResult:
    """For a change in which the scan found nothing."""
    if not before.tests or after.tests is None:
        return before
    lost = [test for test in before.tests if test not in after.tests]
    renamed, rewritten = _heirs(lost, before.tests, after.tests, fates)
    heirs = renamed | rewritten
    gone = _rightly_gone([test for test in lost if test not in heirs], before.tests, fates)
    tests = {heirs.get(test, test): outcome for test, outcome in before.tests.items() if test not in gone}
    skipped = [test for test, outcome in after.tests.items() if outcome == "skipped" != tests.get(test)]
    tests |= dict.fromkeys(_rightly_skipped(skipped, fates), "skipped")
    failures = [replace(failure, key=renamed.get(failure.key, failure.key)) for failure in before.failures]
    return replace(before, tests=tests, failures=failures)


def _heirs(
    lost: list[str], before: dict[str, Outcome], after: dict[str, Outcome], fates: Fates
) -> tuple[dict[str, str], dict[str, str]]:
    """The new ids of tests that were only renamed, and of those that now run with other values."""
    renamed, rewritten = {}, {}
    for old, new in fates.pairs:
        if old.text == new.text or not (rows := _rows(old, lost)):
            continue
        running = _rows(new, after)
        arrived = {test: row for test, row in running.items() if test not in before}
        for test, row in rows.items():
            if same := next((heir for heir in arrived if arrived[heir] == row), None):
                renamed[test] = same
                del arrived[same]
        spare = iter(arrived)
        for test, row in rows.items():
            # Each row of a table needs an heir of its own. Plain tests may be merged into one.
            if test not in renamed and (heir := next(spare, None if row else next(iter(running), None))):
                rewritten[test] = heir
    return renamed, rewritten


def _rightly_gone(lost: list[str], before: Iterable[str], fates: Fates) -> set[str]:
    if not lost:
        return set()
    ticket, removed = fates.ticket, fates.deleted + fates.retired
    gone = {test for case in removed for test in _rows(case, lost)}
    merged = len(fates.pairs) - len({new for _, new in fates.pairs})
    gone.update([test for test in lost if test.startswith(_COUNTED)][: len(removed) + merged])
    # The rest are not written out in the diff: rows of a table, doctests, tests in other languages.
    rows = {test: row for case in fates.old if case.has_table for test, row in _rows(case, lost).items()}
    vanished = fates.vanished - {case.name for case in fates.old}
    for test in set(lost) - gone:
        values = re.findall(r"[^\W\d]\w+", rows.get(test) or test.partition("[")[2])
        code = vanished.intersection(re.findall(r"\w+", test.rpartition("::")[2]))
        if any(map(ticket.removes, [*values, *code])) or any(map(ticket.renames, code)):
            gone.add(test)
    left = {_as_case(test): test for test in lost if test not in gone}
    asked = fates.asked_for(ticket.removals, [*left, *fates.deleted], [*fates.old, *map(_as_case, before)])
    return gone | {test for case, test in left.items() if case in asked}


def _rightly_skipped(skipped: list[str], fates: Fates) -> Iterator[str]:
    marked = [new for old, new in fates.pairs if new.skips != old.skips]
    marked += [case for case in fates.added if case.skips]
    for case in fates.asked_for(fates.ticket.skips, marked, fates.old):
        yield from _rows(case, skipped)


def _rows(case: Case, tests: Iterable[str]) -> dict[str, str]:
    """The ids under which a runner reports this test, each with the values that set it apart."""
    parts = re.split(_PLACEHOLDER, re.sub(r"\\(.)", r"\1", case.name))
    nested = "|::.*" if case.has_table else ""
    pattern = re.compile(rf"(?:^|::| > ){'(.*)'.join(map(re.escape, parts))}(\[.*|/.*| \(.*{nested}|)$")
    matches = (pattern.search(test) for test in tests if parts[0] in test)
    return {
        match.string: "".join(match.groups())
        for match in matches
        if match and case.path.endswith(_file_of(match.string))
    }


def _file_of(test: str) -> str:
    file, separator, _ = test.partition("::")
    return file if separator and SOURCE.search(file) else ""


def _as_case(test: str) -> Case:
    *places, name = test.partition("[")[0].split("::")
    return Case(places[0] if places else "", name, " ".join(places[1:]), "", "", [])
