"""Tasks as short JSON, in pages that say when there is more."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from todori_core.board import origins, queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.errors import TodoriError
from todori_core.memory.labels import established
from todori_core.text import one_line

PAGE_BYTES = 2_000
MOST_BYTES = 60_000  # also with a limit, well below what hosts cut off
LISTED = 10
_PIECE = 300  # characters of a long text in one entry

# Some more of the answer: a list or a text adds to what that key already holds.
Entry = tuple[str, Any]

as_text = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def page(entries: Iterable[Entry], offset: int = 0, limit: int | None = None) -> dict[str, Any]:
    """What fits of the entries, which begin at `offset`. A limit counts entries in place of bytes."""
    answer: dict[str, Any] = {}
    room = PAGE_BYTES - 100 if limit is None else MOST_BYTES
    for index, (key, value) in enumerate(entries):
        room -= len(as_text(value).encode(errors="replace"))
        room -= 0 if key in answer else len(key) + 4
        if index and (room < 0 or index == limit):
            return {**answer, "more": True, "next_offset": offset + index}
        answer[key] = answer[key] + value if key in answer else value
    return answer


def page_from(entries: Iterable[Entry], offset: int) -> dict[str, Any]:
    return page(islice(entries, checked_offset(offset), None), offset)


def checked_offset(offset: int) -> int:
    if not 0 <= offset < 10**9:
        raise TodoriError(f"There is no offset {offset}.", "Pass the next_offset of the last answer.")
    return offset


def brief(task: Task) -> dict[str, Any]:
    """What a list shows. Whatever is empty is left out."""
    label = established(task)
    facts = {
        "effective_priority": task.effective_priority > task.priority and task.effective_priority,
        "parent": task.parent and task_id(task.parent),
        "tags": _some([one_line(tag, 30) for tag in task.tags[:LISTED]], len(task.tags)),
        "waits_on": _some([*map(task_id, task.waits_on[:LISTED])], len(task.waits_on)),
        "assignee": task.assignee and {"sessionId": one_line(task.assignee, 200)},
        "proof": label and (task.valid_proof or f"none: {label}"),
        "evidence": task.valid_proof and task.grades and label,
    }
    basics = {"id": task.id, "title": one_line(task.title, 120), "status": task.status}
    basics |= {"column": one_line(task.column, 60)}
    return {**basics, "priority": task.priority, **{name: fact for name, fact in facts.items() if fact}}


def in_full(board: Board, task: Task) -> Iterator[Entry]:
    """A long text comes in pieces, so that no page is long and nothing is cut."""
    summary = brief(task)
    if task.assignee:
        summary["assignee"]["assignedAt"] = task.assigned_at
    yield "id", task.id
    yield from (("title", piece) for piece in _pieces(task.title))
    yield from (
        (key, fact) for key, fact in summary.items() if key not in ("id", "title", "tags", "waits_on")
    )
    yield from (("description", piece) for piece in _pieces(task.description))
    for key, texts in (("criteria", task.criteria), ("tags", task.tags)):
        yield from ((key, [piece]) for text in texts for piece in _continued(text))
    for key, numbers in (("depends_on", task.depends_on), ("waits_on", task.waits_on)):
        yield from ((key, [task_id(number)]) for number in numbers)
    if isinstance(files := task.details.get("files"), list):
        yield from (("files", [one_line(str(path), _PIECE)]) for path in files)
    yield from (("origin", [line]) for line in origins.describe(task))
    for child in queries.descendants(board, task):
        yield "subtasks", [{key: fact for key, fact in brief(child).items() if key != "column"}]
    for comment in task.comments:
        about = {"author": one_line(comment["author"], 80), "created": comment["created"]}
        yield from (("comments", [{**about, "text": piece}]) for piece in _continued(comment["text"]))


def first_page(board: Board, task: Task) -> dict[str, Any]:
    answer = page(in_full(board, task))
    return answer | {"more": "in get_task"} if "more" in answer else answer


def _some(shown: list[str], total: int) -> list[str]:
    return shown if total == len(shown) else [*shown, f"and {total - len(shown)} more"]


def _pieces(text: str) -> Iterator[str]:
    return (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))


def _continued(text: str) -> Iterator[str]:
    return (f"…{piece}" if index else piece for index, piece in enumerate(_pieces(text)))
