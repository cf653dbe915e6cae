"""The state machine.

prepare → locate → build → check → review → commit → finish
                     ↑_______|_______|    at most two fix rounds, then park
"""

from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.memory import move_log
from todori_core.sprint import approvals, claiming, preflight, summary
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import PARKED_IN_A_ROW, News, PausedSprint, Sprint, Stage, Unit
from todori_core.text import one_line
from todori_core.todoist import trust
from todori_core.workers.ledger import UsersChangeError
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project

# A stage is imported when it runs: most steps need only one, and some are slow to load.
_STAGES: dict[Stage, str] = {"commit": "commit.land", "finish": "commit.finish"}
_WORKER_STAGES: tuple[Stage, ...] = ("locate", "build", "review")


def advance(project: Project, board: Board, may_run_commands: bool) -> Turn:
    while True:
        if unit := Unit.load(project, board):
            if turn := run_stage(Context(project, board, unit), may_run_commands):
                return turn
        elif ready := claiming.candidates(project, board, 1):
            claiming.claim(project, project, board, ready[0])
        else:  # a job leaves the summing up to the step that waits for it
            return Turn("step") if may_run_commands else Turn("stop", end_sprint(project, board))


def run_stage(context: Context, may_run_commands: bool) -> Turn | None:
    """Take the unit one stage on, or say what it waits for."""
    project, board, unit = context.project, context.board, context.unit
    if may_run_commands and unit.stage == "commit":  # the last moment to learn of an edit in Todoist
        News.catch_up(context.home, board, heard_in=project)
    _notice_interference(context)
    if unit.stage not in _WORKER_STAGES and not may_run_commands:
        return Turn("step")
    last, round_before = unit.stage in ("finish", "park"), unit.round
    try:
        turn = _stage(unit.stage)(context)
    except UsersChangeError as error:
        context.park_for_users_files([str(error)])
        context.save()
        return None
    if unit.round > round_before:
        News.tell(
            project, board, f"{task_id(unit.task)} fix round {unit.round}: {one_line(unit.setback, 100)}"
        )
    if last:
        move_log.log_board_moves(context.home, board)
        News.catch_up(context.home, board, heard_in=project)
    return turn


def end_sprint(project: Project, board: Board, *, audit_follows: bool = False) -> list[str]:
    sprint = Sprint.load(project, board) or Sprint()
    lines = summary.sprint_lines(board, sprint, audit_follows)
    if sprint.parked_in_a_row < PARKED_IN_A_ROW:
        with board.transaction():
            if sprint.finished:
                PausedSprint(asdict(sprint), approvals.waiting(board)).save(project, board)
            Sprint.remove(project, board)
            preflight.BranchOffer.remove(project, board)
    return lines


def _stage(stage: Stage) -> Callable[[Context], Turn | None]:
    module, function = _STAGES.get(stage, f"{stage}.run").split(".")
    run: Callable[[Context], Turn | None] = getattr(import_module(f"{__package__}.stages.{module}"), function)
    return run


def _notice_interference(context: Context) -> None:
    """People keep the last word on the ticket and the branch while a unit is being built."""
    board, unit = context.board, context.unit
    if unit.stage in ("finish", "park") or context.has_landed():
        return
    task = queries.lookup(board, unit.task)
    held = (board.roles["sprint"], "in-progress", unit.owner, None)
    if not task or task.waits_on or (task.column, task.status, task.assignee, task.parent) != held:
        unit.park("its ticket was moved, closed, reassigned or made to wait in mid-build", "withdrawn")
    elif trust.awaits_approval(board, task):
        unit.park("someone else changed its ticket in mid-build", "withdrawn")
    else:
        preflight.require_branch(context.git_at_home.branch(), unit)
    if unit.reason:
        unit.save(context.project, board)
