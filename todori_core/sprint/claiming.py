"""Choosing the next unit of the sprint, and taking it."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice

from todori_core.board import claims, queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.memory import builds, move_log
from todori_core.sprint import preflight
from todori_core.sprint.state import PARKED_IN_A_ROW, Sprint, Unit
from todori_core.todoist import trust
from todori_core.workers import assignment as assignments
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import Project

CHOICE = 100  # enough for parallel jobs to find units that do not overlap
_READY = f"""SELECT number FROM tasks WHERE column_name = :column AND +parent IS NULL AND deleted IS NULL
    AND NOT waiting AND status IN ('pending', 'in-progress') AND {queries.NOT_HELD_BY_OTHERS}"""


def candidates(home: Project, board: Board, limit: int = CHOICE) -> list[Task]:
    """The best units that may be built now."""
    return list(islice(_ready(home, board, "ORDER BY effective_priority DESC, position, number"), limit))


def claim(project: Project, home: Project, board: Board, task: Task) -> bool:
    """Start the unit in `project`, to land in `home`. False if another checkout was quicker."""
    from todori_core.workspace.checks.detection import detect_checks

    branch, checks, owner = preflight.require_committable(home), detect_checks(home), current_owner(home)
    preflight.require_runnable(checks)
    move_log.log_board_moves(home, board)  # the reviewer's brief reads it
    with board.transaction():
        if not list(_ready(home, board, f"AND number = {task.number:d}")):
            return False
        claims.claim(board, owner, task.id, force=True, checkout=home.checkout)
        assignments.close(project, board)  # an audit that was left in the middle starts that ticket again
        allowed, lane_of = home.settings.allow_dependencies, "" if project == home else home.checkout
        unit = Unit(task.number, task.title, owner, branch, [*map(asdict, checks)], allowed, lane_of)
        unit.save(project, board)
        with Sprint.changing(home, board) as sprint:
            earlier = builds.load(board, task.number) or builds.Build(task.number)
            sprint.earlier_workers.setdefault(task.id, len(earlier.workers))
    return True


def _ready(home: Project, board: Board, clause: str) -> Iterator[Task]:
    if (Sprint.load(home, board) or Sprint()).parked_in_a_row >= PARKED_IN_A_ROW:
        return
    values = {"column": board.roles["sprint"], "owner": current_owner(home)}
    taken = {unit.task for checkout, unit in Unit.everywhere(board).items() if home.has_checkout(checkout)}
    for (number,) in board.db.execute(f"{_READY} {clause}", values).fetchall():
        if number not in taken and not trust.awaits_approval(board, task := queries.get(board, number)):
            yield task
