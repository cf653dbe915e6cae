"""Changing what a built story must do: the user's words become a criterion that outranks the older ones."""

from todori_core.board import changes, moves
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.board.walks import usable_walks
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import answers
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.project import Project


def was_built(board: Board, task: Task) -> bool:
    """Whether it is built, or has come back to the sprint with its commit still in place."""
    build = builds.load(board, task.number)
    return task.built or bool(build and build.commits) or bool(Ticket.of(board, task.number).new_revisions)


def revise(project: Project, board: Board, task: Task, text: str, replace: int | None = None) -> int:
    """Make the text the last criterion, or criterion `replace`, and return the story to the sprint.

    Returns the criterion's number.
    """
    text = text.strip()
    with board.transaction():
        ticket = Ticket.of(board, task.number)
        _require_revisable(board, ticket, text, replace)
        own = _own_criteria(ticket)
        replaced = ticket.criteria[replace - 1] if replace else None
        wordings = [one_line(criterion) for criterion in own]
        if replaced in wordings:
            own[wordings.index(replaced)] = text
        else:
            own.append(text)
        if replaced:
            _drop_from_subtasks(board, ticket, replaced)
        revisions = [earlier for earlier in task.details.get("revisions", []) if earlier in own]
        details = {**task.details, "revisions": [*revisions, text]}
        if replace and (walks := usable_walks(task.details)):
            details["walks"] = [walk for walk in walks if walk["criterion"] != replace]
        changes.edit(board, task.number, criteria=own, details=details)
        if task.status == "blocked" and task.live:
            answers.retry(project, board, task, hint=text)
        else:
            moves.move(board, task.number, board.roles["sprint"])
    return own.index(text) + 1


def _require_revisable(board: Board, ticket: Ticket, text: str, replace: int | None) -> None:
    task, criteria = ticket.task, ticket.criteria
    if task.parent is not None:
        raise TodoriError(f"{task.id} is a subtask.", f"Revise its story, {task_id(task.root)}.")
    if task.status == "cancelled":
        raise TodoriError(f"{task.id} is cancelled.", f"To reopen it: todori edit {task.id} --status pending")
    if not was_built(board, task):
        raise TodoriError(
            f"{task.id} is not built yet, so there is nothing to revise.",
            f"Change what it asks with: todori edit {task.id}",
        )
    if not text:
        raise TodoriError("The revision is empty.", "Say what should be different.")
    if one_line(text) in criteria:
        raise TodoriError(
            f"That is already criterion {criteria.index(one_line(text)) + 1} of {task.id}.",
            "Say what the code does now, and what it should do instead.",
        )
    if replace is not None and not 1 <= replace <= len(criteria):
        raise TodoriError(
            f"{task.id} has no criterion {replace}: its last is {len(criteria)}.",
            f"See them with: todori show {task.id}",
        )


def _own_criteria(ticket: Ticket) -> list[str]:
    """A story with none was held to its title and its subtasks' titles, and stays so."""
    if ticket.task.criteria:
        return list(ticket.task.criteria)
    of_subtasks = {one_line(text) for subtask in ticket.subtasks for text in subtask.criteria}
    return [text for text in ticket.criteria if text not in of_subtasks]


def _drop_from_subtasks(board: Board, ticket: Ticket, criterion: str) -> None:
    for subtask in ticket.subtasks:
        remaining = [text for text in subtask.criteria if one_line(text) != criterion]
        changes.edit(board, subtask.number, criteria=remaining)
