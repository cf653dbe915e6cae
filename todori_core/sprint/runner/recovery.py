"""Clearing away the lanes of a parallel run, however it ended, with nothing lost."""

from dataclasses import replace

from todori_core.board.store import Board
from todori_core.sprint import transitions
from todori_core.sprint.destination import Destination
from todori_core.sprint.state import Unit
from todori_core.sprint.transitions import Event, parked
from todori_core.workers import locks
from todori_core.workers.news import News
from todori_core.workspace.project import Project


def clear_lanes(project: Project, board: Board) -> None:
    """Call it only while holding `locks.exclusively`. Each lane's unit is finished, or put on the shelf."""
    if project.common_dir and any(project.common_dir.glob("worktrees/todori-lane-*")):
        from todori_core.sprint import leftovers

        leftovers.take_over_worktrees(project, board)
    for key in Unit.everywhere(board):
        checkout, _, number = key.partition("/")
        if number and checkout == project.checkout:
            _clear(replace(project, lane=int(number)), board)


def _clear(lane: Project, board: Board) -> None:
    from todori_core.sprint.stages import finish, park
    from todori_core.sprint.stages.context import Context
    from todori_core.workspace.checkouts.places import remove_lane
    from todori_core.workspace.processes.ending import reap_leftovers

    reap_leftovers()
    with locks.lock(lane, 30):  # its process may still be on its way out
        if not (unit := Unit.load(lane, board)):
            return
        context = Context(lane, board, unit, Destination(lane))
        if unit.stage == "commit" and unit.commit:
            _complete_landing(context.destination, unit)
        if unit.stage == "commit" and context.has_landed():
            transitions.apply(unit, Event("landed"))
        elif unit.stage not in ("finish", "park"):
            transitions.apply(unit, parked("the run ended first", "shelved"))
        context.save()
        (finish if unit.stage == "finish" else park).run(context)
        News.tell(replace(lane, lane=0), board, *News.take(lane, board))
        remove_lane(lane)


def _complete_landing(destination: Destination, unit: Unit) -> None:
    """It may have been killed between the user's files and their branch."""
    from todori_core.workspace import landing

    git, base = destination.git, unit.attempt.base
    if git.head() == base and landing.has_begun(git, base, unit.commit):
        landing.fast_forward(git, base, unit.commit)
