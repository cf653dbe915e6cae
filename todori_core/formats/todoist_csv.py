"""Todoist's CSV templates and exports."""

import json
import re
from contextlib import suppress
from typing import TextIO

from todori_core.board.task import DEFAULT_PRIORITY
from todori_core.formats import csv_rows
from todori_core.formats.items import BadFile, Document, Values, number_subtasks, refuse_too_many, utc
from todori_core.formats.recognising import is_todoist_header
from todori_core.text import counted, folded, one_line, printable
from todori_core.todoist.card import PRIORITIES

_PRIORITIES = {"": DEFAULT_PRIORITY} | {str(5 - flag): to for flag, to in PRIORITIES.items()}  # here, 1 is p1
_MAPPED = ("type", "content", "description", "priority", "indent", "responsible", "")
# These say nothing without a date, or nothing of the task.
_INCIDENTAL = ("author", "date_lang", "due_date_lang", "deadline_lang", "timezone", "is_collapsed")
_LABEL = re.compile(r"(?:^|(?<=\s))@([^\s@]*[^\s@.,;:!?)])(?=\s|$)")
_ATTACHMENT = re.compile(r"\[\[file (\{.*\})\]\]\s*$")

Row = dict[str, str]


def read(file: TextIO) -> Document:
    reader = _Reader()
    header = csv_rows.find_header(file, is_todoist_header)
    if header is None:
        raise BadFile(1, "there is no header with TYPE and CONTENT", "Name a CSV file in Todoist's format.")
    refuse_too_many(csv_rows.count_rows(file, header, lambda cells: "task" in cells))
    names = [name.replace(" ", "_") for name in header.names]
    for line, cells in csv_rows.rows(file, header, reader.document.notes):
        reader.take(line, dict(zip(names, cells, strict=False)))
    reader.finish_task()
    document = reader.document
    number_subtasks(document.stubs)
    if reader.dated:
        tasks = counted(reader.dated, "task")
        document.notes.append(f"Dates and other columns with no field here are in the details of {tasks}.")
    return document


class _Reader:
    def __init__(self) -> None:
        self.document = Document("Todoist")
        self.section: str | None = None
        self.above: list[tuple[int, str]] = []  # the last task and its ancestors, with their indents
        self.task: Values = {}  # the last one, which notes may still follow
        self.dated = 0

    def finish_task(self) -> None:
        if self.task:
            self.document.add(**self.task)
            self.dated += bool(self.task["details"])
        self.task = {}

    def take(self, line: int, row: Row) -> None:
        kind, content = folded(row.get("type", "")), row.get("content", "")
        if kind == "task":
            self.finish_task()
            self._task(line, row)
        elif kind == "section":
            self.section, self.above = content, []
            self.document.columns.append(content)
            if row.get("description"):
                self.document.notes.append(f"Line {line}: the section's description was left out.")
        elif kind == "note" and self.above:
            note = {"text": _ATTACHMENT.sub(_attachment, content).strip(), "author": _person(row, "author")}
            with suppress(ValueError):
                note["created"] = utc(row.get("date", ""))
            self.task["comments"].append(note)
        elif kind in ("note", "project_note", "meta"):
            content = f"{content} {row.get('description', '')}"
            self.document.notes.append(
                f'Line {line} belongs to no task, and was left out: "{one_line(content, 60)}"'
            )
        elif kind or content:
            raise BadFile(line, f'TYPE should be task, section, note or meta, not "{one_line(kind, 40)}"')

    def _task(self, line: int, row: Row) -> None:
        priority, indent = _number(row, "priority").removeprefix("p"), _number(row, "indent") or "1"
        if priority not in _PRIORITIES:
            raise BadFile(line, f'PRIORITY should be 1 to 4, not "{one_line(priority, 40)}"')
        if not re.fullmatch("[0-9]{1,4}", indent):
            raise BadFile(line, f'INDENT should be 1 or more, not "{one_line(indent, 40)}"')
        while self.above and self.above[-1][0] >= int(indent):
            self.above.pop()
        if int(indent) > 1 and not self.above:
            self.document.notes.append(f"Line {line} is indented under no task, so it is at the top level.")
        content = row.get("content", "")
        self.task = {
            "key": f"#{line}",
            "line": line,
            "comments": [],
            "title": _LABEL.sub("", content).strip() or content,
            "description": row.get("description", ""),
            "priority": _PRIORITIES[priority],
            "tags": _LABEL.findall(content),
            "column": self.section,
            "parent": self.above[-1][1] if self.above else None,
            "assignee": _person(row, "responsible"),
            "details": _details(row),
        }
        self.above.append((max(int(indent), 1), self.task["key"]))


def _number(row: Row, name: str) -> str:
    return re.sub(r"[.,]0+$", "", folded(row.get(name, "")))  # spreadsheets may add decimals


def _person(row: Row, name: str) -> str | None:
    return re.sub(r"\(\d+\)$", "", row.get(name, "")).strip() or None


def _details(row: Row) -> Values:
    others = {name: cell for name, cell in row.items() if cell and cell != "None" and name not in _MAPPED}
    if not others.keys() - _INCIDENTAL:
        return {}
    return {"todoist": {name: cell for name, cell in others.items() if name != "author"}}


def _attachment(match: re.Match[str]) -> str:
    with suppress(ValueError, KeyError, RecursionError):
        file = json.loads(match[1])
        return printable(f"\n\nAttachment: {file['file_name']} {file['file_url']}")
    return match[0]
