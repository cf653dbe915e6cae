"""The names by which a plan that is being stored covers or excuses passages."""

from collections.abc import Iterator

from todori_core.board.task import Task
from todori_core.planning.plan import Plan
from todori_core.planning.planned_spec import PlannedSpec
from todori_core.planning.storing import Outcome
from todori_core.text import folded, one_line


def excuses(plan: Plan, spec: PlannedSpec) -> dict[str, str]:
    """The reason for each name in `out_of_scope`, where one line may give several with commas."""
    reasons: dict[str, str] = {}
    for written, reason in plan.out_of_scope.items():
        names = [name.strip() for name in written.split(",") if name.strip()]
        if spec.names.id_of(written) or not any(map(spec.names.id_of, names)):
            names = [written]
        reasons |= dict.fromkeys(names, one_line(reason or ""))
    return reasons


def warnings(
    plan: Plan, outcomes: list[Outcome], reasons: dict[str, str], spec: PlannedSpec
) -> Iterator[tuple[str, str]]:
    """Each is a story's key, or out_of_scope, and what to do about one of its names."""
    by_key = {outcome.key: outcome for outcome in outcomes}
    for story in plan.stories:
        outcome = by_key[story.key]
        if outcome.action == "removed" or outcome.cancelled:
            continue
        is_old = outcome.action != "added" and "covers" not in outcome.changed
        has_old_criteria = outcome.action != "added" and "criteria" not in outcome.changed
        for name in story.covers:
            if warning := _warning(name, spec, is_old=is_old, has_old_criteria=has_old_criteria):
                yield story.key, warning
    is_old = spec.stored.out_of_scope.keys() == reasons.keys()
    for name, reason in reasons.items():
        if warning := _warning(name, spec, is_old=is_old, has_old_criteria=False):
            yield "out_of_scope", warning
        elif not reason and name not in spec.stored.out_of_scope:
            yield "out_of_scope", f"{one_line(name, 40)} has no reason, so it is not excused. Say why"


def _warning(name: str, spec: PlannedSpec, *, is_old: bool, has_old_criteria: bool) -> str:
    found, change = spec.names.id_of(name), spec.change_of(name)
    if change and change.kind != "gone" and change.passage.id != found and (is_old or found is None):
        return f"{one_line(name, 40)} is now {change.passage.id} in the spec. Write that instead"
    if found is None:
        return f"the spec has no {one_line(name, 40)}. See its ids with: todori spec FILE"
    if change and is_old and change.kind == "gone":
        return f"what was {found} has left the spec, and the id is another's now. Drop it"
    if change and has_old_criteria and change.kind == "changed" and change.passage.id == found:
        return f"{found} changed in the spec, but the criteria did not. Check them"
    return ""


def gone_by_story(plan: Plan, tasks: dict[str, Task], spec: PlannedSpec) -> dict[str, dict[str, str]]:
    """The words of each passage that a story still names and that has left the spec.

    A story in the plan means by an id what the id means now. One that left the plan means what it did.
    """
    in_plan = {folded(story.key) for story in plan.stories}
    gone: dict[str, dict[str, str]] = {}
    for key, task in tasks.items():
        for name, passage in spec.covered_by(task).items():
            found = spec.names.id_of(name)
            if key in in_plan and found:
                continue
            if not passage.line or passage.id != found:
                gone.setdefault(key, {})[name] = passage.text
    return gone
