"""What a unit owes by way of tests, and the concerns that its reviewer must answer."""

from todori_core.board.walks import walk_text
from todori_core.checks.file_kinds import has_code
from todori_core.checks.findings import Findings, examine
from todori_core.checks.results import CheckResult
from todori_core.checks.showings import NOT_PROVING, PROVING
from todori_core.sprint import approvals, attempts
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import FIX_ROUNDS
from todori_core.sprint.transitions import Event, parked
from todori_core.text import listed
from todori_core.workers.citations import KnownTests

NOT_REPRODUCED = "the bug could not be reproduced"
_NO_RUNNER = Event(
    "failed",
    "no test runner was found in the new project",
    "Nothing here can be run as a check. Set up the ecosystem's usual test runner in its usual way, such as "
    "a `test` script or a dependency on pytest, and cover each criterion with a test.",
)


def judge(context: Context, before: list[CheckResult], after: list[CheckResult]) -> Event | None:
    """A shortcoming sends the work back once. Then the reviewer judges it, or for a bug, the user."""
    attempt, gate = context.unit.attempt, context.unit.gate
    findings = examine(context.project, context.checks, attempt.base, attempt.commit, before, after)
    gate.tests = dict(findings.tests)
    gate.concerns = [*findings.concerns, *_untouched_plans(context), *_about_walks(context)]
    runs_tests = any(result.tests is not None for result in after) or any(
        check.kind == "tests" for check in context.checks
    )
    shortcomings = {"uncollected": _uncollected(findings), "unproved": _unproved(context, findings)}
    is_shown_by_walks = _is_shown_by_walks(context, findings, owes_a_test=bool(shortcomings["unproved"]))
    if is_shown_by_walks:
        shortcomings["unproved"] = None
    if context.unit.rules.starts_product and not runs_tests and has_code(context.git.entries(attempt.commit)):
        shortcomings["unproved"], runs_tests = _NO_RUNNER, True
    fresh = {
        name: event for name, event in shortcomings.items() if event and name not in attempt.sent_back_for
    }
    if fresh and runs_tests and context.unit.round < FIX_ROUNDS:
        attempt.sent_back_for += fresh
        events = list(fresh.values())
        return Event("failed", events[0].reason, "\n\n".join(event.feedback for event in events))
    gate.concerns += [f"{test} is new, and no check runs it" for test in findings.uncollected]
    is_reproduced = is_shown_by_walks or "fails-on-base" in findings.tests.values()
    if context.ticket.kind_of_work == "bug" and not is_reproduced:
        if not approvals.given(context.board, context.unit.task).unproved:
            return parked(NOT_REPRODUCED, "unproved")
        gate.concerns.append(f"{NOT_REPRODUCED}, and the user has accepted the fix unproved")
    elif shortcomings["unproved"]:
        gate.concerns.append(shortcomings["unproved"].reason)
    known = _known_tests(findings, after)
    known.seen = gate.seen
    known.save(context.project, context.board)
    return None


def _is_shown_by_walks(context: Context, findings: Findings, *, owes_a_test: bool) -> bool:
    """Whether walks stand in for a test: one fails on the base, and a feature's cover all its criteria."""
    gate = context.unit.gate
    if context.ticket.kind_of_work == "bug":
        could_help = bool(gate.walks) and "fails-on-base" not in findings.tests.values()
    else:
        could_help = owes_a_test and len(gate.seen) == len(context.ticket.criteria)
    if not could_help:
        return False
    from todori_core.sprint.stages.walking import GateWalks

    return GateWalks(context).one_fails_on_base()


def _about_walks(context: Context) -> list[str]:
    """The story's own walks that the architect has changed or dropped, and those that cannot be read."""
    concerns = list(context.ticket.unusable_walks)
    for walk in context.ticket.walks:
        if walk not in context.walks:
            is_replaced = any(other["criterion"] == walk["criterion"] for other in context.walks)
            fate = "changed" if is_replaced else "dropped"
            concerns.append(
                f"the walk for criterion {walk['criterion']} was {fate}. It was: {walk_text(walk)}"
            )
    return concerns


def _uncollected(findings: Findings) -> Event | None:
    if not findings.uncollected:
        return None
    advice = "These new tests are in no check's run. Name and place them as the project's other tests are:"
    return Event(
        "failed",
        f"its new test {findings.uncollected[0]} is never run",
        "\n".join([advice, *findings.uncollected]),
    )


def _unproved(context: Context, findings: Findings) -> Event | None:
    """What is amiss with the tests of a feature or a bug. One that could not be tried is no fault."""
    kind, shown = context.ticket.kind_of_work, set(findings.tests.values())
    if kind == "bug":
        could_not_try = "untried" in shown or (findings.has_new_test and not shown)
        if (
            "fails-on-base" in shown
            or could_not_try
            or approvals.given(context.board, context.unit.task).unproved
        ):
            return None
        return Event(
            "failed",
            NOT_REPRODUCED,
            "No test of yours fails on the code as it was. Write one that shows the bug there, and passes "
            "with your fix. It must load on the old code, so its file may import no name that you "
            "add. If the bug cannot be reproduced, say so in a `note:` line.",
        )
    if kind != "feature" or findings.only_documents or not shown.isdisjoint((*PROVING, "untried")):
        return None
    if not findings.has_new_test:
        return Event(
            "failed",
            "no test was added for this feature",
            "You added no test. Cover each criterion with one that fails without your change.",
        )
    if shown.isdisjoint(NOT_PROVING):
        return None  # they are skipped or never run, which is a concern of its own
    weak = [test for test, showing in findings.tests.items() if showing in NOT_PROVING]
    return Event(
        "failed",
        f"its tests also pass without the change: {listed(weak, 3)}",
        "These tests pass on the old code too, or when your new functions do nothing, so they prove nothing. "
        "Make them assert what the criteria ask:\n" + "\n".join(weak),
    )


def _untouched_plans(context: Context) -> list[str]:
    planned = [] if context.ticket.new_revisions else context.ticket.planned_files
    changed = attempts.changed_paths(context.git, context.unit) if planned else []
    return [
        f"{path} was planned, and was not touched"
        for path in planned
        if not any(f"{other}/".startswith(f"{path.removeprefix('./').rstrip('/')}/") for other in changed)
    ]


def _known_tests(findings: Findings, results: list[CheckResult]) -> KnownTests:
    known = KnownTests(red_lines=findings.red_lines)
    for result in results:
        for test, outcome in (result.tests or {}).items():
            if findings.tests.get(test) in PROVING:
                known.proving.append(test)
            else:
                {"failed": known.red, "skipped": known.skipped}.get(outcome, known.passing).append(test)
    return known
