"""Finding and making columns."""

from todori_core.board.roles import add_column, column_names
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.text import folded, one_line


def names(board: Board) -> list[str]:
    return column_names(board.db)


def resolve(board: Board, name: str, *, create: bool = False) -> str:
    """The column of that name in any letter case, else the one with that role."""
    wanted, existing = folded(name), names(board)
    if name in existing:
        return name
    for column in existing:
        if folded(column) == wanted:
            return column
    if wanted in board.roles:
        return board.roles[wanted]
    if not wanted:
        raise TodoriError("A column needs a name.", f"The board has: {', '.join(existing)}.")
    if not create:
        raise TodoriError(
            f'There is no column "{one_line(name)}". The board has: {", ".join(existing)}.',
            "Name one of these, or make it with: todori move ID COLUMN --create",
        )
    with board.transaction():
        add_column(board.db, one_line(name))
    return one_line(name)
