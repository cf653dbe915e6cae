"""Where a lane's units land: here, the user's branch. `remote.py` has the other place."""

from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.sprint import preflight
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Unit
from todori_core.workspace.git import Git, GitError
from todori_core.workspace.project import Project


class Destination:
    can_hand_over = True

    def __init__(self, home: Project) -> None:
        self.home, self.git = home, Git(home.root)

    def tip(self) -> str:
        return self.git("rev-parse", "HEAD")

    def holds(self, commit: str) -> bool:
        return self.git.contains(commit)

    def publish(self, context: Context) -> bool:
        """Put the unit's commit on the tip. False if the tip has moved, or if that parks the unit."""
        unit = context.unit
        preflight.require_branch(preflight.require_committable(self.home), unit)
        if changed := self.git.in_the_way(unit.base, unit.candidate):
            context.park_for_users_files(changed)
            return False
        unit.commit = self.git.commit(f"{unit.candidate}^{{tree}}", unit.base, unit.message)
        context.save()
        try:
            self.git.fast_forward(unit.base, unit.commit)
        except GitError:
            if self.tip() == unit.base:
                raise
            return False
        return True

    # One board serves all lanes, so the rest matters only between machines.

    def refresh(self, board: Board) -> set[str]:
        """The UUIDs of the tasks that others hold."""
        return set()

    def reserve(self, task: Task) -> bool:
        return True

    def withdraw_if_lost(self, unit: Unit) -> bool:
        """Park a unit that someone else has taken over."""
        return False

    def release(self, board: Board, task: int) -> None:
        pass
