"""Proposing a sprint."""

from collections.abc import Collection
from typing import Any, NamedTuple

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.errors import TodoriError
from todori_core.planning import backlog, ordering, reasons, slicer, sprint_columns
from todori_core.planning.dropped import Dropped, dropped_stories
from todori_core.planning.sizing import Budget, Sizer, thousands
from todori_core.text import abridged, counted

NEAR_MISSES = 4


class Request(NamedTuple):
    budget: Budget
    source: str
    target: str
    pinned: Collection[int] = ()
    excluded: Collection[int] = ()


class Entry(NamedTuple):
    task: Task
    size: int
    reason: str

    def as_json(self) -> dict[str, Any]:
        task = self.task
        return {
            "id": task.id,
            "title": task.title,
            "priority": task.priority,
            "size": self.size,
            "reason": self.reason,
        }


class Proposal(NamedTuple):
    request: Request
    stories: list[Entry]  # in order, with those that are in the target column already
    left_out: list[Entry]
    cost: int
    notes: list[str]

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.stories)

    @property
    def moving(self) -> list[Entry]:
        return [entry for entry in self.stories if entry.task.column != self.request.target]


def propose(board: Board, sizer: Sizer, request: Request) -> Proposal:
    stories = backlog.candidates(board, sizer, request.source, request.target, request.pinned)
    under_way = queries.unit_numbers_in(board, request.target) & stories.keys()
    for number in request.excluded:
        if number in under_way or number in request.pinned:
            where = "pinned" if number in request.pinned else f"in {request.target} already"
            advice = "Drop the pin or the exclusion." if number in request.pinned else "Move it out first."
            raise TodoriError(f"{task_id(number)} is {where}, so it cannot be excluded.", advice)
        stories.pop(number, None)
    dropped = {n: x for n, x in dropped_stories(board, sizer.root).items() if n in stories}
    for number, lost in dropped.items():
        if lost.is_whole and number not in under_way and number not in request.pinned:
            del stories[number]
    possible = set(ordering.buildable(stories))
    why = reasons.Reasons(board, stories, possible, request.excluded, dropped)
    for number in request.pinned:
        if number not in possible:
            cause = f"{task_id(number)} cannot be pinned: {why.unavailable(queries.get(board, number))}."
            raise TodoriError(cause, "Settle that first, or leave the pin out.")
    chosen = slicer.choose(stories, request.budget, (under_way & possible) | {*request.pinned})
    tasks = {task.number: task.without_texts() for task in queries.in_order(board, list(chosen))}
    for number, task in tasks.items():
        stories[number] = stories[number]._replace(layer=backlog.first_layer(board, number, task.tags))
    taken = why.taken(chosen, request.pinned) | dict.fromkeys(under_way, "under way")
    entries = [Entry(tasks[n], stories[n].size, taken[n]) for n in ordering.in_order(stories, chosen)]
    missed = [
        Entry(
            task,
            stories[task.number].size if task.number in stories else 0,
            why.left_out(task, chosen, request.budget),
        )
        for task in _near_misses(board, request, chosen, under_way - possible)
    ]
    proposal = Proposal(request, entries, missed, sum(sizer.cost(entry.size) for entry in entries), [])
    notes = [*_notes(proposal, len(possible)), *_left_behind(board, proposal)]
    return proposal._replace(notes=notes + _dropped_notes(dropped, chosen))


def _dropped_notes(dropped: dict[int, Dropped], chosen: set[int]) -> list[str]:
    notes = []
    for number, lost in dropped.items():
        name = task_id(number)
        if not lost.is_whole:
            notes.append(f"{name}: {lost.reason}. Bring the story up to date with /todoist-ticket.")
        elif number in chosen:
            notes.append(f"{name}: {lost.reason}. To drop it: todori edit {name} --status cancelled")
        else:
            notes.append(f"{name} stays out: {lost.reason}. Cancel it, or take it with --pin {name}.")
    return abridged(notes, NEAR_MISSES, "And {} more whose requirements have left the spec: todori coverage")


def _near_misses(board: Board, request: Request, chosen: set[int], stuck: set[int]) -> list[Task]:
    rows = board.db.execute(
        f"""SELECT number FROM tasks WHERE column_name = ? AND +parent IS NULL AND live
            ORDER BY {queries.BEST_FIRST} LIMIT ?""",
        (request.source, len(chosen) + NEAR_MISSES),
    )
    best = [number for (number,) in rows if number not in chosen][:NEAR_MISSES]
    return [queries.get(board, number) for number in [*sorted(stuck)[:NEAR_MISSES], *best]]


def _left_behind(board: Board, proposal: Proposal) -> list[str]:
    """The pipeline builds from one column, so a new target takes over from the old one."""
    old, request = board.roles["sprint"], proposal.request
    if request.target == old or not proposal.stories:
        return []
    count = sprint_columns.open_counts(board)[old] - sum(x.task.column == old for x in proposal.stories)
    stay = counted(count, "open story stays", "open stories stay")
    return [f"{stay} in {old}, which /todoist-execute will no longer build from."] if count else []


def _notes(proposal: Proposal, possible: int) -> list[str]:
    budget, count, notes = proposal.request.budget, len(proposal.stories), []
    if proposal.size > budget.tokens:
        forced = proposal.request.pinned or not proposal.moving
        why = (
            "what is pinned or under way stays"
            if forced
            else f"no {counted(count, 'ready story', 'ready stories')} would fit"
        )
        notes.append(f"Over budget by {thousands(max(proposal.size - budget.tokens, 1_000))}: {why}.")
    if count > budget.most:
        notes.append(
            f"More than {budget.most} stories: what is pinned or under way stays, with what it needs."
        )
    if 0 < count == possible < budget.fewest:
        notes.append(f"Only {counted(count, 'story is', 'stories are')} ready.")
    return notes
