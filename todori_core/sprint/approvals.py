"""The user's yes to a unit's new dependencies, to its refused commands, or to its fix as unproved."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.sprint import shelf
from todori_core.sprint.state import Unit

_DEPENDENCIES, _COMMANDS, _UNPROVED = "approval", "approved-commands", "accepted-unproved"  # kinds of record


class Request(NamedTuple):
    dependencies: list[str]
    commands: list[str]
    unproved: bool = False  # the fix of a bug that could not be reproduced

    def __bool__(self) -> bool:
        return bool(self.dependencies or self.commands or self.unproved)


def unapproved_dependencies(board: Board, unit: Unit, added: list[str]) -> list[str]:
    allowed = unit.rules.allowed_dependencies
    if allowed is True:
        return []
    patterns = [pattern.lower() for pattern in allowed or []]
    wanted = [name for name in added if name not in given(board, unit.task).dependencies]
    return [name for name in wanted if not any(fnmatchcase(name.lower(), pattern) for pattern in patterns)]


def asked(board: Board, task: int) -> Request:
    """What the parked unit wants, and has not been given."""
    shelved, already = shelf.look(board, task), given(board, task)
    if not shelved or shelved.parking.kind not in ("approval", "question", "unproved", "failed"):
        return Request([], [])
    dependencies = shelved.parking.needs if shelved.parking.kind == "approval" else []
    return Request(
        [name for name in dependencies if name not in already.dependencies],
        [command for command in shelved.account.refused_commands if command not in already.commands],
        shelved.parking.kind == "unproved" and not already.unproved,
    )


def given(board: Board, task: int) -> Request:
    dependencies, commands = (
        records.load(board, kind, str(task)) or [] for kind in (_DEPENDENCIES, _COMMANDS)
    )
    return Request(dependencies, commands, bool(records.load(board, _UNPROVED, str(task))))


def give(board: Board, task: int, request: Request) -> None:
    already = given(board, task)
    records.save(board, _DEPENDENCIES, str(task), already.dependencies + request.dependencies)
    records.save(board, _COMMANDS, str(task), already.commands + request.commands)
    records.save(board, _UNPROVED, str(task), already.unproved or request.unproved)


def forget(board: Board, task: int) -> None:
    """The commands stay, since the user may yet want them in the settings."""
    records.remove(board, _DEPENDENCIES, str(task))
    records.remove(board, _UNPROVED, str(task))
