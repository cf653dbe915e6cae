"""What the server keeps between calls: the project and its open board, for as long as they stay the same."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from todori_core.board import damage
from todori_core.board.store import Board
from todori_core.formats import freshness
from todori_core.memory import branch_watch
from todori_core.memory.working_list.callers import Caller, take_note
from todori_core.workspace.files import file_stamp
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.safekeeping import finding, keeping
from todori_core.workspace.settings import settings_paths

LOOK_SECONDS = 2  # between looks at the plans and settings, in calls that change nothing


class Session:
    def __init__(self) -> None:
        self.caller = Caller()  # of the call in progress
        self.memory: dict[str, Any] = {}  # for a tool to keep things in, under its own name
        self._started_in = self._folder = os.getcwd()
        self._board: Board | None = None
        self._project: Project | None = None
        self._watched: list[str] = []
        self._seen: list[str] = []
        self._changed = False  # the board, in the call in progress
        self._next_look = 0.0
        self._is_first_call = True
        self._seed_path = self._seed_stamp = ""

    def begin_call(self, call_id: object) -> None:
        """Follow the caller into a worktree or another folder, but not out of the repository."""
        self.caller = take_note(str(call_id)) if call_id else Caller()
        folder = self.caller.folder or self._started_in
        if folder == self._folder:
            return
        if find_project(folder).repository != find_project(self._started_in).repository:
            folder = self._started_in
        self._folder, self._project = folder, None

    @property
    def project(self) -> Project:
        if self._project is None or self._board is None or self._look() != self._seen:
            self.close()
            self._project = project = find_project(self._folder)
            files = [project.board_path, project.top / ".git" / "HEAD", *settings_paths(project.root)]
            files.append(Path(self._folder, ".todori"))  # which would make it a project of its own
            self._watched = [*map(str, files)]
            self._seen = self._look()
            self._seed_path = str(project.seed_path)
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
            rows = self._board.db.total_changes
            yield self._board
            self._changed = self._board.db.total_changes != rows
            self._board.back_up()
        except sqlite3.DatabaseError as error:
            self.close()
            raise damage.explain(project.board_path, error) from error
        finally:
            if self._board and (self._board.path is None or self._board.awaits_seed):
                self.close()

    def look_after(self) -> list[str]:
        """After a call: keep the copies outside the repository, and say once what is not on the board."""
        if self._project is None:
            return []
        if self._changed or time.monotonic() >= self._next_look:
            keeping.catch_up(self._project)
            self._changed, self._next_look = False, time.monotonic() + LOOK_SECONDS
        notes = []
        if self._is_first_call:
            notes, self._is_first_call = finding.lost_board_notes(self._project), False
        if (stamp := file_stamp(self._seed_path)) != self._seed_stamp:
            self._seed_stamp = stamp
            notes += freshness.waiting_notes(self._project)
        return notes

    def close(self) -> None:
        if self._board:
            self._board.db.close()
        self._board = None

    def _look(self) -> list[str]:
        return [file_stamp(path) for path in self._watched]
