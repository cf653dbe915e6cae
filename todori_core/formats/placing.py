"""Matching a file's columns to the board's."""

from collections.abc import Callable
from functools import cache

from todori_core.board import columns, records, transfer
from todori_core.board.store import Board
from todori_core.formats.items import Document, Values, digest
from todori_core.text import folded, one_line


def settle_columns(board: Board, document: Document) -> Callable[[Values], None]:
    """Create the file's columns. Returns what gives a top-level task the board's name for its own."""
    existing = {folded(name): name for name in columns.names(board)}
    # A role's column may have another name here, since settings choose the names.
    renamed = {
        folded(name): board.roles[role] for role, name in document.roles.items() if role in board.roles
    }

    @cache
    def column(name: str) -> str:
        wanted = folded(name)
        return (
            existing.get(wanted) or renamed.get(wanted) or columns.resolve(board, one_line(name), create=True)
        )

    if is_new_order(board, document.columns):
        ordered = [column(name) for name in document.columns if name.strip()]
        if document.is_ours:
            transfer.order_columns(board, ordered)

    def place(values: Values) -> None:
        is_named = (values["column"] or "").strip() and not (document.is_ours and values["parent"])
        named = column(values["column"]) if is_named else None
        if named == board.roles["done"] and not document.is_ours:
            values["status"] = "done"
        if values["parent"] is not None:
            values["column"] = None
        else:
            values["column"] = named or board.roles["done" if values["status"] == "done" else "backlog"]

    return place


def is_new_order(board: Board, names: list[str]) -> bool:
    """Whether no file had these columns before. From now on, one had."""
    key = digest(repr(names))
    if not names or records.load(board, "column-orders", key):
        return False
    records.save(board, "column-orders", key, True)
    return True
