"""What every stage works with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from todori_core.board.store import Board
from todori_core.sprint.state import Unit
from todori_core.workers import assignment as assignments
from todori_core.workers.assignment import Assignment
from todori_core.workers.ledger import Ledger, digest, put
from todori_core.workers.protocol import Turn
from todori_core.workers.ticket import Ticket
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project


class Lane(Protocol):
    """A worktree of `todori run`, whose units land somewhere else."""

    home: Project

    def land(self, context: "Context") -> bool: ...

    def holds(self, commit: str) -> bool: ...

    def may_install(self, context: "Context") -> bool: ...


@dataclass
class Context:
    project: Project
    board: Board
    unit: Unit
    lane: Lane | None = None

    @property
    def home(self) -> Project:
        """The user's checkout, which has the sprint, the memos and the settings."""
        return self.lane.home if self.lane else self.project

    @cached_property
    def git(self) -> Git:
        return Git(self.project.root)

    @property
    def git_at_home(self) -> Git:
        return Git(self.home.root)

    def has_landed(self) -> bool:
        holds = self.lane.holds if self.lane else self.git.contains
        return bool(self.unit.commit) and holds(self.unit.commit)

    @cached_property
    def ticket(self) -> Ticket:
        return Ticket.of(self.board, self.unit.task)

    @cached_property
    def ledger(self) -> Ledger:
        """Read it only while no worker runs, since their hooks write it."""
        ledger = Ledger.load(self.project, self.board) or Ledger()
        ledger.settle(self.git)
        return ledger

    def save(self) -> None:
        with self.board.transaction():
            self.unit.save(self.project, self.board)
            self.ledger.save(self.project, self.board)

    def delegate(
        self, assign: Callable[[], Assignment], receive: Callable[[Assignment], None]
    ) -> Turn | None:
        """Wait for a worker, and once it has reported, act on that exactly once."""
        assignment = Assignment.load(self.project, self.board)
        if assignment is None:
            assignment = assign()
            assignment.save(self.project, self.board)
        if assignment.state != "reported":
            return assignments.await_report(self.project, self.board, assignment)
        receive(assignment)
        with self.board.transaction():
            assignments.close(self.project, self.board)
            self.save()
        return None

    def write(self, files: dict[str, bytes | None], modes: dict[str, str] | None = None) -> None:
        """Todori's own writes, which the unit then owns. Raises UsersChangeError before the first."""
        for path, content in files.items():
            self.ledger.announce(self.git, path, digest(content), by_worker=False)
        self.save()
        for path, content in files.items():
            entry = self.ledger.entries[path]
            mode = (modes or {}).get(path) or entry["now"].partition(" ")[0] or "100644"
            if content != content_of(self.project.root / path) or not entry["now"].startswith(mode):
                permissions = entry["permissions"] if entry["before"].startswith(mode) else 0
                put(self.project.root / path, content, mode, permissions)
            self.ledger.confirm(self.git, path)
        self.save()

    def park_for_users_files(self, paths: list[str]) -> None:
        self.unit.park(
            f"it needs {', '.join(sorted(set(paths)))}, which you changed. Commit or revert that first"
        )
