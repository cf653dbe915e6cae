"""Keeping a file's phases in order, with dependencies: each task waits on the phase before its own."""

from collections import defaultdict
from itertools import pairwise

from todori_core.formats.items import OPEN, Document, Stub

MOST_LINKS = 20_000  # for one file; past that, phases are linked through their first tasks


def link(document: Document) -> None:
    links = sum(len(one) * len(other) for series in document.phases for one, other in pairwise(series))
    if not links:
        return
    needs = _needs_of_top_level_tasks(document)
    for series in document.phases:
        _link_series(_with_needs_in_time(series, needs), through_first_task=links > MOST_LINKS)
    count = sum(len(series) for series in document.phases if len(series) > 1)
    document.notes.append(
        f"The {count} phases keep their order: each task waits on the phase before its own."
    )


def _link_series(series: list[list[Stub]], *, through_first_task: bool) -> None:
    earlier: list[Stub] = []
    for phase in series:
        required = [task for task in phase if _is_required(task)]
        first_open = next((task for task in required if task.values["status"] in OPEN), None)
        for task in phase:
            if not through_first_task or task is first_open:
                task.depends_on = (*task.depends_on, *(needed.uuid for needed in earlier))
            elif task.values["status"] != "done":
                stand_ins = [first_open] if first_open else earlier
                task.depends_on = (*task.depends_on, *(needed.uuid for needed in stand_ins))
        if first_open:
            earlier = required
        elif required:  # a finished phase holds nothing back, so the open work before it is waited on too
            earlier = [task for task in earlier if task.values["status"] in OPEN] + required


def _is_required(task: Stub) -> bool:
    """Nothing waits on what may never be built."""
    return task.values["status"] not in ("cancelled", "deferred") and "optional" not in task.values["tags"]


def _needs_of_top_level_tasks(document: Document) -> dict[str, list[str]]:
    """The dependencies that the file states, with each subtask standing for the task that holds it."""
    top: dict[str, str] = {}
    for stub in document.stubs:  # a parent comes before its subtasks
        top[stub.uuid] = top[stub.parent] if stub.parent else stub.uuid
    needs: dict[str, list[str]] = defaultdict(list)
    for stub in document.stubs:
        needs[top[stub.uuid]] += [top[needed] for needed in stub.depends_on if needed in top]
    return needs


def _with_needs_in_time(series: list[list[Stub]], needs: dict[str, list[str]]) -> list[list[Stub]]:
    """A task that an earlier phase is said to need joins that phase, and comes before those that need it."""
    unplaced = {task.uuid: task for phase in series for task in phase}
    phases = []
    for phase in series:
        placed: list[Stub] = []
        pending: list[tuple[str, Stub | None]] = [(task.uuid, None) for task in reversed(phase)]
        while pending:
            uuid, ready = pending.pop()
            if ready:
                placed.append(ready)
            elif uuid in unplaced:
                pending.append((uuid, unplaced.pop(uuid)))
                pending += [(needed, None) for needed in needs[uuid]]
        phases.append(placed)
    return phases
