"""What a unit that cannot go on needs of the user, with the command that gives it."""

from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.sprint import approvals, shelf
from todori_core.sprint.waiting import Need
from todori_core.text import listed, one_line
from todori_core.todoist import trust


def of_task(board: Board, task: Task) -> list[Need]:
    """An answer, an approval, or a file that the user has changed. Empty for a unit that has only failed."""
    approve = f"todori approve {task.id}"
    if author := trust.awaits_approval(board, task):
        return [Need(f"{task.id} has text from {author}.", "To allow it:", approve)]
    shelved = shelf.look(board, task.number)
    if not shelved:
        return []
    if shelved.parking.kind == "files":
        what = (
            f"{task.id} has passed, and lands once you have committed, reverted or moved away your "
            f"changes in {one_line(listed(shelved.parking.needs))}."
        )
        return [Need(what, "Then type", "/todoist-execute")]
    if task.status != "blocked":
        return []
    needs = []
    if shelved.parking.kind == "question":
        question = f"{task.id} asks: {one_line(shelved.parking.reason)}"
        needs.append(Need(question, "To answer:", f"todori retry {task.id} --hint 'ANSWER'"))
    if wants := _wants(approvals.asked(board, task.number)):
        needs.append(Need(f"{task.id} {' and '.join(wants)}.", "To allow that:", approve))
    return needs


def after_failure(board: Board, task: Task) -> Need:
    """For a blocked unit that asks for nothing in particular."""
    shelved = shelf.look(board, task.number)
    reason = f": {one_line(shelved.parking.reason, 120).rstrip('.')}" if shelved else ""
    return Need(
        f"{task.id} is blocked{reason}.",
        f"See `todori show {task.id}`, then:",
        f"todori retry {task.id} --hint 'ADVICE'",
    )


def _wants(asked: approvals.Request) -> list[str]:
    wants = []
    if asked.dependencies:
        wants.append(f"adds {one_line(', '.join(asked.dependencies))}")
    if asked.commands:
        wants.append(f"wanted to run {listed([f'`{one_line(command, 120)}`' for command in asked.commands])}")
    if asked.unproved:
        wants.append("fixes a bug that could not be reproduced, and so is unproved")
    return wants
