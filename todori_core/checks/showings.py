"""What a run can show of a test that a change adds or changes."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

Showing = Literal[
    "fails-on-base",  # it loads on the base and fails there, so it also reproduces a bug
    "fails-when-emptied",  # it needs new code, and fails when that code does nothing
    "passes-without",  # it passes on the base too
    "passes-when-emptied",  # it needs new code, and passes even when that code does nothing
    "untried",  # no run without the change was possible
    "red",
    "skipped",
]
PROVING: tuple[Showing, ...] = ("fails-on-base", "fails-when-emptied")
NOT_PROVING: tuple[Showing, ...] = ("passes-without", "passes-when-emptied")
WORDS: dict[str, str] = {
    "fails-on-base": "passes, and fails without the change",
    "fails-when-emptied": "passes, and fails when the new code does nothing",
    "passes-without": "passes, but also without the change",
    "passes-when-emptied": "passes, but also when the new code does nothing",
    "untried": "passes; it could not be run without the change",
    "red": "is red, so it is no evidence",
    "skipped": "is skipped, so it is no evidence",
}


def most_telling_first(tests: Mapping[str, str], limit: int) -> list[str]:
    """The ids, in an order that can be cut at the limit. One table's cases do not crowd out other tests."""
    if len(tests) <= limit:
        return list(tests)
    seen, ranks = Counter[tuple[str, str]](), {}
    for test, showing in tests.items():
        alike = (test.partition("[")[0], showing)
        seen[alike] += 1
        ranks[test] = (seen[alike], showing in (*NOT_PROVING, "untried"))
    return sorted(tests, key=ranks.__getitem__)
