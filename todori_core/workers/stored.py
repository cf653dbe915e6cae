"""State that is kept on the board, once for each checkout."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import ClassVar, Self

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.workspace.project import Project


@dataclass
class Stored:
    """A subclass names its kind, and has only JSON's own types in its fields."""

    kind: ClassVar[str]

    @classmethod
    def load(cls, project: Project, board: Board) -> Self | None:
        data = records.load(board, cls.kind, project.checkout)
        return None if data is None else cls(**data)

    @classmethod
    @contextmanager
    def changing(cls, project: Project, board: Board) -> Iterator[Self]:
        """Load it, or a fresh one, and save it in the same transaction."""
        with board.transaction():
            stored = cls.load(project, board) or cls()
            yield stored
            stored.save(project, board)

    @classmethod
    def everywhere(cls, board: Board) -> dict[str, Self]:
        return {checkout: cls(**data) for checkout, data in records.load_all(board, cls.kind).items()}

    @classmethod
    def remove(cls, project: Project, board: Board) -> None:
        records.remove(board, cls.kind, project.checkout)

    def save(self, project: Project, board: Board) -> None:
        records.save(board, self.kind, project.checkout, asdict(self))
