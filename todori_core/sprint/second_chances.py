"""The user's word on a unit that waits: a hint, or a yes."""

from todori_core.board import changes
from todori_core.board.moves import move
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.sprint import approvals, shelf
from todori_core.sprint.state import PausedSprint, Sprint
from todori_core.text import one_line
from todori_core.todoist import trust
from todori_core.workers.ticket import HINT
from todori_core.workspace.project import Project


def retry(project: Project, board: Board, task: Task, hint: str) -> None:
    """It is built from scratch, with the hint and the reason for its parking in the brief."""
    if task.status != "blocked":
        raise TodoriError(
            f"{task.id} is {task.status}, not parked.", f"To build it: todori move {task.id} sprint"
        )
    with board.transaction():
        shelf.drop(board, task.number)
        if hint:
            changes.comment(board, task.number, HINT + hint)
        _requeue(project, board, task)


def question(board: Board, task: Task) -> str:
    """What `approve` would allow, for the user to read."""
    if author := trust.awaits_approval(board, task):
        return f"Build this ticket, with text from {author}?\n{trust.show_text(board, task)}"
    if names := approvals.asked(board, task.number):
        return f"Let {task.id} add and install {one_line(', '.join(names))}?"
    raise TodoriError(f"{task.id} waits for no approval.", f"See where it stands: todori show {task.id}")


def approve(project: Project, board: Board, task: Task) -> str:
    """Allow someone else's text, or else the dependencies for which the unit was parked."""
    if trust.awaits_approval(board, task):
        if not trust.was_shown(board, task):
            raise TodoriError(question(board, task), f"If so, run this again: todori approve {task.id}")
        trust.approve_text(board, task)
        PausedSprint.reopen(project, board, task.number)
        return "its text"
    question(board, task)
    with board.transaction():
        names = ", ".join(approvals.asked(board, task.number))
        approvals.give(board, task.number)
        changes.comment(board, task.number, f"Approved: {names}")
        PausedSprint.reopen(project, board, task.number)
        _requeue(project, board, task)
    return names


def _requeue(project: Project, board: Board, task: Task) -> None:
    move(board, task.number, board.roles["sprint"])
    changes.edit(board, task.number, status="pending", assignee=None)
    Sprint.resume(project, board, boost=False)
