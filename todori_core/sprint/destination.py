"""Where units land: here, the user's branch. `runner/remote.py` has the other place."""

from todori_core.board.store import Board
from todori_core.board.task import Task, task_ids
from todori_core.memory import off_branch
from todori_core.sprint import preflight
from todori_core.sprint.state import Unit
from todori_core.sprint.transitions import Event, parked
from todori_core.workspace import landing
from todori_core.workspace.git import Git, GitError
from todori_core.workspace.project import Project


class Destination:
    is_local = True  # a commit that lands changes the user's checkout

    def __init__(self, project: Project) -> None:
        self.project, self.git = project, Git(project.root)

    def tip(self) -> str:
        return self.git.head() or self.git("rev-parse", "HEAD")

    def known_tip(self) -> str:
        """The tip, without asking another machine."""
        return "HEAD"

    def holds(self, commit: str) -> bool:
        return self.git.contains(commit)

    def publish(self, board: Board, unit: Unit) -> Event:
        """Put the candidate on the tip, as the unit's commit."""
        base = unit.attempt.base
        preflight.require_branch(preflight.require_committable(self.project), unit)
        if lacking := off_branch.lacking(self.project, board, unit.task):
            return parked(f"the commit of {task_ids(lacking)} has left the branch", "shelved")
        if files := self.files_in_the_way(unit):
            return parked(f"you have uncommitted changes in {', '.join(files)}", "files", needs=files)
        self._make_commit(board, unit)
        with landing.moving_checkout(self.project):
            if self.tip() != base:
                return Event("outdated")
            try:
                landing.fast_forward(self.git, base, unit.commit)
            except GitError:
                if self.tip() == base:
                    raise
                return Event("outdated")
        return Event("landed")

    def files_in_the_way(self, unit: Unit) -> list[str]:
        return landing.files_in_the_way(self.git, unit.attempt.base, unit.attempt.commit)

    def _make_commit(self, board: Board, unit: Unit) -> None:
        """It is on record before it lands, so that after a crash it is found and not made twice."""
        unit.commit = self.git.commit(f"{unit.attempt.commit}^{{tree}}", unit.attempt.base, unit.gate.message)
        unit.save(self.project, board)

    # One board serves all lanes, so the rest matters only between machines.

    def refresh(self, board: Board) -> set[str]:
        """The UUIDs of the tasks that others hold."""
        return set()

    def reserve(self, task: Task) -> bool:
        return True

    def has_lost_claim(self) -> bool:
        return False

    def release(self, board: Board, task: int) -> None:
        pass
