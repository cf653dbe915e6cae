"""What every stage works with."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from todori_core.board.store import Board
from todori_core.board.walks import Walk
from todori_core.languages.check import Check
from todori_core.sprint import attempts
from todori_core.sprint.destination import Destination
from todori_core.sprint.state import Unit
from todori_core.sprint.transitions import Event
from todori_core.text import listed
from todori_core.workers import assignment as assignments
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.ticket import Ticket
from todori_core.workspace.checkouts.places import is_in_use
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

if TYPE_CHECKING:
    from todori_core.workspace.checkouts.workbench import Workbench


@dataclass
class Context:
    project: Project
    board: Board
    unit: Unit
    destination: Destination
    is_final: ClassVar[bool] = True  # what the checks say now decides the unit's round

    @cached_property
    def git(self) -> Git:
        """In the user's checkout, whose repository holds every attempt."""
        return Git(self.project.root)

    @cached_property
    def ticket(self) -> Ticket:
        return Ticket.of(self.board, self.unit.task)

    @cached_property
    def checks(self) -> list[Check]:
        """The gate extends these by those that the attempt adds."""
        return self.fixed_checks

    @property
    def fixed_checks(self) -> list[Check]:
        return [Check.from_json(check) for check in self.unit.rules.checks]

    @property
    def walks(self) -> list[Walk]:
        """The story's, as the architect has amended them."""
        amended = self.unit.attempt.walks
        walks = [walk for walk in self.ticket.walks if str(walk["criterion"]) not in amended]
        walks += [walk for own in amended.values() for walk in own]
        walks = [walk for walk in walks if walk["criterion"] <= len(self.ticket.criteria)]
        return sorted(walks, key=lambda walk: walk["criterion"])

    @property
    def environments(self) -> set[str]:
        return {check.environment for check in self.checks}

    @cached_property
    def workbench(self) -> "Workbench":
        """Not for a hook, which is outside the sandbox: git there would obey what a worker's code has set."""
        from todori_core.workspace.checkouts.workbench import Workbench

        return Workbench(self.project, Path(self.unit.workbench), self.environments)

    def has_workbench(self) -> bool:
        """Whether the unit's workbench still holds its work, and this process may write there.

        In Claude Code's sandbox, one that was made in a terminal is read-only.
        """
        root = Path(self.unit.workbench)
        return is_in_use(self.project, root, self.unit.task) and os.access(root, os.W_OK)

    def has_landed(self) -> bool:
        return bool(self.unit.commit) and self.destination.holds(self.unit.commit)

    def save(self) -> None:
        self.unit.save(self.project, self.board)

    def take_snapshot(self) -> dict[str, str]:
        """Make the workbench's files the attempt. Returns the changes that no commit can hold, with why."""
        snapshot = self.workbench.snapshot(self.unit.attempt.base)
        attempts.keep(self.git, self.unit, self.unit.attempt.base, snapshot.commit)
        if snapshot.copies:
            copies, originals = listed(sorted(snapshot.copies)), listed(sorted({*snapshot.copies.values()}))
            self.unit.account.add(
                notes=[f"The commit leaves out {copies}, which would reveal the ignored {originals}"]
            )
        self.save()
        return snapshot.left_out

    def delegate(
        self, assign: Callable[[], Assignment], receive: Callable[[Assignment], Event]
    ) -> Event | Turn:
        """Ask for a worker, and once it has reported, say what came of that."""
        assignment = Assignment.load(self.project, self.board)
        if assignment is None:
            assignment = assign()
            assignment.workbench = self.unit.workbench
            assignment.save(self.project, self.board)
        if assignment.state != "reported":
            return assignments.await_report(self.project, self.board, assignment)
        return receive(assignment)
