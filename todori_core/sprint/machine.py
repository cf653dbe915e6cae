"""Taking units through their stages, one stage at a time. `transitions.py` has the order."""

from importlib import import_module

from todori_core.board import queries, records
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.memory import move_log
from todori_core.sprint import claiming, preflight, summary, transitions
from todori_core.sprint.destination import Destination
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import (
    LOST_WORKBENCHES,
    PARKED_IN_A_ROW,
    PausedSprint,
    SingleTicket,
    Sprint,
    Stage,
    Unit,
)
from todori_core.sprint.transitions import Event, parked
from todori_core.sprint.wishes import TypedWish
from todori_core.text import one_line
from todori_core.todoist import trust
from todori_core.workers import assignment as assignments
from todori_core.workers.assignment import Assignment
from todori_core.workers.news import News
from todori_core.workers.protocol import Turn
from todori_core.workspace.owner import checked_out_branch
from todori_core.workspace.project import Project
from todori_core.workspace.remembering import remembering

_WORKER_STAGES: tuple[Stage, ...] = ("locate", "build", "review")
_CLOSING_STAGES: tuple[Stage, ...] = ("finish", "park")


def advance(project: Project, board: Board, may_run_commands: bool) -> Turn:
    if not may_run_commands and (typed := TypedWish.load(project, board)):
        from todori_core.sprint import single_ticket

        single_ticket.begin_typed(project, board, typed)
    while True:
        if unit := Unit.load(project, board):
            if turn := run_stage(Context(project, board, unit, Destination(project)), may_run_commands):
                return turn
        elif ready := claiming.candidates(project, board, 1):
            if not may_run_commands:  # a claim looks for the checks, as the job would have to do again
                return Turn("step")
            claiming.claim(project, board, ready[0])
        elif may_run_commands:
            return Turn("step")  # a job leaves the summing up to the step that waits for it
        elif single := SingleTicket.load(project, board):
            lines = summary.single_ticket_lines(project, board, single)
            return Turn("stop", lines, awaits_user=single.task in summary.waiting_for_user(board))
        else:
            lines = end_sprint(project, board)
            return Turn("stop", lines, awaits_user=bool(summary.waiting_for_user(board)))


@remembering()
def run_stage(context: Context, may_run_commands: bool) -> Turn | None:
    """Take the unit one stage on, or say what it waits for."""
    project, board, unit = context.project, context.board, context.unit
    if not project.lane and records.load(board, "ledger", project.checkout):
        from todori_core.sprint import leftovers

        leftovers.take_over_checkout(project, board)
        return None
    if may_run_commands and unit.stage == "commit":  # the last moment to learn of an edit in Todoist
        News.catch_up(project, board)
    if interruption := _interruption(context):
        _move_on(context, interruption)
        return None
    if unit.stage not in _WORKER_STAGES and not may_run_commands:
        return Turn("step")
    assignment = Assignment.load(project, board) if unit.stage in _WORKER_STAGES else None
    if assignment and assignment.state != "reported":
        return assignments.await_report(project, board, assignment)
    # A stage is imported when it runs: most steps need only one, and some are slow to load.
    result: Event | Turn | None = import_module(f"todori_core.sprint.stages.{unit.stage}").run(context)
    if isinstance(result, Turn):
        return result
    if result:
        _move_on(context, result)
    else:  # the unit is closed
        move_log.log_board_moves(project, board)
        News.catch_up(project, board)
    return None


def end_sprint(project: Project, board: Board, *, audit_follows: bool = False) -> list[str]:
    sprint = Sprint.load(project, board) or Sprint()
    lines = summary.sprint_lines(project, board, sprint, audit_follows)
    sprint.summed_up = list(sprint.finished)
    if sprint.parked_in_a_row < PARKED_IN_A_ROW:
        with board.transaction():
            if sprint.finished:
                PausedSprint(sprint.to_document(), summary.waiting_for_user(board)).save(project, board)
            Sprint.remove(project, board)
            preflight.BranchOffer.remove(project, board)
    return lines


def _move_on(context: Context, event: Event) -> None:
    """One transaction, so that a worker's report is acted on exactly once."""
    project, board, unit = context.project, context.board, context.unit
    round_before = unit.round
    with board.transaction():
        assignments.close(project, board)
        transitions.apply(unit, event)
        context.save()
        if unit.round > round_before:
            line = f"{task_id(unit.task)} fix round {unit.round}: {one_line(event.reason, 100)}"
            News.tell(project, board, line)


def _interruption(context: Context) -> Event | None:
    """People keep the last word on the ticket and the branch while a unit is being built."""
    board, unit = context.board, context.unit
    if unit.stage in _CLOSING_STAGES or context.has_landed():
        return None
    if context.destination.has_lost_claim():
        return parked("its lease ran out and another machine took it, so this result is refused", "withdrawn")
    task = queries.lookup(board, unit.task)
    held = (board.roles["sprint"], "in-progress", unit.owner, None)
    if not task or task.waits_on or (task.column, task.status, task.assignee, task.parent) != held:
        return parked("it was moved, closed, reassigned or made to wait in mid-build", "withdrawn")
    if trust.awaits_approval(board, task):
        return parked("someone else changed it in mid-build", "withdrawn")
    single = SingleTicket.load(context.project, board)
    if single and single.task != unit.task and not unit.commit:  # one that has begun to land goes on
        return parked(f"{task_id(single.task)} is built first", "suspended")
    preflight.require_branch(checked_out_branch(context.project), unit)
    needs_workbench = unit.stage in (*_WORKER_STAGES, "check")
    if needs_workbench and not context.has_workbench():
        return _after_lost_workbench(unit)
    return None


def _after_lost_workbench(unit: Unit) -> Event:
    """This costs no round, so it needs a limit of its own."""
    unit.lost_workbenches += 1
    if unit.lost_workbenches < LOST_WORKBENCHES:
        return Event("outdated")
    return parked(
        f"its workbench was lost {LOST_WORKBENCHES} times. "
        "Something removes its .git, or clears the temporary folder",
        feedback="The workbench or its .git folder was removed. Run nothing that does that.",
    )
