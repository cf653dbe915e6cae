"""Markdown checklists, among them the tasks.md of spec-kit, Kiro and OpenSpec."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from markdown_it.common.utils import unescapeAll

from todori_core.board.task import Status
from todori_core.formats import markdown_phases, numbered_lists, spec_kit
from todori_core.formats.items import MAX_TASKS, OPEN, BadFile, Document, Values, number_subtasks
from todori_core.formats.markdown_blocks import BULLET, marked
from todori_core.formats.markdown_export import HEADER
from todori_core.formats.markdown_outline import Box, Outline
from todori_core.text import counted, one_line
from todori_core.workspace import files

MAX_LINES = 1_000_000

_ANY_BOX = re.compile(rf"^[ \t>]*{BULLET.pattern}\[.?\]", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n\w[\w-]*:.*?\n---\n", re.DOTALL)
_STATUSES: dict[str, Status] = {"-": "cancelled", "/": "in-progress", "~": "in-progress", ">": "deferred"}
_STATUSES |= dict.fromkeys(["", "!", "?"], "pending")
_STATUSES |= dict.fromkeys("xX✓✔✅☑√\uff58\u0445\u0425", "done")  # the last are a wide and a Cyrillic x
_STATUSES_OF_KIRO: dict[str, Status] = _STATUSES | {"-": "in-progress", "~": "pending"}  # ~ is queued
_OUR_OWN = "Todori's Markdown"


def read(file: TextIO) -> Document:
    _refuse_if_too_long(file)
    file.seek(0)
    start = file.read(files.PIECE)
    file.seek(0)
    front_matter = found[0].count("\n") if (found := _FRONT_MATTER.match(start)) else 0
    outline = Outline(marked(_texts(file, front_matter)))
    if not any(box.mark in _STATUSES for box in outline.boxes):
        raise BadFile(
            1,
            'there is no checkbox such as "- [ ] Task", nor is this another format that Todori reads',
            "See the formats with: todori import --help. To plan from a spec, use /todoist-ticket.",
        )
    document = Document(_OUR_OWN if start.startswith(HEADER) else _format_of(outline, file))
    if document.format in ("Kiro", "OpenSpec"):
        numbered_lists.take_numbers(outline.boxes)
    for box in outline.boxes:
        _add(document, box, has_title=outline.has_title)
    number_subtasks(document.stubs)
    if document.format == "spec-kit":
        spec_kit.link(document, outline.prose)
    _find_phases(document, outline)
    if outline.prose:
        where = f"{counted(len(outline.prose), 'line')} of text outside tasks, from line {min(outline.prose)}"
        document.notes.append(f"Left out {where}.")
    return document


def _format_of(outline: Outline, file: TextIO) -> str:
    top_level = sum(box.parent is None for box in outline.boxes)
    if spec_kit.has_ids((box.title for box in outline.boxes), top_level):
        return "spec-kit"
    path = Path(getattr(file, "name", "")).absolute()
    return numbered_lists.format_of(outline.boxes, path) or "Markdown"


def _find_phases(document: Document, outline: Outline) -> None:
    top_level = [box for box in outline.boxes if box.parent is None]
    if document.format == "Markdown":
        found = list(markdown_phases.of_checklist(top_level))
    else:
        found = [] if document.format == _OUR_OWN else [markdown_phases.of_plan(top_level)]
    stubs = {stub.uuid: stub for stub in document.stubs}
    for series in found:
        document.phases.append([[stubs[box.key] for box in phase] for phase in series])


def _refuse_if_too_long(file: TextIO) -> None:
    lines = boxes = 0
    for piece in files.pieces(file):
        lines, boxes = lines + piece.count("\n"), boxes + len(_ANY_BOX.findall(piece))
        if lines > MAX_LINES or boxes > MAX_TASKS:
            problem = f"there are more than {MAX_LINES:,} lines or {MAX_TASKS:,} tasks"
            raise BadFile(1, problem, "Split the file.")


def _texts(file: TextIO, skipped: int) -> Iterator[str]:
    yield from ("" for _ in islice(file, skipped))
    yield from map(_unindented, file)


def _unindented(line: str) -> str:
    """With plain spaces for its indentation, and outside any block quote."""
    text = line.lstrip("> " if line.startswith(">") else "").lstrip()
    if text.startswith("#"):
        text = text.replace("\xa0", " ")  # a Mac types one when Option is still down after the #
    lead = re.sub(r"^(> ?)+", "", line[: len(line) - len(text)])
    return " " * len(lead.expandtabs(4)) + text.rstrip() if text else ""


def _add(document: Document, box: Box, *, has_title: bool) -> None:
    # The document's title says nothing that tells its tasks apart, unless it is all they have.
    headings = box.headings[1:] if has_title and len(box.headings) > 1 else box.headings
    tags = [one_line(name.strip("*_: "), 200) for _, name in headings + box.groups]
    values: Values = {
        "title": box.title,
        "description": textwrap.dedent("\n".join(box.body)).strip("\n"),
        "status": _status(document, box),
        "tags": [*tags, "optional"] if box.is_optional else tags,
        "parent": box.parent and box.parent.key,
        "details": {"source_id": box.label} if box.label else {},
    }
    number = None
    if document.format == "spec-kit":
        values = spec_kit.without_marks(values)
        box.label = values["details"].get("source_id", "")
    elif document.format == _OUR_OWN:
        values["title"] = unescapeAll(values["title"])
        values["description"] = unescapeAll(re.sub(r"(?m)^> ?", "", values["description"]))
        if match := re.match(r"T([1-9][0-9]{0,8}) (.+)", values["title"]):
            number, values["title"] = int(match[1]), match[2]
    document.add(box.key, box.line, **values).number = number


def _status(document: Document, box: Box) -> Status:
    statuses = _STATUSES_OF_KIRO if document.format == "Kiro" else _STATUSES
    if box.mark not in statuses:
        document.notes.append(
            f"Line {box.line}: [{one_line(box.mark)}] is no known mark, so the task is pending."
        )
    status = statuses.get(box.mark, "pending")
    if box.is_optional and status in OPEN and box.parent and statuses.get(box.parent.mark) == "done":
        document.notes.append(f"Line {box.line}: this optional subtask of a finished task is deferred.")
        return "deferred"
    return status
