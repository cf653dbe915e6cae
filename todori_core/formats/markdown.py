"""Markdown checklists, spec-kit's tasks.md among them.

markdown-it finds headings, code and comments. Nesting goes by indentation alone, since people indent
lists in ways that CommonMark would flatten or take for code.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TextIO

from markdown_it.common.utils import unescapeAll

from todori_core.board.task import Status
from todori_core.formats import spec_kit
from todori_core.formats.items import MAX_TASKS, BadFile, Document, Values, number_subtasks
from todori_core.formats.markdown_blocks import BULLET, MAX_DEPTH, Line, marked, too_deep
from todori_core.formats.markdown_export import HEADER
from todori_core.text import counted, one_line
from todori_core.workspace import files

MAX_LINES = 1_000_000

_BOX = re.compile(r"\[\s*([xX✓✔/~>!?-]?)\s*\](?![(\[:])\s*")
_ANY_BOX = re.compile(rf"^[ \t>]*{BULLET.pattern}\[.?\]", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n\w[\w-]*:.*?\n---\n", re.DOTALL)
_STATUSES: dict[str, Status] = {"-": "cancelled", "/": "in-progress", "~": "in-progress", ">": "deferred"}
_STATUSES |= dict.fromkeys("xX✓✔", "done")


@dataclass(slots=True)
class _Box:
    line: int
    indent: int
    mark: str
    title: str
    headings: list[tuple[int, str]]
    groups: list[tuple[int, str]]
    parent: "_Box | None"
    body: list[str] = field(default_factory=list)


def read(file: TextIO) -> Document:
    _refuse_if_too_long(file)
    file.seek(0)
    start = file.read(files.PIECE)
    file.seek(0)
    front_matter = found[0].count("\n") if (found := _FRONT_MATTER.match(start)) else 0
    outline = _Outline(marked(_texts(file, front_matter)))
    if not outline.boxes:
        raise BadFile(
            1,
            'there is no checkbox such as "- [ ] Task", nor is this another format that Todori reads',
            "See the formats with: todori import --help. To plan from a spec, use /todoist-ticket.",
        )
    document = Document("Todori's Markdown" if start.startswith(HEADER) else "Markdown")
    top_level = sum(box.parent is None for box in outline.boxes)
    if document.format == "Markdown" and spec_kit.has_ids((box.title for box in outline.boxes), top_level):
        document.format = "spec-kit"
    for box in outline.boxes:
        _add(document, box.line, outline.values(box))
    number_subtasks(document.stubs)
    if document.format == "spec-kit":
        spec_kit.link(document, outline.prose)
    if outline.prose:
        where = f"{counted(len(outline.prose), 'line')} of text outside tasks, from line {min(outline.prose)}"
        document.notes.append(f"Left out {where}.")
    return document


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


def _add(document: Document, line: int, values: Values) -> None:
    number = None
    if document.format == "spec-kit":
        values = spec_kit.without_marks(values)
    elif document.format != "Markdown":
        values["title"] = unescapeAll(values["title"])
        values["description"] = unescapeAll(re.sub(r"(?m)^> ?", "", values["description"]))
        if match := re.match(r"T([1-9][0-9]{0,8}) (.+)", values["title"]):
            number, values["title"] = int(match[1]), match[2]
    document.add(f"#{line}", line, **values).number = number


class _Outline:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.boxes: list[_Box] = []
        self.prose: dict[int, str] = {}  # by line
        self.headings: list[tuple[int, str]] = []  # those in force, with their levels
        self.open: list[_Box] = []
        self.groups: list[tuple[int, str]] = []  # plain bullets that may hold checkboxes, with their indents
        self._scan(lines)

    def values(self, box: _Box) -> Values:
        # The document's title says nothing that tells its tasks apart, unless it is all they have.
        names = box.headings[1:] if self.has_title and len(box.headings) > 1 else box.headings
        return {
            "title": box.title,
            "description": textwrap.dedent("\n".join(box.body)).strip("\n"),
            "status": _STATUSES.get(box.mark, "pending"),
            "tags": [one_line(name.strip("*_: "), 200) for _, name in names + box.groups],
            "parent": box.parent and f"#{box.parent.line}",
        }

    def _scan(self, lines: Iterable[Line]) -> None:
        levels, above = [], ""
        for line in lines:
            text = line.text.lstrip()
            indent = len(line.text) - len(text)
            if line.heading and line.heading[1]:
                levels.append(line.heading[0])
            if not text or line.verbatim_from not in (None, line.number):
                self._text(line.number, line.text)
            elif line.heading and not (self.open and indent > self.open[0].indent):
                self._heading(*line.heading)
            else:
                self._line(line.number, indent, text, wraps=not line.verbatim_from and bool(above))
            above = text
        self._close(0)
        self.has_title = levels[:1] == [1] and levels.count(1) == 1

    def _close(self, indent: int) -> None:
        """Ends all that is indented this far or further."""
        while self.open and self.open[-1].indent >= indent:
            self.open.pop()
        self.groups = [group for group in self.groups if group[0] < indent]

    def _heading(self, level: int, text: str) -> None:
        self._close(0)
        if text:
            self.headings = [heading for heading in self.headings if heading[0] < level] + [(level, text)]

    def _line(self, number: int, indent: int, text: str, wraps: bool) -> None:
        bullet = BULLET.match(text)
        box = _BOX.match(text, bullet.end() if bullet else 0)
        if (
            wraps
            and self.open
            and not (bullet or box or self.open[-1].body)
            and _is_wrapped(text, indent, self.open[-1])
        ):
            self.open[-1].title += f" {text}"
            return
        self._close(indent)
        if box and text[box.end() :]:
            self._box(number, indent, box[1], text[box.end() :])
        elif not re.fullmatch(r"([-*_] *){3,}|<!--.*", text) or self.open:
            self._text(number, " " * indent + text)
            if bullet and not self.open:
                self.groups.append((indent, text[bullet.end() :]))

    def _box(self, number: int, indent: int, mark: str, title: str) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise too_deep(number)
        parent = self.open[-1] if self.open else None
        box = _Box(number, indent, mark, title, self.headings, self.groups[:], parent)
        self.boxes.append(box)
        self.open.append(box)

    def _text(self, number: int, line: str) -> None:
        if self.open:
            self.open[-1].body.append(line)
        elif line:
            self.prose[number] = line


def _is_wrapped(text: str, indent: int, box: _Box) -> bool:
    """Whether a line right under a checkbox goes on with its sentence."""
    return indent >= box.indent and text[0].islower() and not re.match(r"\S+:", text) and len(box.title) < 500
