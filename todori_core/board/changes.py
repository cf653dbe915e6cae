"""Creating and editing tasks. Each function is atomic and leaves its trace in the history."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from todori_core.board import history, queries
from todori_core.board.fields import MAX_TEXT, Fields, checked_text, cleaned, encoded
from todori_core.board.store import Board
from todori_core.board.task import CLOSED, DEFAULT_PRIORITY, Task
from todori_core.clock import now
from todori_core.errors import TodoriError


def new_uuid() -> str:
    # The uuid module would add a tenth to the time of `todori add`.
    digits = os.urandom(16).hex()
    variant = "89ab"[int(digits[16], 16) % 4]
    return f"{digits[:8]}-{digits[8:12]}-4{digits[13:16]}-{variant}{digits[17:20]}-{digits[20:]}"


def add(
    board: Board,
    *,
    column: str | None = None,
    parent: int | None = None,
    depends_on: Iterable[int] = (),
    uuid: str | None = None,
    **fields: Unpack[Fields],
) -> int:
    """Store a task and return its number. `column` must exist; a subtask is in its parent's."""
    with board.transaction():
        time = now()
        root, home, priority, position = _placement(board, parent)
        if parent is None:
            home = column or board.roles["done" if fields.get("status") == "done" else "backlog"]
        elif column not in (None, home):
            raise TodoriError(f"A subtask stays in its parent's column, {home}.", "Leave the column out.")
        status = fields.get("status", "done" if home == board.roles["done"] and not parent else "pending")
        values = {"description": "", "criteria": [], "tags": [], "details": {}, "priority": priority}
        values |= {"created": time, "updated": time, "position": position, "status": status}
        values |= {"completed": time if status in CLOSED else None}
        values |= {"assigned_at": time if fields.get("assignee") else None}
        values |= cleaned({"title": "", **fields})
        values |= {"uuid": uuid or new_uuid(), "column_name": home, "parent": parent, "root": root}
        values["effective_priority"] = values["priority"]
        number: int = board.db.execute(
            f"INSERT INTO tasks ({', '.join(values)}) VALUES (:{', :'.join(values)}) RETURNING number",
            encoded(values),
        ).fetchall()[0][0]
        if parent is None:
            board.db.execute("UPDATE tasks SET root = number WHERE number = ?", (number,))
        else:
            board.db.execute("UPDATE tasks SET proof = '' WHERE number = ?", (root,))
        history.record(board, number, "created")
        board.touched.add(number)
        link(board, number, depends_on)
    return number


def edit(board: Board, number: int, **fields: Unpack[Fields]) -> None:
    """Set these fields of one task. To close or move a whole slice, see `board.moves`."""
    with board.transaction():
        task = queries.get(board, number)
        values = {name: value for name, value in cleaned(fields).items() if value != getattr(task, name)}
        if not values:
            return
        if "criteria" in values and task.details.get("walks"):
            _renumber_walks(task, values)
        values = (
            _consequences(task, values) | values | ({"proof": fields["proof"]} if "proof" in fields else {})
        )
        board.db.execute(
            f"UPDATE tasks SET {', '.join(f'{name} = :{name}' for name in values)} WHERE number = :number",
            {**encoded(values), "number": number},
        )
        if task.parent is not None and _rewords_its_unit(board, task, values):
            board.db.execute("UPDATE tasks SET proof = '' WHERE number = ?", (task.root,))
        quiet = ("updated", "completed", "assigned_at", "proof")
        if data := {name: [getattr(task, name), values[name]] for name in values if name not in quiet}:
            history.record(board, number, "edited", data)
        board.touched.add(number)


def _renumber_walks(task: Task, values: dict[str, Any]) -> None:
    """A walk names its criterion by number. An edit that brings other walks has numbered them itself."""
    from todori_core.board.walks import following_criteria, usable_walks

    details, walks = values.get("details", task.details), usable_walks(task.details)
    moved = following_criteria(walks, task.criteria, values["criteria"])
    if moved != walks and usable_walks(details) == walks:
        values["details"] = details | {"walks": moved}


def set_dependencies(board: Board, number: int, depends_on: Iterable[int]) -> None:
    with board.transaction():
        before, after = set(queries.get(board, number).depends_on), set(depends_on)
        if before == after:
            return
        dropped = before - after
        board.db.executemany(
            "DELETE FROM dependencies WHERE task = ? AND needs = ?", [(number, needs) for needs in dropped]
        )
        board.touched.update(dropped, [number])
        link(board, number, after - before)
        note_change(board, number, "edited", {"depends_on": [sorted(before), sorted(after)]})


def comment(
    board: Board,
    number: int,
    text: str,
    *,
    author: str | None = None,
    uuid: str | None = None,
    created: str | None = None,
) -> None:
    """Add a comment, unless the one with this UUID is there already."""
    if not checked_text(text, "comment", MAX_TEXT).strip():
        raise TodoriError("The comment is empty.", "Give it some text.")
    with board.transaction():
        _require(board, number)
        row = (uuid or new_uuid(), number, author or board.actor, text, created or now())
        if board.db.execute("INSERT OR IGNORE INTO comments VALUES (?, ?, ?, ?, ?)", row).rowcount:
            note_change(board, number, "commented", {"comment": row[0]})


def note_change(board: Board, number: int, kind: history.Kind, data: dict[str, Any] | None = None) -> None:
    board.db.execute("UPDATE tasks SET updated = ? WHERE number = ?", (now(), number))
    history.record(board, number, kind, data)


def _placement(board: Board, parent: int | None) -> tuple[int, str, int, int]:
    """The root, column, priority and position that a new task starts with."""
    if parent is None:
        return 0, "", DEFAULT_PRIORITY, 0
    _require(board, parent)
    placement: tuple[int, str, int, int] = board.db.execute(
        """SELECT root, column_name, priority,
            coalesce((SELECT max(position) FROM tasks WHERE parent = :parent), 0) + 1
            FROM tasks WHERE number = :parent""",
        {"parent": parent},
    ).fetchone()
    return placement


def _consequences(task: Task, values: dict[str, Any]) -> dict[str, Any]:
    time = now()
    following: dict[str, Any] = {"updated": time}
    if "status" in values:
        following["completed"] = time if values["status"] in CLOSED else None
    if "assignee" in values:
        following["assigned_at"] = time if values["assignee"] else None
    # Without criteria, the title and description are what was proved.
    if values.keys() & (
        {"status", "criteria"} if task.criteria else {"status", "criteria", "title", "description"}
    ):
        following["proof"] = ""
    return following


def _rewords_its_unit(board: Board, subtask: Task, values: dict[str, Any]) -> bool:
    """A unit is held to its subtasks' criteria, and if it has none of its own, to their titles."""
    return "criteria" in values or (
        "title" in values and not subtask.criteria and not queries.get(board, subtask.root).criteria
    )


def link(board: Board, number: int, depends_on: Iterable[int]) -> None:
    """Add dependencies to a task that the open transaction has made or changed."""
    for needs in depends_on:
        _require(board, needs)
        board.db.execute("INSERT OR IGNORE INTO dependencies VALUES (?, ?)", (number, needs))
        board.rewired.add(number)


def _require(board: Board, number: int) -> None:
    if not board.db.execute("SELECT 1 FROM tasks WHERE number = ? AND deleted IS NULL", (number,)).fetchone():
        raise queries.no_such_task(number)
