"""The checkboxes of a Markdown file, with their nesting, their texts and the headings above them.

markdown-it finds headings, code and comments. Nesting goes by indentation alone, since people indent
lists in ways that CommonMark would flatten or take for code.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from todori_core.formats.items import BadFile
from todori_core.formats.markdown_blocks import BULLET, MAX_DEPTH, Line, too_deep

# A digit or a capital in brackets is a label, such as spec-kit's [P]. Kiro puts a star after an optional box.
BOX = re.compile(r"[\[［]\s*(?P<mark>X|[^\s\dA-Z\]］]?)\ufe0f?\s*[\]］](?![(\[:])(?P<star>\\?\*(?=\s))?\s*")
_BOX_IN_TABLE = re.compile(r"\|(.*\|)?\s*(- )?\[[ xX]\]")
_BOLD_LINE = re.compile(r"\*\*([^*]+)\*\*:?")
_RULE_OR_COMMENT = re.compile(r"([-*_] *){3,}|<!--.*")
_HEADING_INDENT = -7  # plus its level: a heading that is a checkbox holds all that lies under it


@dataclass(slots=True, eq=False)
class Box:
    line: int
    indent: int
    mark: str
    is_optional: bool
    title: str
    headings: list[tuple[int, str]]  # with their levels
    bold_line: str  # the last one above it in its section, which people use as a heading
    groups: list[tuple[int, str]]  # the plain bullets that hold it, with their indents
    parent: "Box | None"
    body: list[str] = field(default_factory=list)
    label: str = ""  # the id or number that the file gives it, once the format is known

    @property
    def key(self) -> str:
        return f"#{self.line}"

    @property
    def section(self) -> tuple[str, ...]:
        """The name of each thing that it lies under, the outermost first."""
        names = [*self.headings, (0, self.bold_line), *self.groups]
        if self.indent < 0:  # it is a heading itself
            names.append((0, self.title))
        return tuple(name for _, name in names if name)


class Outline:
    def __init__(self, lines: Iterable[Line]) -> None:
        self.boxes: list[Box] = []
        self.prose: dict[int, str] = {}  # by line
        self._headings: list[tuple[int, str]] = []  # those in force
        self._levels: list[int] = []  # of all headings
        self._bold_line = ""
        self._open: list[Box] = []
        self._groups: list[tuple[int, str]] = []
        self._scan(lines)
        self.has_title = self._levels[:1] == [1] and self._levels.count(1) == 1

    def _scan(self, lines: Iterable[Line]) -> None:
        above = ""
        for line in lines:
            text = line.text.lstrip()
            indent = len(line.text) - len(text)
            if line.heading and line.heading[1]:
                self._levels.append(line.heading[0])
            if not text or line.verbatim_from not in (None, line.number):
                self._text(line.number, line.text)
            elif line.heading and not any(0 <= box.indent < indent for box in self._open):
                self._heading(line.number, *line.heading)
            else:
                self._line(line.number, indent, text, wraps=not line.verbatim_from and bool(above))
            above = text

    def _close(self, indent: int) -> None:
        """Ends all that is indented this far or further."""
        while self._open and self._open[-1].indent >= indent:
            self._open.pop()
        self._groups = [group for group in self._groups if group[0] < indent]

    def _heading(self, number: int, level: int, text: str) -> None:
        if not text:
            self._close(0)
            return
        self._close(_HEADING_INDENT + level)
        self._bold_line = ""
        self._headings = [heading for heading in self._headings if heading[0] < level]
        if box := _box_in(text):
            self._box(number, _HEADING_INDENT + level, box)
        else:
            self._headings = [*self._headings, (level, text)]

    def _line(self, number: int, indent: int, text: str, *, wraps: bool) -> None:
        bullet, box = BULLET.match(text), _box_in(text)
        if wraps and self._open and not (bullet or box) and _continues_title(text, indent, self._open[-1]):
            self._open[-1].title += f" {text}"
            return
        self._close(indent)
        if box:
            self._box(number, indent, box)
        elif self._open:
            self._text(number, " " * indent + text)
        elif _BOX_IN_TABLE.match(text):
            next_step = 'Write each task as "- [ ] Task", or save the table as CSV with a Title column.'
            raise BadFile(number, "this checkbox is in a table, where it cannot be read", next_step)
        elif not _RULE_OR_COMMENT.fullmatch(text):
            self._text(number, " " * indent + text)
            if bullet:
                self._groups.append((indent, text[bullet.end() :]))
            elif bold := _BOLD_LINE.fullmatch(text):
                self._bold_line = bold[1]

    def _box(self, number: int, indent: int, found: re.Match[str]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise too_deep(number)
        box = Box(
            line=number,
            indent=indent,
            mark=found["mark"],
            is_optional=bool(found["star"]),
            title=found.string[found.end() :],
            headings=self._headings,
            bold_line=self._bold_line,
            groups=self._groups[:],
            parent=self._open[-1] if self._open else None,
        )
        self.boxes.append(box)
        self._open.append(box)

    def _text(self, number: int, line: str) -> None:
        if self._open:
            self._open[-1].body.append(line)
        elif line:
            self.prose[number] = line


def _box_in(text: str) -> re.Match[str] | None:
    """The checkbox at the start of the text, if a title follows it."""
    bullet = BULLET.match(text)
    box = BOX.match(text, bullet.end() if bullet else 0)
    if not box or box.end() == len(text):
        return None
    is_footnote = not bullet and box["mark"].isalpha() and box["mark"] not in "xX"
    return None if is_footnote else box


def _continues_title(text: str, indent: int, box: Box) -> bool:
    """Whether a line right under a checkbox goes on with its sentence."""
    if box.body or not 0 <= box.indent <= indent or len(box.title) >= 500:
        return False
    return text[0].islower() and not re.match(r"\S+:", text)
