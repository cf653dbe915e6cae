"""The link to a Todoist project and its outbox, as the board keeps them."""

import os
from dataclasses import dataclass, field

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.versioned import Versioned
from todori_core.errors import TodoriError
from todori_core.text import listed

ACTOR = "todoist"  # in the history of each change that came from there
FULL = "*"  # the sync token that asks for everything
MAX_COMMANDS = 100  # in one request


@dataclass
class Link(Versioned):
    project: str = ""
    name: str = ""
    active: bool = False  # a removed link is kept, so that linking the same project again picks up from it
    shared: bool = False
    user: str = ""
    board: str = field(default_factory=lambda: os.urandom(2).hex())  # tells its claims from another board's
    people: dict[str, str] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)  # each section's column, by the section's id
    section_attempt: int = 0
    roles: dict[str, str] = field(default_factory=dict)
    sync_token: str = FULL
    synced: str = ""
    # The outbox is the history after `cursor`, and the tasks in `queue`.
    cursor: int = 0
    queue: list[int] = field(default_factory=list)
    held: dict[str, str] = field(default_factory=dict)  # why a task could not be sent, by its id
    batch_size: int = MAX_COMMANDS  # fewer after a batch has timed out, until all is sent
    trouble: str = ""
    quiet_until: float = 0  # Todoist asked to be left alone until then

    @classmethod
    def load(cls, board: Board) -> "Link":
        link = cls.from_document(stored := records.load(board, "todoist", "link") or {})
        link.held = {task: reason for reason, tasks in stored.get("held", {}).items() for task in tasks}
        return link

    def save(self, board: Board) -> None:
        records.save(board, "todoist", "link", self.to_document() | {"held": self._held_by_reason()})

    def outbox(self, board: Board) -> set[int]:
        """The tasks that may differ from Todoist."""
        return self.changed(board).union(self.queue)

    def changed(self, board: Board) -> set[int]:
        rows = board.db.execute("SELECT task FROM events WHERE sequence > ?", (self.cursor,))
        return {task for (task,) in rows}

    def collect(self, board: Board) -> None:
        """Take the history so far into the queue. Call it inside a transaction."""
        self.queue = sorted(self.outbox(board))
        self.cursor = board.db.execute("SELECT coalesce(max(sequence), 0) FROM events").fetchone()[0]

    def section_of(self, column: str) -> str | None:
        return next((section for section, name in self.sections.items() if name == column), None)

    def held_lines(self) -> list[str]:
        return [f"Not sent to Todoist: {listed(ids)}. {why}" for why, ids in self._held_by_reason().items()]

    def _held_by_reason(self) -> dict[str, list[str]]:
        by_reason: dict[str, list[str]] = {}
        for task, reason in self.held.items():
            by_reason.setdefault(reason, []).append(task)
        return by_reason


def require_link(board: Board) -> None:
    if not Link.load(board).active:
        raise TodoriError("This board is not linked to Todoist.", "Link it with: todori link NAME")
