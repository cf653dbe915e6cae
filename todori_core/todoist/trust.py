"""A ticket becomes code, so text that another person may have written waits for the user's yes."""

import json
from typing import Literal

from todori_core.board import queries, records
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.text import one_line, printable

SOMEONE = "someone in the shared project"  # Todoist tells who added a task, but not who changed it
_SHOWN = "todoist-shown"


def doubt(board: Board, task: int, part: Literal["text", "comments"], who: str) -> None:
    doubts = records.load(board, queries.DOUBT, str(task)) or {}
    doubts[part] = list(dict.fromkeys([*doubts.get(part, []), who]))
    records.save(board, queries.DOUBT, str(task), doubts)


def awaits_approval(board: Board, unit: Task) -> str:
    """Who wrote or changed text of this unit that the user has not approved. Empty if nobody did."""
    rows = board.db.execute(
        """SELECT number, data FROM tasks JOIN records ON kind = ? AND key = CAST(number AS TEXT)
            WHERE root = ? AND deleted IS NULL ORDER BY number""",
        (queries.DOUBT, unit.root),
    )
    authors = []
    for number, data in rows:
        doubts = json.loads(data)
        authors += doubts.get("text", []) + (doubts.get("comments", []) if number == unit.root else [])
    return one_line(" and ".join(dict.fromkeys(authors)), 120)


def show_text(board: Board, task: Task) -> str:
    """All that a worker would be told, for the user to read. The next approval is for this text alone."""
    unit = _unit_of(board, task)
    text = _text(board, unit)
    records.save(board, _SHOWN, str(unit.number), _digest(text))
    return printable(text)


def was_shown(board: Board, task: Task) -> bool:
    return records.load(board, _SHOWN, str(task.root)) is not None


def approve_text(board: Board, task: Task) -> None:
    """Approve the text that `show_text` last gave, or else the unit as the caller read it."""
    unit = _unit_of(board, task)
    with board.transaction():
        current = queries.get(board, unit.number)
        shown = records.load(board, _SHOWN, str(unit.number)) or _digest(_text(board, unit))
        if shown == _digest(_text(board, current)):
            records.remove(board, _SHOWN, str(unit.number))
            records.remove(board, queries.DOUBT, str(unit.number))
            for child in queries.descendants(board, current):
                doubts = records.load(board, queries.DOUBT, str(child.number))
                if doubts:  # a subtask's comments were not shown
                    records.save(board, queries.DOUBT, str(child.number), doubts | {"text": []})
            return
    raise TodoriError(
        f"{unit.id} has changed since it was shown. It now reads:\n{show_text(board, current)}",
        f"If that is right too: todori approve {unit.id}",
    )


def _unit_of(board: Board, task: Task) -> Task:
    return task if task.parent is None else queries.get(board, task.root)


def _text(board: Board, unit: Task) -> str:
    lines = []
    for depth, task in queries.as_tree([unit, *queries.descendants(board, unit)]):
        own = [f"{task.id}: {task.title}", *task.description.splitlines()]
        own += [f"- {criterion}" for criterion in task.criteria]
        for name, value in sorted(task.details.items()):
            if value and name != "planned":  # only digests, which no worker sees
                own.append(f"{name}: {'; '.join(map(str, value)) if isinstance(value, list) else value}")
        lines += ["  " * depth + line for line in own]
    return "\n".join(lines + [f"Comment by {note['author']}: {note['text']}" for note in unit.comments])


def _digest(text: str) -> str:
    import hashlib  # slow to load, and every step imports this module

    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
