"""The user's yes to a unit's new dependencies."""

from fnmatch import fnmatchcase

from todori_core.board import queries, records
from todori_core.board.store import Board
from todori_core.sprint import shelf
from todori_core.sprint.state import Unit
from todori_core.todoist import trust


def unapproved(board: Board, unit: Unit, added: list[str]) -> list[str]:
    if unit.allowed_dependencies is True:
        return []
    patterns = [pattern.lower() for pattern in unit.allowed_dependencies or []]
    wanted = [name for name in added if name not in _given(board, unit.task)]
    return [name for name in wanted if not any(fnmatchcase(name.lower(), pattern) for pattern in patterns)]


def asked(board: Board, task: int) -> list[str]:
    shelved = shelf.look(board, task)
    return [name for name in shelved.new_dependencies if name not in _given(board, task)] if shelved else []


def waiting(board: Board) -> list[int]:
    """The sprint's units for which `todori approve` has something to allow."""
    units = queries.units_in(board, board.roles["sprint"])
    return [task.number for task in units if asked(board, task.number) or trust.awaits_approval(board, task)]


def give(board: Board, task: int) -> None:
    records.save(board, "approval", str(task), _given(board, task) + asked(board, task))


def forget(board: Board, task: int) -> None:
    records.remove(board, "approval", str(task))


def _given(board: Board, task: int) -> list[str]:
    return records.load(board, "approval", str(task)) or []
