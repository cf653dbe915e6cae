"""Keeping a file's phases in order, with dependencies."""

from collections import defaultdict
from collections.abc import Iterator

from todori_core.formats.items import OPEN, Document, Stub

# A task waits on the phase before its own. Where that is short, it waits on earlier ones too, up to this many
# tasks, so that closing a few by hand lets nothing past an open phase.
REACH = 8
MOST_LINKS = 30_000  # in one file; past that, each phase waits through its first open task

Phase = list[Stub]


def link(document: Document) -> None:
    all_series = [series for series in document.phases if len(series) > 1]
    if not all_series:
        return
    needs = _needs_of_top_level_tasks(document)
    waits = [wait for series in all_series for wait in _waits(_with_needs_in_time(series, needs))]
    is_large = sum(len(phase) * len(earlier) for phase, earlier in waits) > MOST_LINKS
    stated = {uuid for needed in needs.values() for uuid in needed}
    for phase, earlier in waits:
        for task in earlier:
            if task.uuid not in stated:
                task.values["details"] = task.values["details"] | {"skippable": True}
        if is_large:
            _link_through_first_task(phase, earlier)
        else:
            for task in phase:
                _make_wait(task, earlier)
    count = sum(map(len, all_series))
    document.notes.append(f"The {count} phases keep their order: a task waits on the phases before its own.")


def _waits(series: list[Phase]) -> Iterator[tuple[Phase, Phase]]:
    """Each phase, with the tasks that it waits on."""
    nearby: Phase = []
    last_open: Phase = []  # of the latest phase that has open tasks: finished ones hold nothing back
    for phase in series:
        yield phase, list({task.uuid: task for task in last_open + nearby}.values())
        if required := [task for task in phase if _is_required(task)]:
            nearby = (nearby + required)[-max(REACH, len(required)) :]
            last_open = [task for task in required if _is_open(task)] or last_open


def _is_open(task: Stub) -> bool:
    return task.values["status"] in OPEN


def _link_through_first_task(phase: Phase, earlier: Phase) -> None:
    unfinished = [task for task in phase if task.values["status"] != "done"]
    first = next(filter(_is_required, unfinished), None)
    for task in unfinished:
        _make_wait(task, earlier if first is None or task is first else [first])


def _make_wait(task: Stub, earlier: Phase) -> None:
    task.depends_on = (*task.depends_on, *(needed.uuid for needed in earlier))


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


def _with_needs_in_time(series: list[Phase], needs: dict[str, list[str]]) -> list[Phase]:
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
