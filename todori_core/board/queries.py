"""Reading tasks."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from todori_core.board import damage, references, standing
from todori_core.board.store import Board
from todori_core.board.task import Status, Task, task_id
from todori_core.errors import TodoriError

READY = "parent IS NULL AND live AND NOT waiting AND status = 'pending'"
BEST_FIRST = "effective_priority DESC, number"

_OPEN_UNITS = "column_name = :column AND +parent IS NULL AND status NOT IN ('done', 'cancelled')"
_LINKS = """FROM tasks waiter CROSS JOIN dependencies ON task = waiter.number
    CROSS JOIN tasks needed ON needed.number = needs WHERE needed.deleted IS NULL"""
UNMET = f"{_LINKS} AND waiter.live AND {standing.IS_LACKING}"
NOT_HELD_BY_OTHERS = """NOT EXISTS (
    SELECT 1 FROM tasks member INDEXED BY tasks_by_root WHERE member.root = tasks.number
    AND member.live AND coalesce(member.assignee, :owner) IS NOT :owner)"""
DOUBT = "todoist-doubt"  # the record of who else wrote a task's text or comments: see `todoist.trust`
_UNAPPROVED = f"""SELECT root FROM records CROSS JOIN tasks ON number = CAST(key AS INTEGER)
    WHERE kind = '{DOUBT}' AND deleted IS NULL
    AND (json_array_length(data, '$.text') OR parent IS NULL AND json_array_length(data, '$.comments'))"""
_FREE = f"""SELECT number FROM tasks INDEXED BY tasks_ready WHERE {READY} AND {NOT_HELD_BY_OTHERS}
    AND number NOT IN ({_UNAPPROVED}) ORDER BY {BEST_FIRST}"""
_SELECT = f"""SELECT number, uuid, title, description, criteria, status, column_name, priority,
    effective_priority, tags, parent, root, position,
    (SELECT group_concat(needs) {_LINKS} AND waiter.number = tasks.number),
    CASE WHEN parent IS NOT NULL THEN (SELECT group_concat(needs) {UNMET} AND waiter.number = tasks.number)
        WHEN waiting THEN (SELECT group_concat(DISTINCT needs) {UNMET}
            AND waiter.root = tasks.number AND needed.root <> tasks.number) END,
    assignee, assigned_at,
    (SELECT json_group_array(json_object('uuid', uuid, 'author', author, 'text', text, 'created', created))
        FROM comments WHERE task = tasks.number),
    details, proof, built, created, updated, completed, {standing.STANDING}, {standing.GRADES} FROM tasks"""


def select(
    board: Board,
    condition: str = "TRUE",
    values: Mapping[str, object] | None = None,
    *,
    order: str = "number",
    limit: int = -1,
) -> Iterator[Task]:
    """The tasks that meet an SQL condition, which takes all outside text as `:named` values."""
    query = f"{_SELECT} WHERE deleted IS NULL AND ({condition}) ORDER BY {order} LIMIT {limit:d}"
    return map(_task, board.db.execute(query, values or {}))


def lookup(board: Board, number: int) -> Task | None:
    return next(select(board, "number = :number", {"number": number}), None)


def no_such_task(number: int) -> TodoriError:
    return TodoriError(f"There is no task {task_id(number)}.", "See the ids with: todori list --all")


def get(board: Board, number: int) -> Task:
    task = lookup(board, number)
    if task is None:
        raise no_such_task(number)
    return task


def settled(board: Board, number: int) -> Task:
    """The task as it will be when the open transaction ends."""
    board.settle()
    return get(board, number)


def find(board: Board, reference: str) -> Task:
    """A task by id, UUID, whole title, or a part that only one title has."""
    return get(board, references.number_of(board, reference))


def in_order(board: Board, numbers: Sequence[int]) -> Iterator[Task]:
    """These tasks, removed ones too, read a few at a time."""
    query = f"{_SELECT} WHERE number IN (SELECT value FROM json_each(?))"
    for start in range(0, len(numbers), 50):
        some = numbers[start : start + 50]
        rows = {row[0]: row for row in board.db.execute(query, (json.dumps(some),))}
        yield from (_task(rows[number]) for number in some)


def units_in(board: Board, column: str) -> list[Task]:
    """The open top-level tasks of a column, best first."""
    return list(select(board, _OPEN_UNITS, {"column": column}, order=BEST_FIRST))


def unit_numbers_in(board: Board, column: str, status: Status | None = None) -> set[int]:
    """The same, for whoever only counts them."""
    query = f"""SELECT number FROM tasks
        WHERE {_OPEN_UNITS} AND deleted IS NULL AND status = coalesce(:status, status)"""
    return {number for (number,) in board.db.execute(query, {"column": column, "status": status})}


def descendants(board: Board, task: Task) -> list[Task]:
    """All that lies under a task, each parent before its children."""
    condition = """number IN (WITH RECURSIVE below(number) AS (
        SELECT number FROM tasks WHERE parent = :task
        UNION SELECT tasks.number FROM below JOIN tasks ON parent = below.number) SELECT number FROM below)"""
    return [child for _, child in as_tree(select(board, condition, {"task": task.number}, order="position"))]


class Placed(NamedTuple):
    """A task's place, and what to show there. A whole board of tasks would take far more memory."""

    number: int
    parent: int | None
    position: int
    column: str
    texts: tuple[str, ...] = ()

    @classmethod
    def of(cls, task: Task, *texts: str) -> "Placed":
        return cls(task.number, task.parent, task.position, sys.intern(task.column), texts)


_Member = TypeVar("_Member", Task, Placed)


def as_tree(tasks: Iterable[_Member]) -> Iterator[tuple[int, _Member]]:
    """Each task with its depth: top-level ones as given, children by position under their parent."""
    by_number = {task.number: task for task in tasks}
    children: dict[int | None, list[_Member]] = defaultdict(list)
    for task in by_number.values():
        children[task.parent if task.parent in by_number else None].append(task)
    stack = [(0, task) for task in reversed(children[None])]
    while stack:
        depth, task = stack.pop()
        yield depth, task
        below = sorted(children.get(task.number, ()), key=lambda child: (child.position, child.number))
        stack.extend((depth + 1, child) for child in reversed(below))


def next_ready(board: Board, owner: str | None = None) -> Task | None:
    """The best unit that waits on nothing and that nobody else holds; else see `board.tangles`."""
    row = board.db.execute(f"{_FREE} LIMIT 1", {"owner": owner}).fetchone()
    numbers = row or _ready_subtasks(board, owner)
    return lookup(board, numbers[0]) if numbers else None


def ready_numbers(board: Board, owner: str | None = None) -> list[int]:
    """All that `next_ready` could offer, best first."""
    units = [number for (number,) in board.db.execute(_FREE, {"owner": owner})]
    return units + _ready_subtasks(board, owner)


def unapproved_units(board: Board) -> set[int]:
    """They hold another person's text, so no agent is offered them before the user's yes."""
    return {number for (number,) in board.db.execute(_UNAPPROVED)}


def _ready_subtasks(board: Board, owner: str | None) -> list[int]:
    from todori_core.board.tangles import ready_subtasks

    return ready_subtasks(board, owner, unapproved_units(board))


def _task(row: tuple[Any, ...]) -> Task:
    fields = list(row)
    try:
        for index in (4, 9, 17):
            fields[index] = [] if row[index] == "[]" else json.loads(row[index])
        fields[18] = {} if row[18] == "{}" else json.loads(row[18])
    except (ValueError, TypeError):
        raise damage.found("a task cannot be read") from None
    for index in (13, 14):
        fields[index] = sorted(map(int, row[index].split(","))) if row[index] else []
    fields[20] = bool(row[20])
    return Task(*fields)
