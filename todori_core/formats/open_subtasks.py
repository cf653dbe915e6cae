"""An open subtask of a finished task would never be offered, so the task is opened again."""

from todori_core.board import moves, queries
from todori_core.board.store import Board
from todori_core.formats.items import OPEN, Document
from todori_core.text import one_line

_OPEN_UNDER_DONE = f"""status IN {OPEN}
    AND (SELECT status FROM tasks above WHERE above.number = tasks.parent) = 'done'"""


def reopen_in_file(document: Document) -> None:
    """Before the merge, so that the task is done once the file has ticked its last subtask."""
    by_key = {stub.uuid: stub for stub in document.stubs if stub.values}
    seen = set()
    for stub in by_key.values():
        above = by_key.get(stub.parent or "") if stub.values["status"] in OPEN else None
        while above and above.uuid not in seen and above.values["status"] != "cancelled":
            seen.add(above.uuid)
            if above.values["status"] == "done":
                above.values |= {"status": "pending", "completed": None}
                document.notes.append(_note(above.values["title"]))
            above = by_key.get(above.parent or "")


def reopen_on_board(board: Board, arrived: set[int]) -> dict[int, str]:
    """Where a subtask has arrived under a task that was finished here. Returns a note for each task."""
    notes = {}
    for task in list(queries.select(board, _OPEN_UNDER_DONE)) if arrived else ():
        if task.number in arrived and task.parent and task.parent not in notes:
            moves.reopen_above(board, task.number)
            notes[task.parent] = _note(queries.get(board, task.parent).title)
    return notes


def _note(title: str) -> str:
    return f'"{one_line(title, 50)}" is reopened: it was marked done, but a subtask is open.'
