"""State that is kept on the board, once for each checkout or for each of its lanes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Self

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.versioned import Versioned
from todori_core.workspace.project import Project


@dataclass
class Stored(Versioned):
    """A subclass names its kind."""

    kind: ClassVar[str]
    per_lane: ClassVar[bool] = False  # else all jobs of a parallel run share one

    @classmethod
    def load(cls, project: Project, board: Board) -> Self | None:
        document = records.load(board, cls.kind, cls._key(project))
        return None if document is None else cls.from_document(document)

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
        return {key: cls.from_document(document) for key, document in records.each(board, cls.kind)}

    @classmethod
    def remove(cls, project: Project, board: Board) -> None:
        records.remove(board, cls.kind, cls._key(project))

    def save(self, project: Project, board: Board) -> None:
        records.save(board, self.kind, self._key(project), self.to_document())

    @classmethod
    def _key(cls, project: Project) -> str:
        return project.lane_key if cls.per_lane else project.checkout
