"""Who holds what, what is free, what was just finished, and what needs a person."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from todori_core.board import queries, records, tangles
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id, task_ids
from todori_core.text import counted

SHOWN = 5
RECENT = timedelta(hours=24)
QUIET = timedelta(hours=4)

_LAST_ACTIVITY = """SELECT root, max(updated) FROM tasks
    WHERE root IN (SELECT root FROM tasks WHERE live AND status = 'in-progress') GROUP BY root"""
_UNOWNED = f"""parent IS NULL AND live AND status = 'in-progress' AND {queries.NOT_HELD_BY_OTHERS}"""
_FINISHED = """CASE WHEN status = 'done' THEN completed ELSE coalesce(
    (SELECT max(at) FROM events WHERE task = tasks.number AND kind = 'moved'), created) END"""
_JUST_FINISHED = f"""SELECT number FROM tasks WHERE parent IS NULL AND built AND deleted IS NULL
    AND {_FINISHED} > :since ORDER BY {_FINISHED} DESC LIMIT {SHOWN}"""
_WAITING_IN_VAIN = f"""SELECT waiter.number, needs {queries.UNMET} AND needed.status = 'cancelled'
    ORDER BY 1, 2 LIMIT {SHOWN}"""
_LEFT_BEHIND = f"""SELECT part.number, above.number FROM tasks part
    JOIN tasks above ON above.number = part.parent
    WHERE part.live AND above.status IN ('done', 'cancelled') ORDER BY 1 LIMIT {SHOWN}"""


@dataclass
class Overview:
    owners: dict[str, list[Task]]
    unowned: list[Task]  # the best few that are in progress in nobody's name
    free: list[Task]  # the best few
    free_count: int
    finished: list[Task]  # the latest few
    abandoned: list[tuple[Task, str]]  # each with the reason
    stuck: list[str]


def overview(board: Board, has_checkout: Callable[[str], bool]) -> Overview:
    time = datetime.now(UTC)
    owners: dict[str, list[Task]] = {}
    for task in queries.select(board, "assignee IS NOT NULL AND live", order="assignee, number"):
        owners.setdefault(task.assignee or "", []).append(task)
    ready = queries.ready_numbers(board)
    finished = queries.select(
        board,
        f"number IN ({_JUST_FINISHED})",
        {"since": (time - RECENT).isoformat()},
        order=f"{_FINISHED} DESC",
    )
    free = list(queries.in_order(board, ready[:SHOWN]))
    abandoned = _abandoned(board, has_checkout, time)
    unowned = list(queries.select(board, _UNOWNED, {"owner": None}, order=queries.BEST_FIRST, limit=SHOWN))
    return Overview(owners, unowned, free, len(ready), list(finished), abandoned, _stuck(board))


def _abandoned(board: Board, has_checkout: Callable[[str], bool], time: datetime) -> list[tuple[Task, str]]:
    activity = dict(board.db.execute(_LAST_ACTIVITY))
    gone = {owner for owner, place in records.load_all(board, "owner").items() if not has_checkout(place)}
    found = []
    begun = "live AND status = 'in-progress' AND (assignee IS NOT NULL OR parent IS NULL)"
    for task in queries.select(board, begun):
        quiet = time - datetime.fromisoformat(activity[task.root]).astimezone(UTC)
        if task.assignee in gone:
            found.append((task, "its worktree is gone"))
        elif quiet >= QUIET:
            span = counted(quiet.days, "day") if quiet.days else counted(quiet.seconds // 3600, "hour")
            found.append((task, f"no change for {span}"))
    return found


def _stuck(board: Board) -> list[str]:
    lines = [
        f"{waiter} waits on {needed}, which is cancelled. To go on: todori edit {waiter} --not-after {needed}"
        for waiter, needed in (map(task_id, row) for row in board.db.execute(_WAITING_IN_VAIN))
    ]
    lines += [
        f"{part} is open under {unit}, which is closed. To offer it: todori edit {part} --parent none"
        for part, unit in (map(task_id, row) for row in board.db.execute(_LEFT_BEHIND))
    ]
    unapproved = queries.in_order(board, sorted(queries.unapproved_units(board)))
    lines += [
        f"{unit.id} holds someone else's text. To read and allow it: todori approve {unit.id}"
        for unit in islice((unit for unit in unapproved if unit.live), SHOWN)
    ]
    if tangled := sorted(tangles.tangled_units(board)):
        names = task_ids(tangled[: 2 * SHOWN]) + (", …" if len(tangled) > 2 * SHOWN else "")
        lines.append(f"{names} wait on each other's subtasks, so `todori claim` offers those one by one.")
    return lines
