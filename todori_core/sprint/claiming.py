"""Choosing the next unit of the sprint, and taking it."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice

from todori_core.board import claims, queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.memory import branch_watch, builds, move_log, off_branch
from todori_core.sprint import attempts, preflight, shelf
from todori_core.sprint.state import (
    PARKED_IN_A_ROW,
    SUSPENDED,
    PausedSprint,
    Route,
    Rules,
    SingleTicket,
    Sprint,
    Unit,
)
from todori_core.todoist import trust
from todori_core.workers import assignment as assignments
from todori_core.workers import roles
from todori_core.workspace import landing
from todori_core.workspace.git import Git
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import Project

CHOICE = 100  # enough for parallel jobs to find units that do not overlap
_READY = f"""SELECT number FROM tasks WHERE column_name = :column AND +parent IS NULL AND deleted IS NULL
    AND NOT waiting AND status IN ('pending', 'in-progress') AND {queries.NOT_HELD_BY_OTHERS}"""
_BEST_FIRST = f"ORDER BY number IN ({SUSPENDED}) DESC, effective_priority DESC, position, number"


def candidates(
    project: Project, board: Board, limit: int = CHOICE, tip: Callable[[], str] = lambda: "HEAD"
) -> list[Task]:
    """The best units that may be built on `tip` now."""
    branch_watch.catch_up(project, board)
    ready = _ready(project, board, _BEST_FIRST)
    return list(
        islice((task for task in ready if not off_branch.lacking(project, board, task.number, tip)), limit)
    )


def claim(project: Project, board: Board, task: Task) -> bool:
    """Start the unit in this lane, from its kept attempt if it has one. False if another was quicker."""
    from todori_core.checks.detection import detect_checks

    branch, checks, owner = (
        preflight.require_committable(project),
        detect_checks(project),
        current_owner(project),
    )
    preflight.require_runnable(checks)
    move_log.log_board_moves(project, board)  # the reviewer's brief reads it
    settings = project.settings
    rules = Rules([asdict(check) for check in checks], settings.allow_dependencies, settings.allow_commands)
    with board.transaction():
        if not list(_ready(project, board, f"AND number = {task.number:d}")):
            return False
        claims.claim(board, owner, task.id, force=True, checkout=project.checkout)
        assignments.close(project, board)  # an audit that was left in the middle starts that ticket again
        fresh = Unit(task.number, task.title, owner, branch, rules)
        if SingleTicket.load(project, board):  # the architect finds the code itself, which saves a worker
            fresh.route = Route(agent=roles.ARCHITECT, rerouted=True)
        else:
            PausedSprint.reopen(project, board, task.number)
        shelf.take(Git(project.root), board, fresh).save(project, board)
        sprint = Sprint.under_way(project, board)
        earlier = builds.load(board, task.number) or builds.Build(task.number)
        sprint.earlier_workers.setdefault(task.id, len(earlier.workers))
        sprint.save(project, board)
    return True


def _ready(project: Project, board: Board, clause: str) -> Iterator[Task]:
    sprint = Sprint.under_way(project, board)
    if isinstance(sprint, SingleTicket):
        clause = f"AND number = {sprint.task:d} {clause}"
    elif sprint.parked_in_a_row >= PARKED_IN_A_ROW:
        return
    values = {"column": board.roles["sprint"], "owner": current_owner(project)}
    taken = {unit.task for key, unit in Unit.everywhere(board).items() if project.has_checkout(key)}
    for (number,) in board.db.execute(f"{_READY} {clause}", values).fetchall():
        if number in taken or _waits_for_files(project, board, number):
            continue
        if not trust.awaits_approval(board, task := queries.get(board, number)):
            yield task


def _waits_for_files(project: Project, board: Board, task: int) -> bool:
    """Whether it has passed, and the user's changes are still in the way of its commit."""
    shelved, git = shelf.look(board, task), Git(project.root)
    if not shelved or shelved.parking.kind != "files" or not attempts.exists(git, shelved.parking.ref):
        return False
    merged, _ = git.merge(f"{shelved.parking.ref}^", "HEAD", shelved.parking.ref)
    return bool(landing.files_in_the_way(git, "HEAD", merged))
