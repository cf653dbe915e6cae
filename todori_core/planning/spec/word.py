"""A Word document as Markdown, with its tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml import etree  # type: ignore[import-untyped]

from todori_core.errors import TodoriError

MAX_UNPACKED_BYTES = 100_000_000  # with its pictures
MAX_XML_BYTES = 20_000_000
# A text box is stored twice, the second time for older programs.
_SHOWN = "not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])"


def word_as_markdown(path: Path) -> str:
    try:
        _check_size(path)
        return "\n".join(_Document(docx.Document(str(path))).lines())
    except OSError as error:
        raise TodoriError(f"{path} cannot be read: {error.strerror}.", "Check the path.") from None
    except (zipfile.BadZipFile, OpcError, KeyError, ValueError, SyntaxError):
        raise TodoriError(
            f"{path} is not a Word document, or is damaged or has a password.",
            "Open it, save it as .docx with no password, and try again.",
        ) from None


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    xml_bytes = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    if xml_bytes > MAX_XML_BYTES or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise TodoriError(f"{path} is too large when it is unpacked.", "Split it, or save it as plain text.")


class _Document:
    def __init__(self, document: Any) -> None:
        self._body = document.element.body
        self._styles = {style.styleId: style for style in _find(document.styles.element, "w:style")}
        self._parts = {}
        for relation in document.part.rels.values():
            name = relation.reltype.rpartition("/")[2]
            if name in ("numbering", "footnotes", "endnotes", "comments"):
                self._parts[name] = parse_xml(relation.target_part.blob)
        self._counts: dict[str, list[int]] = {}  # the last number at each level of each list

    def lines(self) -> Iterator[str]:
        yield from self._lines_of(self._body)
        for name in ("footnotes", "endnotes", "comments"):
            notes = [text for note in self._parts.get(name, ()) if (text := _text(note))]
            if notes:
                yield from [f"# {name.capitalize()}", *(f"- {note}" for note in notes), ""]

    def _lines_of(self, parent: Any) -> Iterator[str]:
        for element in parent:
            if element.tag == qn("w:tbl"):
                yield from self._table(element)
            elif element.tag != qn("w:p"):
                yield from self._lines_of(element)  # a content control, such as the table of contents
            elif line := self._paragraph(element):
                yield from [line, ""]

    def _table(self, table: Any) -> Iterator[str]:
        rows = []
        for row in _find(table, "w:tr | w:sdt/w:sdtContent/w:tr"):
            rows.append([self._cell(cell) for cell in _find(row, "w:tc | w:sdt/w:sdtContent/w:tc")])
        width = max(map(len, rows), default=0)
        for index, cells in enumerate(rows):
            yield "| " + " | ".join(cells + [""] * (width - len(cells))) + " |"
            if index == 0:
                yield "|" + "---|" * width
        yield ""

    def _cell(self, cell: Any) -> str:
        parts = []
        for paragraph in _find(cell, ".//w:p[not(ancestor::w:txbxContent)]"):
            parts += [self._number(paragraph)[1], _text(paragraph)]
        return " ".join(filter(None, parts))

    def _paragraph(self, paragraph: Any) -> str:
        depth, number = self._number(paragraph)
        text = _text(paragraph, line_break="\n")
        if not text:
            return ""
        if _find(paragraph, ".//w:hyperlink[starts-with(@w:anchor, '_Toc')]") or self._is_contents(paragraph):
            return f"[{' '.join(text.split())}](#contents)"
        outline = int(self._property(paragraph, "w:outlineLvl") or 9)
        if outline < 9:
            return " ".join(["#" * min(outline + 1, 6), *number.split(), *text.split()])
        if depth is not None:
            return "  " * depth + " ".join(["-", *number.split(), *text.split()])
        is_bold = not _find(paragraph, ".//w:r[w:t][not(w:rPr/w:b[not(@w:val = '0' or @w:val = 'false')])]")
        return f"**{text}**" if is_bold else text

    def _is_contents(self, paragraph: Any) -> bool:
        """Word's built-in styles have the same names in every language."""
        style = self._styles.get(_value(paragraph, "w:pPr/w:pStyle"))
        return style is not None and bool(re.fullmatch(r"(?i)toc \d", _value(style, "w:name")))

    def _property(self, paragraph: Any, name: str) -> str:
        """The paragraph's own value, else that of its style or of a style on which that is based."""
        element = paragraph
        for _ in range(10):
            if value := _value(element, f"w:pPr/{name}"):
                return value
            element = self._styles.get(_value(element, "w:pPr/w:pStyle") or _value(element, "w:basedOn"))
            if element is None:
                break
        return ""

    def _number(self, paragraph: Any) -> tuple[int | None, str]:
        """Its depth in a list, and the number that Word shows before it, which the file does not hold."""
        name = self._property(paragraph, "w:numPr/w:numId")
        if not name.isdecimal() or name == "0" or "numbering" not in self._parts:
            return None, ""
        depth = min(abs(int(self._property(paragraph, "w:numPr/w:ilvl") or 0)), 8)
        kind = int(_value(self._parts["numbering"], f"w:num[@w:numId = {name}]/w:abstractNumId") or 0)
        levels = _find(self._parts["numbering"], f"w:abstractNum[@w:abstractNumId = {kind}]/w:lvl")
        if depth >= len(levels):
            return depth, ""
        starts = [int(_value(level, "w:start") or 1) for level in levels]
        counts = self._counts.setdefault(name, [])
        if len(counts) > depth:
            counts[depth:] = [counts[depth] + 1]
        else:
            counts += starts[len(counts) : depth + 1]
        style, shown = _value(levels[depth], "w:numFmt"), _value(levels[depth], "w:lvlText")
        if not style.startswith("decimal"):
            return depth, ""
        for level, count in enumerate(counts, 1):
            shown = shown.replace(f"%{level}", f"{count:02}" if style == "decimalZero" else str(count))
        return depth, f"{shown}." if shown.isdecimal() else shown


def _text(element: Any, line_break: str = " ") -> str:
    """All the words in the element, escaped so that Markdown leaves them as they are."""
    text, is_struck = "", False
    for part in _find(element, f"(.//w:t | .//w:r/w:tab | .//w:br | .//w:noBreakHyphen | .//w:p)[{_SHOWN}]"):
        if part.tag == qn("w:t"):
            struck = bool(_find(part, "../w:rPr/w:strike[not(@w:val = '0' or @w:val = 'false')]"))
            text += " ~~" if struck and not is_struck else ""
            text = f"{text.rstrip()}~~ " if is_struck and not struck else text
            text += re.sub(r"[\\`*<|~]|^#|\b_|_\b", r"\\\g<0>", part.text or "")
            is_struck = struck
        elif part.tag == qn("w:noBreakHyphen"):
            text += "-"
        else:
            text += line_break if part.tag == qn("w:br") else " "
    return text.strip() + ("~~" if is_struck else "")


def _find(element: Any, path: str) -> list[Any]:
    return list(_compiled(path)(element))


@cache
def _compiled(path: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)


def _value(element: Any, path: str) -> str:
    values = _find(element, f"{path}/@w:val")
    return str(values[0]) if values else ""
