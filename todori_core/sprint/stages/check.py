"""The gate's first half: put the workbench's tree through all that code can check."""

import re

from todori_core.checks import baseline
from todori_core.checks.added import find_added_checks, result_before
from todori_core.checks.change import Change
from todori_core.checks.comparison import regressions, unchecked
from todori_core.checks.formatting import formatted
from todori_core.checks.old_tests import find_retired_checks
from todori_core.checks.results import CheckResult
from todori_core.checks.running import run_checks
from todori_core.checks.showings import PROVING
from todori_core.sprint import attempts, git_hooks
from todori_core.sprint.stages import dependencies, old_failures, proving, uncommittable
from todori_core.sprint.stages.commit import finish_message
from todori_core.sprint.stages.context import Context
from todori_core.sprint.stages.prepare import conflict
from todori_core.sprint.state import Unit
from todori_core.sprint.transitions import Event, parked
from todori_core.workers import diffs, roles
from todori_core.workspace.checkouts.equipping import EquipError
from todori_core.workspace.remembering import remembering

NO_TEST_LEFT = "has no test left"  # a check's status
HOOK_REWRITES = 3  # one formatter can make work for the next
_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)


def run(context: Context) -> Event:
    unit = context.unit
    if not unit.attempt.finished and (parking := uncommittable.in_snapshot(context)):
        return parking
    unit.attempt.conflicts = _unresolved_conflicts(context)
    if unit.attempt.conflicts:
        return conflict(unit.attempt.conflicts)
    unit.attempt.finished = True
    context.save()
    # A parallel job catches up only in its turn to land, or each unit that passed it could cost a round.
    if not context.project.lane and context.destination.tip() != unit.attempt.base:
        return Event("outdated")
    if objection := find_objection(context) or finish_message(context):
        if objection.outcome == "failed":  # only the architect can run what failed
            unit.route.agent, unit.route.rerouted = roles.ARCHITECT, True
        return objection
    return Event("already-reviewed" if _verdict_holds(unit) else "passed")


@remembering()
def find_objection(context: Context, *, may_format: bool = True) -> Event | None:
    """Why the attempt may not go to a reviewer. The architect's `todori checks` asks this too."""
    if objection := _is_empty(context) or dependencies.install(context):
        return objection
    attempt, scanned = context.unit.attempt, context.unit.attempt.commit
    fixed = context.fixed_checks
    added = find_added_checks(context.workbench, fixed, attempts.changed_paths(context.git, context.unit))
    context.checks = [*fixed, *added]
    before = run_checks(context.project, fixed, attempt.base, may_install=True)
    try:
        if objection := _run_pre_commit(context):
            return objection
        if attempt.commit != scanned and (objection := _is_empty(context)):
            return objection
        after = run_checks(context.project, context.checks, attempt.commit, baseline=before, may_install=True)
    except EquipError as error:
        return dependencies.equip_failure(context, error)
    before += [
        result_before(check, before, now) for check, now in zip(added, after[len(fixed) :], strict=True)
    ]
    if may_format and _format(context, before, after):  # layout alone is not worth a fix round
        return find_objection(context, may_format=False)
    if context.is_final:
        for index, check in enumerate(fixed):
            results = baseline.Results(before[index], after[index])
            before[index], after[index] = baseline.confirmed(
                context.project, check, attempt.base, attempt.commit, results
            )
    return _compare(context, before, after)


def _unresolved_conflicts(context: Context) -> list[str]:
    attempt = context.unit.attempt
    return [
        path for path in attempt.conflicts if _MARKER.search(context.git.file_at(attempt.commit, path) or b"")
    ]


def _is_empty(context: Context) -> Event | None:
    if not attempts.changed_paths(context.git, context.unit):
        return Event("failed", "no file was changed", "No file was changed that git does not ignore.")
    return None


def _verdict_holds(unit: Unit) -> bool:
    """A verdict may carry over a merge, if that has raised no new concern and undone no proof."""
    review, gate = unit.review, unit.gate
    proofs = [entry["test"] or "" for entry in review.evidence if entry["grade"] == "proved"]
    same_facts = set(gate.concerns) <= set(review.accepted) and all(
        gate.tests.get(test) in PROVING for test in proofs
    )
    seen = {entry["criterion"] for entry in review.evidence if entry["grade"] == "seen"}
    return review.passed_commit == unit.attempt.commit and same_facts and seen <= set(gate.seen)


def _run_pre_commit(context: Context) -> Event | None:
    """What the hook formats or generates becomes the unit's, so the checks and the reviewer see it."""
    attempt = context.unit.attempt

    def try_commit(commit: str) -> git_hooks.Outcome:
        return git_hooks.pre_commit(context.project, attempt.base, commit, context.environments)

    outcome = try_commit(attempt.commit)
    for _ in range(HOOK_REWRITES):
        if outcome.rewritten:
            context.workbench.write(outcome.rewritten, outcome.modes)
            context.take_snapshot()
            outcome = try_commit(attempt.commit)
    if outcome.rewritten:
        paths = ", ".join(outcome.rewritten)
        return Event(
            "failed",
            f"your pre-commit hook rewrites {paths}",
            f"The pre-commit hook rewrote {paths}.\n{outcome.output}",
        )
    if not outcome.refused:
        return None
    if outcome.resembles(try_commit(attempt.base)):
        return parked(
            "your pre-commit hook refuses every commit here, with or without this story",
            feedback=outcome.output,
        )
    return Event(
        "failed", "your pre-commit hook refuses the commit", f"The pre-commit hook refused:\n{outcome.output}"
    )


def _format(context: Context, before: list[CheckResult], after: list[CheckResult]) -> bool:
    """Format the unit's own files that a check finds newly out of format. Whether there were any."""
    if all(result.ok for result in after):
        return False
    attempt = context.unit.attempt
    own = attempts.changed_paths(context.git, context.unit)
    renamed = diffs.renames(context.git, attempt.base, attempt.commit)
    files = formatted(context.workbench, context.checks, before, after, own, renamed)
    unformatted = attempt.commit
    context.workbench.write(dict(files))
    context.take_snapshot()
    return attempt.commit != unformatted


def _take_walks(context: Context) -> Event | None:
    context.unit.gate.walks, context.unit.gate.seen = [], []
    if not context.walks:
        return None
    from todori_core.sprint.stages.walking import GateWalks

    return GateWalks(context).judge()


def _compare(context: Context, before: list[CheckResult], after: list[CheckResult]) -> Event | None:
    git, attempt, gate = context.git, context.unit.attempt, context.unit.gate
    found = regressions(before, after, diffs.renames(git, attempt.base, attempt.commit))
    retired = find_retired_checks(Change(git, attempt.base, attempt.commit), before, after)
    found = [regression for regression in found if regression.check not in retired]  # a concern says so
    gate.statuses = {result.name: result.status for result in after} | dict.fromkeys(retired, NO_TEST_LEFT)
    gate.unchecked = unchecked(context.checks, after)
    if not found:
        remaining = [result for result in after if result.name not in retired]
        return (
            old_failures.judge(context, remaining)
            or _take_walks(context)
            or proving.judge(context, before, after)
        )
    names = list(dict.fromkeys(regression.check for regression in found))
    feedback = "\n\n".join(f"{regression.summary}\n{regression.output}" for regression in found)
    return Event("failed", f"the check{'s' * (len(names) > 1)} {' and '.join(names)} failed", feedback)
