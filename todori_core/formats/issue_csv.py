"""A CSV file with a title column, as Jira and Linear write it."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import datetime
from typing import TextIO

from todori_core.board.task import CLOSED, DEFAULT_PRIORITY, Status
from todori_core.formats import csv_rows, epics, issue_columns
from todori_core.formats.items import (
    BadFile,
    Document,
    Stub,
    Values,
    listed_lines,
    number_subtasks,
    refuse_too_many,
    utc,
)
from todori_core.formats.records import PRIORITIES, status_named
from todori_core.text import counted, folded, listed, one_line

# Jira's, and Linear's without the zone's name. Where day and month could be swapped, a time stays text.
_TIME_FORMS = ("%d/%b/%y %I:%M %p", "%d/%b/%Y %I:%M %p", "%d/%b/%y %H:%M", "%a %b %d %Y %H:%M:%S GMT%z")
_JIRA_COMMENT = re.compile(
    r"(?P<time>\d[^;\n]{5,30}:\d\d[^;\n]{0,6});(?P<author>[^;\n]*);(?P<text>.*)", re.DOTALL
)
_GUARD_AGAINST_FORMULAS = re.compile(r"^'(?=[-+=@<>])")
_SYMBOLS_AROUND = re.compile(r"^[^\w(]+|[^\w)?]+$")  # as in "✅ Done"
_TICKS = dict.fromkeys(("true", "yes", "x", "1"), True) | dict.fromkeys(("", "false", "no", "0"), False)
# The columns that each field of a task is read from.
_SOURCES = {
    "description": ["description"], "criteria": ["criteria"], "priority": ["priority"], "tags": ["labels"],
    "status": ["status", "category", "resolution", "completed"], "assignee": ["assignee"],
    "parent": ["parent", "epic"], "depends_on": ["blocked by", "blocks"],
}  # fmt: skip


class _Row:
    """Jira repeats a column for each of its values."""

    def __init__(self, line: int, names: list[str], cells: list[str], columns: dict[str, str]) -> None:
        self.line, self.columns = line, columns
        self.cells: dict[str, list[str]] = defaultdict(list)
        for name, cell in zip(names, cells, strict=False):
            if cell:
                self.cells[name].append(_GUARD_AGAINST_FORMULAS.sub("", cell))
        self.unread = set(self.cells)

    def texts(self, field: str) -> list[str]:
        """The field's cells, which then count as read."""
        if field not in self.columns:
            return []
        self.unread.discard(self.columns[field])
        return self.cells.get(self.columns[field], [])

    def text(self, field: str) -> str:
        return "\n\n".join(self.texts(field))

    def names(self, field: str) -> list[str]:
        parts = [part.strip() for text in self.texts(field) for part in text.split(",")]
        return [part for part in parts if part]

    def time(self, field: str) -> str | None:
        text = self.text(field)
        time = _time(text)
        if text and not time:
            self.keep(field)
        return time

    def has_happened(self, field: str) -> bool:
        """Whether the column holds a date or a tick."""
        text = self.text(field)
        if folded(text) in _TICKS:
            return _TICKS[folded(text)]
        if not re.search(r"\d\D+\d|\d{5}", text):  # a spreadsheet may count days
            problem = f'{self.columns[field]} should be a date, yes or no, not "{one_line(text, 40)}"'
            raise BadFile(self.line, problem)
        self.keep(field)
        return True

    def keep(self, field: str) -> None:
        self.unread.add(self.columns[field])

    def others(self) -> Values:
        """The cells that were not read."""
        return {name: "\n".join(cells) for name, cells in self.cells.items() if name in self.unread}


def read(file: TextIO) -> Document:
    header = csv_rows.find_header(file, issue_columns.is_header)
    if header is None:
        next_step = "Name the column of titles Title. For the other formats, see: todori import --help"
        raise BadFile(1, "there is no header with Title or Summary, or Todoist's TYPE and CONTENT", next_step)
    refuse_too_many(csv_rows.count_rows(file, header))
    names = [name or f"column {index}" for index, name in enumerate(header.names, 1)]
    reader = _Reader(names)
    for line, cells in csv_rows.rows(file, header, reader.document.notes):
        reader.add(_Row(line, names, cells, reader.columns))
    return reader.finish()


class _Reader:
    def __init__(self, names: list[str]) -> None:
        self.columns = issue_columns.known_columns(names)
        self.document = Document(_format_of(names, self.columns))
        self.document.is_tracker = self.document.format != "CSV"
        self.document.unstated = [
            field for field, sources in _SOURCES.items() if not any(map(self.columns.__contains__, sources))
        ]
        self.by_name: dict[str, Stub] = {}  # by key and by number
        self.blocked: list[tuple[str, Stub]] = []  # the name of each blocked issue, with what blocks it
        self.types: dict[str, str] = {}  # of each issue that has one, by its stub's key
        self.in_epic_link: set[str] = set()  # the keys of the stubs that name their parent there
        self.remarks: Counter[str] = Counter()
        self.other_columns: dict[str, None] = {}

    def add(self, row: _Row) -> None:
        if not row.text("title"):
            raise BadFile(
                row.line, f"this row has no {self.columns['title']}", "Give it one, or delete the row."
            )
        names = [row.text("key"), row.text("number")]
        if self.document.is_tracker and not names[0] and len(row.cells) == 1:
            problem = f"this row has no {self.columns['key']}, and nothing else of an issue"
            raise BadFile(row.line, problem, "Complete it, or delete it.")
        values, comments = self._values(row), [_comment(text) for text in row.texts("comment")]
        blocked = row.names("blocks")
        values["details"] = {"source_id": names[0]} if names[0] else {}
        if others := row.others():
            values["details"][self.document.format.lower()] = others
            self.other_columns |= dict.fromkeys(others)
        stub = self.document.add(f"row {row.line}", row.line, comments, **values)
        for name in filter(None, names):
            if self.by_name.setdefault(folded(name), stub) is not stub and self.document.is_tracker:
                problem = f"{name} is also at line {self.by_name[folded(name)].line}"
                raise BadFile(row.line, problem, "Delete one of the two rows.")
        self.blocked += [(name, stub) for name in blocked]
        if row.text("type"):
            self.types[stub.uuid] = folded(row.text("type"))
        if row.text("epic") and row.text("parent") in ("", row.text("epic")):
            self.in_epic_link.add(stub.uuid)

    def finish(self) -> Document:
        document = self.document
        titles = {folded(stub.values["title"]): stub for stub in reversed(document.stubs)}
        named = titles | self.by_name
        for stub in document.stubs:
            stub.parent = stub.parent and _key_of(stub.parent, named)
            stub.depends_on = tuple(_key_of(name, named) for name in stub.depends_on)
        for name, blocker in self.blocked:
            if waiter := named.get(folded(name)):
                waiter.depends_on = (*waiter.depends_on, blocker.uuid)
            else:
                title = one_line(blocker.values["title"], 50)
                document.notes.append(f'"{title}" blocks {one_line(name, 50)}, which is not in the file.')
        subtasks = {key for key, name in self.types.items() if name in issue_columns.SUBTASK_TYPES}
        epics.make_stories_units(document, stories=self._stories(), subtasks=subtasks)
        number_subtasks(document.stubs)
        document.notes += [f"{counted(tasks, 'task')}: {remark}." for remark, tasks in self.remarks.items()]
        for name in self.other_columns:
            if name.endswith("(blocks)"):  # its direction is told by a word that Jira translates
                advice = 'Rename the column "Blocked by" or "Blocks", and import again.'
                document.notes.append(f'The links in "{one_line(name, 60)}" order nothing. {advice}')
        if self.other_columns:
            columns = listed([one_line(name, 40) for name in self.other_columns])
            document.notes.append(f"These columns are kept in details, as text: {columns}.")
        return document

    def _stories(self) -> set[str]:
        """The keys of the stubs whose parent can only be an epic."""
        stubs = self.document.stubs
        story_types = {"story"}
        if self.document.format == "Jira":  # there a type of subtask always has a parent, and never is one
            parents = {stub.parent for stub in stubs}
            story_types |= {"task", "bug"}
            for stub in stubs:
                if stub.uuid in self.types and (stub.parent is None or stub.uuid in parents):
                    story_types.add(self.types[stub.uuid])
        return self.in_epic_link | {key for key, name in self.types.items() if name in story_types}

    def _values(self, row: _Row) -> Values:
        tags = row.names("labels")
        if folded(row.text("type")) not in issue_columns.PLAIN_TYPES:
            tags.append(row.text("type").lower())
        status = self._status(row, tags)
        completed = row.time("completed") or row.time("cancelled")
        return {
            "title": row.text("title"),
            "description": row.text("description"),
            "criteria": listed_lines(row.text("criteria")),
            "status": status,
            "priority": self._priority(row),
            "tags": tags,
            "parent": row.text("parent") or row.text("epic") or None,
            "depends_on": row.names("blocked by"),
            "assignee": row.text("assignee") or None,
            "created": row.time("created"),
            "updated": row.time("updated"),
            "completed": completed if status in CLOSED else None,
        }

    def _status(self, row: _Row, tags: list[str]) -> Status:
        """A status that a team has named is told by the row's other facts, and becomes a tag."""
        name = row.text("status")
        own, of_category = _status_named(name), _status_named(row.text("category"))
        status = own or of_category or _status_by_dates(row)
        if status == "done" and _status_named(row.text("resolution")) == "cancelled":
            status = "cancelled"
        if name and not own:
            tags.append(name)
            self.remarks[f'the status "{one_line(name, 40)}" is {status} here, and a tag'] += 1
        if row.has_happened("archived") and status not in CLOSED:
            self.remarks["archived unfinished, and so cancelled"] += 1
            return "cancelled"
        return status

    def _priority(self, row: _Row) -> int:
        name = folded(row.text("priority"))
        if name not in (*PRIORITIES, "", "no priority"):
            row.keep("priority")
            self.remarks[f'"{one_line(name, 40)}" is no known priority'] += 1
        return PRIORITIES.get(name, DEFAULT_PRIORITY)


def _format_of(names: list[str], columns: dict[str, str]) -> str:
    if columns.get("key", "id") not in issue_columns.GENERAL_KEYS:
        return "Jira"
    return "Linear" if columns.get("key") == "id" and issue_columns.TEAM_COLUMN in names else "CSV"


def _key_of(name: str, named: dict[str, Stub]) -> str:
    """A name that no row has is passed on: it is a task of an earlier import, or is reported as missing."""
    stub = named.get(folded(name))
    return stub.uuid if stub else name


def _status_named(name: str) -> Status | None:
    name = _SYMBOLS_AROUND.sub("", name)
    if not name:
        return None
    return status_named(name) or issue_columns.STATUSES.get(folded(name).replace("\u2019", "'"))


def _status_by_dates(row: _Row) -> Status:
    if row.has_happened("cancelled"):
        return "cancelled"
    if row.has_happened("completed") or _status_named(row.text("resolution")) in CLOSED:
        return "done"
    return "in-progress" if row.has_happened("started") else "pending"


def _comment(text: str) -> Values:
    found = _JIRA_COMMENT.fullmatch(text)
    if not found:
        return {"text": text}
    return {"text": found["text"], "author": found["author"], "created": _time(found["time"])}


def _time(text: str) -> str | None:
    if not text:
        return None
    with suppress(ValueError):
        return utc(text)
    for form in _TIME_FORMS:
        with suppress(ValueError):
            return utc(datetime.strptime(text.partition(" (")[0], form).isoformat())
    return None
