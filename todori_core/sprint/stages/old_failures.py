"""What a unit owes for failures that were there before it. It need not mend them, unless it is about them."""

import re

from todori_core.checks.reading import described
from todori_core.checks.results import CheckResult
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import OLD_FAILURES
from todori_core.sprint.transitions import Event
from todori_core.text import one_line

LISTED = 20


def judge(context: Context, results: list[CheckResult]) -> Event | None:
    gate, red = context.unit.gate, [result for result in results if result.status == "failed"]
    asked = set(re.findall(r"\w+", " ".join([context.ticket.task.title, *context.ticket.criteria])))
    for result in red:
        named = [failure for failure in result.failures if _test_name(failure.key) in asked]
        if named and result.tests:
            return Event(
                "failed",
                f"{_test_name(named[0].key)}, which the story names, still fails",
                f"The ticket names this test, and it still fails:\n{described(named)}",
            )
        unloaded = [
            item.path for item in result.failures if result.tests is not None and item.key == item.path
        ]
        if unloaded:
            gate.unchecked.append(f"{result.name}: {unloaded[0]} cannot be loaded, so its tests did not run.")
    gate.statuses |= {result.name: OLD_FAILURES for result in red}
    gate.still_failing = [one_line(failure.key, 160) for result in red for failure in result.failures][
        :LISTED
    ]
    return None


def _test_name(key: str) -> str:
    """Only a name that cannot be an ordinary word."""
    found = re.search(r"\b(test_\w+|Test[A-Z]\w+)(\[.*)?$", key)
    return found[1] if found else ""
