"""A worktree in which units are built, to land one at a time somewhere else."""

from contextlib import ExitStack

from todori_core.sprint import shelf
from todori_core.sprint.runner import worktrees
from todori_core.sprint.runner.destinations import Destination
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.stages import check
from todori_core.sprint.stages.context import Context
from todori_core.workers.ledger import Ledger
from todori_core.workspace.dependencies.manifests import manifests_changed
from todori_core.workspace.files import locked
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

_LANDING_WAIT_SECONDS = 24 * 3600  # whoever holds the lock runs under time limits


class Lane:
    def __init__(self, project: Project, destination: Destination) -> None:
        self.project, self.destination, self.home = project, destination, destination.home
        self.furnished, self.installed_at = False, ""
        self.turn: ExitStack | None = None

    def move_to(self, commit: str) -> None:
        worktrees.reset(self.home, self.project, commit)
        if not self.furnished:
            worktrees.furnish(self.home, self.project, commit)
            self.furnished = True
        stale = not self.installed_at or manifests_changed(Git(self.home.root), self.installed_at, commit)
        if self.home.settings.install and stale:
            worktrees.install(self.home, self.project)
            worktrees.reset(self.home, self.project, commit)  # it may have rewritten a lock file
            self.installed_at = commit

    def holds(self, commit: str) -> bool:
        return self.destination.holds(commit)

    def may_install(self, context: Context) -> bool:
        """Borrowed packages are partly shared with the user's, so installing over them is not safe."""
        if self.home.settings.install:
            return True
        if self.destination.can_hand_over:
            with Run.changing(self.home, context.board) as run:
                run.handed_over.append(context.unit.task)
            context.unit.park("it changes dependencies, so it is finished in your own checkout", "shelved")
        else:
            context.unit.park("it changes dependencies. For --remote, set `install` in .todori/config.toml")
        return False

    def land(self, context: Context) -> bool:
        """One move at a time, since the ticket may change while the checks run on the combined tree."""
        tip = self.destination.tip()
        if self.destination.withdraw_if_lost(context.unit):
            return False
        if tip != context.unit.base:
            self._combine(context, tip)
            return False
        if landed := self.destination.publish(context):
            self.end_turn()
        return landed

    def await_turn(self) -> None:
        """A unit that is sent back keeps its turn. Else each that passed it could cost it a round."""
        if not self.turn:
            self.turn = ExitStack()
            lock = self.home.scratch("locks") / f"landing-{self.home.checkout}.lock"
            self.turn.enter_context(locked(lock, _LANDING_WAIT_SECONDS))

    def end_turn(self) -> None:
        if self.turn:
            self.turn.close()
            self.turn = None

    def _combine(self, context: Context, tip: str) -> None:
        """The verdict carries over a clean merge, but only if the checks pass on the combined tree."""
        unit = context.unit
        unit.carrying, unit.commit, context.ledger = unit.candidate, "", Ledger()
        context.save()
        self.move_to(tip)
        conflicts = shelf.carry(context, unit.carrying)
        unit.carrying, unit.base, unit.stage, unit.installed = "", tip, "check", {}
        if conflicts:
            unit.conflict(conflicts)
            return
        context.save()
        check.run(context)
        if context.unit.stage == "review":
            unit.stage, unit.reviewed[0] = "commit", unit.candidate
        elif context.unit.stage == "build":
            unit.feedback = f"It passed alone, but not together with newer commits.\n{unit.feedback}"
