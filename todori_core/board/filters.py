"""Choosing and ordering tasks for a list."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from todori_core.board import columns, queries
from todori_core.board.fields import tag_name
from todori_core.board.store import Board
from todori_core.board.task import STATUSES, Status, Task
from todori_core.errors import TodoriError
from todori_core.text import folded

Sort = Literal["priority", "id", "title", "created", "updated"]

_ORDER: dict[Sort, str] = {
    "priority": queries.BEST_FIRST,
    "id": "number",
    "title": "searchable(title), number",
    "created": "created DESC, number DESC",
    "updated": "updated DESC, number DESC",
}
_BLOCKED = f"""live AND (status = 'blocked' OR waiting AND parent IS NULL
    OR parent IS NOT NULL AND EXISTS (SELECT 1 {queries.UNMET} AND waiter.number = tasks.number))"""
_ALL_TAGS = """NOT EXISTS (SELECT value FROM json_each(:tags)
    EXCEPT SELECT tag_name(value) FROM json_each(tasks.tags))"""


@dataclass
class Filter:
    """A task must meet all of it. Closed tasks are left out unless a status, column or `all` asks."""

    status: list[Status] = field(default_factory=list)  # any of these
    column: str | None = None
    tag: list[str] = field(default_factory=list)  # all of these
    assignee: str | None = None  # "none" for nobody
    min_priority: int | None = None
    max_priority: int | None = None
    ready: bool = False
    blocked: bool = False
    search: str | None = None
    all: bool = False
    deleted: bool = False
    sort: Sort | None = None


def matching(
    board: Board, wanted: Filter, default_sort: Sort = "priority", offset: int = 0
) -> Iterator[Task]:
    condition, values = _condition(board, wanted)
    # Sorting the numbers alone spares reading every task for the sake of one page.
    rows = board.db.execute(
        f"SELECT number FROM tasks WHERE {condition} ORDER BY {_ORDER[wanted.sort or default_sort]}", values
    )
    return queries.in_order(board, [number for (number,) in rows][offset:])


def count(board: Board, wanted: Filter) -> int:
    condition, values = _condition(board, wanted)
    return int(board.db.execute(f"SELECT count(*) FROM tasks WHERE {condition}", values).fetchone()[0])


def count_waiting_besides(board: Board, wanted: Filter) -> int:
    """Who asks for the status blocked often means the tasks that wait on others, which keep their own."""
    if "blocked" not in wanted.status or wanted.blocked:
        return 0
    others = [status for status in STATUSES if status not in wanted.status]
    return count(board, replace(wanted, status=others, blocked=True)) if others else 0


def searchable(text: str) -> str:
    """Folded, and without the accents that people leave out when they type a search."""
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(text)))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def _condition(board: Board, wanted: Filter) -> tuple[str, dict[str, object]]:
    low, high = wanted.min_priority or 0, 100 if wanted.max_priority is None else wanted.max_priority
    if not 0 <= low <= high <= 100:
        raise TodoriError(f"No priority lies from {low} to {high}.", "Give a range within 0 to 100.")
    words = searchable(wanted.search or "").split()
    nobody = folded(wanted.assignee or "") in ("", "none")
    _define_functions(board, words)
    clauses = {
        "deleted IS NOT NULL" if wanted.deleted else "deleted IS NULL": True,
        "status NOT IN ('done', 'cancelled')": not (
            wanted.all or wanted.status or wanted.column or wanted.deleted
        ),
        "status IN (SELECT value FROM json_each(:statuses))": wanted.status,
        "column_name = :column": wanted.column is not None,
        "assignee IS NULL" if nobody else "folded(assignee) = :assignee": wanted.assignee is not None,
        "priority BETWEEN :low AND :high": (low, high) != (0, 100),
        "number IN (SELECT value FROM json_each(:ready))": wanted.ready,
        _BLOCKED: wanted.blocked,
        _ALL_TAGS: wanted.tag,
        "has_words(title || ' ' || description)": words,
    }
    values: dict[str, object] = {
        "statuses": json.dumps(wanted.status),
        "column": None if wanted.column is None else columns.resolve(board, wanted.column),
        "assignee": folded(wanted.assignee or "").encode(errors="replace").decode(),
        "tags": json.dumps([tag_name(tag) for tag in wanted.tag]),
        "ready": json.dumps(queries.ready_numbers(board, wanted.assignee) if wanted.ready else []),
        "low": low,
        "high": high,
    }
    return " AND ".join(f"({clause})" for clause, asked in clauses.items() if asked), values


def _define_functions(board: Board, words: list[str]) -> None:
    def has_words(text: str) -> bool:
        text = searchable(text)
        return all(word in text for word in words)

    board.db.create_function("has_words", 1, has_words)
    board.db.create_function("searchable", 1, searchable)
    board.db.create_function("tag_name", 1, tag_name)
    board.db.create_function("folded", 1, lambda text: text and folded(text))
