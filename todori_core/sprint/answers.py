"""The user's word on a unit that is parked: an answer, a hint, or a yes."""

from todori_core.board import changes
from todori_core.board.moves import move
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import approvals, shelf
from todori_core.sprint.state import Attempt, Parking, PausedSprint, Route, Rules, SingleTicket, Sprint, Unit
from todori_core.text import one_line, printable
from todori_core.todoist import trust
from todori_core.workers import roles
from todori_core.workers.ticket import HINT
from todori_core.workspace.project import Project


def retry(project: Project, board: Board, task: Task, hint: str, *, afresh: bool = False) -> None:
    """Send it round again, with the hint and the reason why it was blocked in the brief."""
    shelved = shelf.look(board, task.number) or _from_kept_attempt(board, task)
    if task.status != "blocked" and not (shelved and shelved.parking.kind == "files"):
        raise TodoriError(
            f"{task.id} is {task.status}, not blocked.", f"To build it: todori move {task.id} sprint"
        )
    with board.transaction():
        if afresh or not shelved:
            shelf.drop(board, task.number)
        else:
            _send_back(shelved, has_hint=bool(hint))
            shelf.put(board, shelved)
        if hint:
            changes.comment(board, task.number, HINT + hint)
        _requeue(project, board, task)


def question(board: Board, task: Task) -> str:
    """What `approve` would allow, for the user to read."""
    if author := trust.awaits_approval(board, task):
        return f"Build this story, with text from {author}?\n{trust.show_text(board, task)}"
    request, questions = approvals.asked(board, task.number), []
    if request.dependencies:
        questions.append(f"Let {task.id} add and install {one_line(', '.join(request.dependencies))}?")
    if request.commands:
        questions += [f"Let {task.id} run this on its workbench?", *map(printable, request.commands)]
    if request.unproved:
        questions.append(f"The bug in {task.id} could not be reproduced. Accept its fix unproved?")
    if not questions:
        raise TodoriError(f"{task.id} waits for no approval.", f"See where it stands: todori show {task.id}")
    return "\n".join(questions)


def approve(project: Project, board: Board, task: Task) -> str:
    """Allow someone else's text, or else what the parked unit asks for. Returns what was allowed."""
    if trust.awaits_approval(board, task):
        if not trust.was_shown(board, task):
            raise TodoriError(question(board, task), f"If so, run this again: todori approve {task.id}")
        trust.approve_text(board, task)
        PausedSprint.reopen(project, board, task.number)
        return "its text"
    question(board, task)
    with board.transaction():
        request = approvals.asked(board, task.number)
        approvals.give(board, task.number, request)
        # A command may hold code or a secret, so it stays off the ticket.
        granted = [*request.dependencies, *(["its fix, unproved"] if request.unproved else [])]
        named = [*granted, *(["the commands that it asked for"] if request.commands else [])]
        changes.comment(board, task.number, f"Approved: {', '.join(named)}")
        _requeue(project, board, task)
    return ", ".join([*granted, *(f"`{one_line(command)}`" for command in request.commands)])


def patterns_to_add(project: Project, commands: list[str]) -> list[str]:
    """The entries that `allow_commands` lacks to allow these commands."""
    if not commands:
        return []
    from todori_core.workers.shell.workbench import pattern_for

    patterns = dict.fromkeys(pattern for command in commands for pattern in pattern_for(command))
    return [pattern for pattern in patterns if pattern not in project.settings.allow_commands]


def allow_always(project: Project, patterns: list[str]) -> None:
    from todori_core.workspace.settings import settings_paths
    from todori_core.workspace.settings_editing import set_setting

    _, projects_file = settings_paths(project.root)
    set_setting(projects_file, "allow_commands", [*project.settings.allow_commands, *patterns])


def _send_back(shelved: Unit, *, has_hint: bool) -> None:
    attempt, parking = shelved.attempt, shelved.parking
    if has_hint:
        attempt.finished = False
    if parking.kind == "approval":  # a retry in place of a yes asks for another way
        attempt.finished = False
        attempt.feedback = f"It adds {', '.join(parking.needs)}, and the user has not approved that."
    if parking.kind == "unproved":
        attempt.finished = False
        attempt.feedback = "No test reproduced the bug, and the user has not accepted the fix unproved."
    if parking.kind == "files":  # or it could not be claimed until they are free
        parking.kind = "shelved"


def _from_kept_attempt(board: Board, task: Task) -> Unit | None:
    """Version 1 of the records shelved no unit that failed, and kept only its attempt."""
    build = builds.load(board, task.number)
    if not build or build.outcome != "parked" or not build.attempt:
        return None
    unit = Unit(task.number, task.title, "", "", Rules(), route=Route(agent=roles.ARCHITECT, rerouted=True))
    unit.attempt, unit.parking = Attempt(feedback=build.failure), Parking(ref=build.attempt)
    return unit


def _requeue(project: Project, board: Board, task: Task) -> None:
    move(board, task.number, board.roles["sprint"])
    changes.edit(board, task.number, status="pending", assignee=None)
    single = SingleTicket.load(project, board)
    if not single or single.task != task.number:
        PausedSprint.reopen(project, board, task.number)
        Sprint.resume(project, board, boost=False)
