"""Who may drive the pipeline in a checkout: one step or job at a time, and no step during a run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.workspace.files import locked
from todori_core.workspace.project import Project

LANE_PREFIX = "todori-lane-"


def lock(project: Project, wait: float) -> AbstractContextManager[None]:
    return locked(project.scratch("locks") / f"pipeline-{project.checkout}.lock", wait)


@contextmanager
def exclusively(project: Project, board: Board) -> Iterator[None]:
    """`todori run` holds this throughout. Whoever gets it first clears away after one that was killed."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(project.scratch("locks") / f"run-{project.checkout}.lock", 2))
        except TimeoutError:
            raise TodoriError(
                "`todori run` is at work in this checkout.", "Let it finish, or stop it."
            ) from None
        if project.common_dir and any(project.common_dir.glob(f"worktrees/{LANE_PREFIX}*")):
            from todori_core.sprint.runner.recovery import clear_lanes

            clear_lanes(project, board)
        yield
