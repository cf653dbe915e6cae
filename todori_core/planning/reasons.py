"""A few words on why a story is in a sprint, or out of it."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.planning.dropped import Dropped
from todori_core.planning.ordering import Backlog, with_needs
from todori_core.planning.score import Candidate
from todori_core.planning.sizing import Budget
from todori_core.text import one_line

_Having = dict[tuple[str, object], list[int]]  # the chosen stories with each need, file and area


class Reasons(NamedTuple):
    board: Board
    stories: Backlog
    possible: set[int]
    excluded: Collection[int]
    dropped: Mapping[int, Dropped]

    def taken(self, chosen: set[int], pinned: Collection[int]) -> dict[int, str]:
        stories = [self.stories[number] for number in sorted(chosen)]
        having: _Having = {}
        for story in stories:
            for kind, values in (("need", story.needs), ("file", {*story.files}), ("area", [story.area])):
                for value in filter(None, values):
                    having.setdefault((kind, value), []).append(story.number)
        return {x.number: "pinned" if x.number in pinned else _why_taken(x, having) for x in stories}

    def left_out(self, task: Task, chosen: set[int], budget: Budget) -> str:
        if task.number not in self.possible:
            return self.unavailable(task)
        story = self.stories[task.number]
        if story.size > budget.tokens:
            return "larger than the whole budget: split or pin it"
        if missing := sorted({*story.needs} - chosen):
            return f"needs {task_id(missing[0])} first"
        if len(chosen) >= budget.most and story.priority <= min(self.stories[n].priority for n in chosen):
            return "the sprint is full"
        size = sum(self.stories[number].size for number in with_needs(self.stories, {*chosen, task.number}))
        return "does not fit the budget" if size > budget.tokens else "the others fit together better"

    def unavailable(self, task: Task) -> str:
        if task.number not in self.stories:
            return self._obstacle(task)
        needed = min(set(self.stories[task.number].needs) - self.possible)
        if needed in self.stories:
            return f"waits on {task_id(needed)}, which waits too"
        return f"waits on {task_id(needed)} ({self._obstacle(queries.get(self.board, needed))})"

    def _obstacle(self, task: Task) -> str:
        if task.number in self.excluded:
            return "excluded"
        if task.number in self.dropped and self.dropped[task.number].is_whole:
            return self.dropped[task.number].reason
        if task.built:
            return "its commit is not on this branch" if task.standing == "off-branch" else "built already"
        if task.assignee:
            return f"held by {one_line(task.assignee, 30)}"
        return f"in {one_line(task.column, 30)}" if task.status == "pending" else task.status


def _why_taken(story: Candidate, having: _Having) -> str:
    def first_other(kind: str, values: Iterable[object]) -> int | None:
        found = (number for value in values for number in having.get((kind, value), [])[:2])
        return min((number for number in found if number != story.number), default=None)

    if dependant := first_other("need", [story.number]):
        return f"needed by {task_id(dependant)}"
    priority = f"priority {story.priority}"
    if story.needs:
        return f"{priority}, after {task_id(max(story.needs))}"
    if mate := first_other("file", story.files):
        return f"{priority}, shares files with {task_id(mate)}"
    if mate := first_other("area", [story.area]):
        return f"{priority}, same area as {task_id(mate)}"
    return priority
