"""Clearing away a run's worktrees, however it ended, with nothing lost."""

from todori_core.board.store import Board
from todori_core.sprint.runner import worktrees
from todori_core.sprint.runner.destinations import Destination
from todori_core.sprint.runner.lane import Lane
from todori_core.sprint.stages import commit, park
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import News, Unit
from todori_core.workers import locks
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project


def clear_lanes(home: Project, board: Board) -> None:
    reap_leftovers()
    for project in worktrees.existing(home):
        with locks.lock(project, 30):  # its process may still be on its way out
            if unit := Unit.load(project, board):
                context = Context(project, board, unit, Lane(project, Destination(home)))
                context.git = context.git_at_home  # all that is needed is in the repository's objects
                _settle(context)
            News.tell(home, board, *News.take(project, board))
            worktrees.remove(project)


def _settle(context: Context) -> None:
    git, unit = context.git, context.unit
    if unit.stage == "commit" and unit.commit and git.head() == unit.base:
        paths = git.changed_paths(unit.base, unit.commit)
        if not git.fields("diff-index", "--cached", "-z", "--name-only", unit.commit, "--", *paths):
            git.advance(unit.base, unit.commit)  # it was killed between the files and the branch
    if unit.stage == "finish" or context.has_landed():
        commit.finish(context)
        return
    if unit.stage != "park":
        unit.park("the run ended first", "shelved")
    park.run(context)
