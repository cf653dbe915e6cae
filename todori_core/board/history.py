"""Every change to a task, in the order in which it happened."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from todori_core.board.store import Board
from todori_core.clock import now
from todori_core.text import one_line

Kind = Literal["created", "edited", "moved", "commented", "deleted", "restored"]


@dataclass(frozen=True, slots=True)
class Event:
    sequence: int
    task: int
    kind: Kind
    actor: str
    data: dict[str, Any]  # for an edit or a move: {field: [before, after]}
    at: str

    def __str__(self) -> str:
        changes = [
            f"{name} {_shown(name, pair[0])} → {_shown(name, pair[1])}"
            for name, pair in self.data.items()
            if isinstance(pair, list) and len(pair) == 2
        ]
        return (
            f"{self.at[:16].replace('T', ' ')} {one_line(self.actor, 40)}: {'; '.join(changes) or self.kind}"
        )


def _shown(name: str, value: object) -> str:
    items = value if isinstance(value, list) else [] if value is None else [value]
    words = [f"T{item}" if name in ("parent", "depends_on") else str(item) for item in items]
    return one_line(", ".join(words), 60) or "none"


def record(board: Board, task: int, kind: Kind, data: dict[str, Any] | None = None) -> None:
    board.tasks_changed = True
    added = board.db.execute(
        "INSERT INTO events (task, kind, actor, data, at) VALUES (?, ?, ?, ?, ?)",
        (task, kind, board.actor, json.dumps(data or {}), now()),
    )
    board.first_event = board.first_event or added.lastrowid


def of_task(board: Board, task: int) -> list[Event]:
    return _select(board, "task = ?", task)


def since(board: Board, sequence: int, kind: Kind | None = None) -> list[Event]:
    return _select(board, "sequence > ? AND kind = coalesce(?, kind)", sequence, kind)


def _select(board: Board, condition: str, *values: object) -> list[Event]:
    rows = board.db.execute(f"SELECT * FROM events WHERE {condition} ORDER BY sequence", values)
    return [Event(seq, task, kind, actor, json.loads(data), at) for seq, task, kind, actor, data, at in rows]
