"""The header and rows of a CSV file, as tools write it and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee
from typing import NamedTuple, TextIO

from todori_core.board.fields import MAX_TEXT
from todori_core.formats.items import BadFile
from todori_core.text import folded

SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines, since a title may stand above it


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [column_name(cell) for cell in self.cells]


def column_name(cell: str) -> str:
    """The form in which columns' names are compared."""
    return folded(cell.replace('"', " ").replace("_", " ")).removesuffix(":")


def find_header(lines: Iterable[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first line whose names pass, split at the separator that makes the most of it."""
    csv.field_size_limit(MAX_TEXT)
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        text = line[:MAX_TEXT].rstrip("\r\n")
        headers = [Header(number, mark, next(csv.reader([text], delimiter=mark), [])) for mark in SEPARATORS]
        if passing := [header for header in headers if is_header(header.names)]:
            return max(passing, key=lambda header: len(header.cells))
    return None


def count_rows(file: TextIO, header: Header, is_task: Callable[[list[str]], bool] = any) -> int:
    """Quick, since it checks nothing. `rows` reports what is not CSV."""
    try:
        return sum(map(is_task, csv.reader(_lines_below(file, header), delimiter=header.separator)))
    except csv.Error:
        return 0


def rows(file: TextIO, header: Header, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row below the header that is not empty, with the line on which it starts."""
    names, separator = header.names, header.separator
    is_spaced = any(cell.startswith(" ") for cell in header.cells[1:2])
    texts, parsed = tee(_lines_below(file, header))
    reader = csv.reader(parsed, delimiter=separator, strict=True, skipinitialspace=True)
    line = header.line + 1
    try:
        for cells in reader:
            text = "".join(islice(texts, header.line + reader.line_num + 1 - line))
            if any(cell.strip() for cell in cells[len(names) :]):
                next_step = f'Quote text that holds a "{separator}".'
                raise BadFile(line, "this row has more cells than the header", next_step)
            if len(cells) > len(names) and not is_spaced and (mended := _rejoined(text, header)):
                notes.append(f'Line {line}: an unquoted "{separator} " was taken as part of the text.')
                cells = mended
            cells = [cell.strip() for cell in cells[: len(names)]]
            if any(cells) and not _is_fence(text) and not _repeats_header(cells, names):
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(line, f"this row is not CSV ({error})", "Check its quotation marks.") from None


def _lines_below(file: TextIO, header: Header) -> Iterator[str]:
    file.seek(0)
    return islice(file, header.line, None)


def _is_fence(row: str) -> bool:
    """As around a table that was copied from a chat."""
    return row.strip() == "```"


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return len(cells) == len(names) and all(
        column_name(cell) == name for cell, name in zip(cells, names, strict=True)
    )


def _rejoined(row: str, header: Header) -> list[str] | None:
    """In `task,Read, then sign,,` an empty cell to spare hides that a text was split and the rest shifted."""
    cells = next(csv.reader(io.StringIO(row), delimiter=header.separator))
    later = [cell for cell in cells[1:] if cell]
    if all(cell.startswith(" ") for cell in later) and (len(later) > 1 or header.names[0] == "type"):
        return None  # a space follows every separator
    spare, mended = len(cells) - len(header.cells), cells[:1]
    for cell in cells[1:]:
        if spare > 0 and re.match(r' +[^\s"]', cell) and header.separator + cell in row:
            mended[-1] += header.separator + cell
            spare -= 1
        else:
            mended.append(cell)
    return mended if mended != cells else None
