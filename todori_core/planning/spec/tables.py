"""Tables, in a document or as a spreadsheet: a header with one block for each row."""

import csv
import io
import re
from itertools import takewhile
from typing import NamedTuple

from todori_core.planning.spec.blocks import Block
from todori_core.planning.spec.labels import is_code, is_number
from todori_core.text import folded

# Of these names, the first that a table has is its status column.
_STATUS_COLUMNS = (
    "status", "statut", "état", "estado", "situação", "stato", "durum", "статус", "ステータス", "状態",
    "状态", "狀態", "상태", "state", "progress", "done",
)  # fmt: skip
_LONGEST_COLUMN_NAME = 60  # bytes
_HTTP_CODE = re.compile(r"[2-5]\d\d\b")
_MOST_TITLE_ROWS = 10
_MOST_COLUMNS = 100


class Row(NamedTuple):
    cells: list[str]
    line: int
    end_line: int

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_spreadsheet(text: str) -> list[Block]:
    """Raises csv.Error. What stands above the header, such as a title, is kept too."""
    # The empty line at the end is a row of its own, unless a quotation is still open.
    reader = csv.reader(io.StringIO(f"{text}\n\n"), delimiter=_delimiter(text), skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        row = Row([" ".join(cell.split()) for cell in cells], line, reader.line_num)
        if row.filled and not row.filled[0].startswith("```"):
            rows.append(row)
        line = reader.line_num + 1
    if cells:
        raise csv.Error(f"a quotation mark in the row at line {row.line} is never closed")
    header = _header_index(rows)
    if header is None:
        return table_blocks(None, rows)
    return table_blocks(None, rows[:header]) + table_blocks(rows[header], rows[header + 1 :])


def _header_index(rows: list[Row]) -> int | None:
    """The first row that is about as full as those below it, unless an id comes before."""
    top = list(takewhile(lambda row: not _has_id(row), rows[:_MOST_TITLE_ROWS]))
    widest = max((len(row.filled) for row in top), default=0)
    wide = [index for index, row in enumerate(top) if len(row.filled) > max(1, widest / 2)]
    with_status = [index for index in wide if _status_column(top[index], []) is not None]
    return next(iter(with_status + wide), None)


def table_blocks(header: Row | None, rows: list[Row]) -> list[Block]:
    if header and _is_data(header, rows):
        rows = [header, *rows]
        header = None
    rows = [row for row in rows if row.filled]
    status_column = _status_column(header, rows) if header else None
    blocks = [_row_block(row, status_column) for row in rows]
    if header is None:
        return blocks
    return [Block("header", " | ".join(header.filled), header.line, header.end_line, children=blocks)]


def _delimiter(text: str) -> str:
    """The one that gives the most rows of one width. A comma is the likeliest to be mere text."""

    def regular_rows(delimiter: str) -> int:
        widths = [len(cells) for cells in csv.reader(io.StringIO(text[:20_000]), delimiter=delimiter)]
        return max((widths.count(width) for width in set(widths) if width > 1), default=0)

    return max("\t;,", key=regular_rows)


def _has_id(row: Row) -> bool:
    return is_number(row.filled[0]) or is_code(row.filled[0])


def _status_column(header: Row, rows: list[Row]) -> int | None:
    """Only its name tells it from a priority or a role, which are part of the requirement."""
    names = [folded(cell) for cell in header.cells]
    for name in _STATUS_COLUMNS:
        if name in names:
            column = names.index(name)
            values = [row.cell(column) for row in rows if row.cell(column)]
            are_http_codes = bool(values) and all(_HTTP_CODE.match(value) for value in values)
            return None if are_http_codes else column
    return None


def _row_block(row: Row, status_column: int | None) -> Block:
    cells = [cell for column, cell in enumerate(row.cells) if cell and column != status_column]
    if status_column is None or not cells:
        return Block("row", _row_text(row.filled), row.line, row.end_line)
    return Block("row", _row_text(cells), row.line, row.end_line, status=row.cell(status_column))


def _row_text(cells: list[str]) -> str:
    """The row as a list item would read, with its id or number first."""
    for index, cell in enumerate(cells):
        if is_code(cell) and (len(cell) > 2 or index == 0):  # further right, P1 is a rank
            return " ".join([f"[{cell}]", *cells[:index], *cells[index + 1 :]])
    if cells[0].isdecimal():
        return " ".join([f"{cells[0]}.", *cells[1:]])
    return " ".join(cells)


def _is_data(first: Row, rows: list[Row]) -> bool:
    """Whether a table's first row is no header. No format says so, and a header needs no story."""
    if not first.filled or is_code(first.filled[0]):
        return True
    for column, cell in enumerate(first.cells[:_MOST_COLUMNS]):
        if len(cell.encode()) > _LONGEST_COLUMN_NAME or (cell.count(" ") > 2 and cell.endswith(".")):
            return True
        # A value comes again below, and a name only where the whole header does.
        if cell and any(row.cell(column) == cell and row.cells != first.cells for row in rows):
            return True
    return False
