"""What the server keeps between calls: the project and its open board, for as long as they stay the same."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from todori_core.board import damage
from todori_core.board.store import Board
from todori_core.memory import branch_watch
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.settings import settings_paths


class Session:
    def __init__(self) -> None:
        self.meta: dict[str, Any] = {}  # the `_meta` of the call in progress
        self.memory: dict[str, Any] = {}  # for a tool to keep things in, under its own name
        self._folder = os.getcwd()
        self._board: Board | None = None
        self._project: Project | None = None
        self._watched: list[str] = []
        self._seen: list[object] = []

    @property
    def project(self) -> Project:
        if self._project is None or self._board is None or self._look() != self._seen:
            self.close()
            self._project = project = find_project(self._folder)
            files = [project.board_path, project.root / ".git" / "HEAD", *settings_paths(project.root)]
            self._watched = [*map(str, files)]
            self._seen = self._look()
        return self._project

    def owner(self, given: str | None = None) -> str:
        return current_owner(self._project or self.project, given)

    @contextmanager
    def board(self, *, create: bool = False) -> Iterator[Board]:
        project = self.project
        try:
            if self._board is None:
                self._board = project.open_board(create=create)
            else:
                self._board.prepare(project.roles)
            branch_watch.catch_up(project, self._board)
            self._board.actor = "agent"
            yield self._board
            self._board.back_up()
        except sqlite3.DatabaseError as error:
            self.close()
            raise damage.explain(project.board_path, error) from error
        finally:
            if self._board and (self._board.path is None or self._board.awaits_seed):
                self.close()

    def close(self) -> None:
        if self._board:
            self._board.db.close()
        self._board = None

    def _look(self) -> list[object]:
        return [_state(path) for path in self._watched]


def _state(path: str) -> tuple[int, int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns
