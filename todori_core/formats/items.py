"""What every format is read into."""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from todori_core.board.fields import MAX_TEXT, MAX_TITLE, checked_text, cleaned
from todori_core.board.task import DEFAULT_PRIORITY
from todori_core.errors import TodoriError
from todori_core.text import folded, one_line

FORMAT_VERSION = 1  # of tasks.yaml
MAX_TASKS = 200_000
UNKNOWN_LINE = 0  # of a value in JSON; see `parsing.read_json`
OPEN = ("pending", "in-progress", "blocked")  # the statuses of work that is waited for
_hash = partial(hashlib.blake2b, digest_size=6)

Values = dict[str, Any]
# For each board that has written a task: the last of its exports in which the task changed.
Revision = dict[str, int]

# A task as it is compared. `parent` and `depends_on` name other items by their `uuid`.
DEFAULTS: Values = {
    "title": "", "description": "", "criteria": [], "status": "pending", "column": None,
    "priority": DEFAULT_PRIORITY, "tags": [], "parent": None, "position": 0, "depends_on": [],
    "assignee": None, "assigned_at": None, "details": {}, "created": None, "updated": None, "completed": None,
}  # fmt: skip


class BadFile(Exception):
    """A fault at a line. `reading.parse` adds the file's name."""

    def __init__(self, line: int, problem: str, next_step: str = "Mend that line and try again.") -> None:
        super().__init__(problem)
        self.line, self.problem, self.next_step = line, problem, next_step


@dataclass(slots=True)
class Stub:
    """An item while the file is read. Its links are apart, since other items have a say in them."""

    uuid: str  # in a format with no lasting ids, a stand-in until `identity.identify` has run
    line: int
    values: Values = field(default_factory=dict)  # empty for a deleted task
    comments: Sequence[Values] = ()
    parent: str | None = None
    position: int = 0
    depends_on: Sequence[str] = ()
    number: int | None = None  # the T-id that the file gives it
    revision: str = ""


class Item(NamedTuple):
    uuid: str
    values: Values  # empty for a deleted task
    comments: list[Values]  # text, and any of uuid, author and created


@dataclass
class Document:
    format: str
    stubs: list[Stub] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what did not arrive as it was
    has_uuids: bool = False
    is_ours: bool = False
    is_tracker: bool = False  # its ids last from one export to the next, whatever the file's name
    comparable_id: Callable[[str], Hashable] = folded  # makes the spellings of one id equal
    unstated: list[str] = field(default_factory=list)  # the fields that this export says nothing of
    phases: list[list[list[Stub]]] = field(default_factory=list)  # series of phases of top-level tasks
    digest: str = ""  # of the file
    source: str = ""  # the file's name in the details of items that have no lasting ids

    def add(self, key: str, line: int, comments: Iterable[Values] = (), **given: Any) -> Stub:
        """Append an item, in the form in which the board would store it."""
        refuse_too_many(len(self.stubs) + 1, line)
        values = DEFAULTS | given
        if len(title := values["title"]) > MAX_TITLE:
            values["title"] = title[: MAX_TITLE - 1] + "…"
            values["description"] = f"{title}\n\n{values['description']}".strip()
            self.notes.append(f'"{one_line(title, 50)}" was cut short. The description has all of it.')
        try:
            values = cleaned(values)  # type: ignore[arg-type]
            said = [each for each in comments if checked_text(each["text"], "comment", MAX_TEXT).strip()]
        except TodoriError as error:
            problem = error.cause[0].lower() + error.cause[1:].rstrip(".")
            raise BadFile(line, problem, error.next_step) from None
        depends_on = tuple(values["depends_on"])
        stub = Stub(key, line, values, said, values["parent"], values["position"], depends_on)
        self.stubs.append(stub)
        return stub

    def item(self, stub: Stub) -> Item:
        """The whole item, as a copy whose fields may be set."""
        if not stub.values:
            return Item(stub.uuid, {}, [])
        values: Values = stub.values | {"parent": stub.parent, "position": stub.position}
        values["depends_on"] = sorted(set(stub.depends_on))
        if self.source:
            values["details"] = {"source": self.source, **values["details"]}
        return Item(stub.uuid, values, [dict(comment) for comment in stub.comments])


def refuse_too_many(tasks: int, line: int = 1) -> None:
    if tasks > MAX_TASKS:
        raise BadFile(line, f"there are more than {MAX_TASKS:,} tasks", "Split the file.")


def number_subtasks(stubs: Iterable[Stub]) -> None:
    """Each parent's subtasks take this order."""
    seen: Counter[str] = Counter()
    for stub in stubs:
        if stub.parent:
            seen[stub.parent] += 1
            stub.position = seen[stub.parent]


def derived_uuid(*parts: object) -> str:
    """The same on every machine. Released boards hold these, so the recipe never changes."""
    return str(uuid.UUID(bytes=hashlib.sha1(ascii(parts).encode()).digest()[:16], version=5))


def digest(text: str) -> str:
    return _hash(text.encode(errors="replace")).hexdigest()


def digest_of(pieces: Iterable[bytes]) -> str:
    state = _hash()
    for piece in pieces:
        state.update(piece)
    return state.hexdigest()


def sections(first: str, *others: tuple[str, str]) -> str:
    """One description from several texts, the later ones under their headings."""
    parts = [first, *(f"## {heading}\n\n{text.strip()}" for heading, text in others if text.strip())]
    return "\n\n".join(part for part in parts if part.strip())


def listed_lines(text: str) -> list[str]:
    """Each line, without its bullet and checkbox."""
    return [re.sub(r"^\s*([-*+]|\d+[.)])\s+(\[[ xX]\]\s+)?", "", line) for line in text.split("\n")]


def utc(text: str) -> str:
    """A time with no zone is in UTC."""
    try:
        time = datetime.fromisoformat(text.strip())
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError("should be a time such as 2026-01-31T09:30:00Z") from None
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
