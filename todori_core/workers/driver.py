"""The conversation that drives the pipeline in a checkout, as its hooks report it."""

import os
import time
from dataclasses import dataclass

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.sprint.state import Unit
from todori_core.workers.assignment import Assignment
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project

# One Bash call may hold a few steps. More than these with no word from a hook, and the hooks are off.
STEPS_PER_CHECK_IN = 3
BASH_TIMEOUT_SECONDS = 600
PATIENCE_SECONDS = 90  # the Bash tool allows 120, unless the hook has asked for more
LONG_PATIENCE_SECONDS = 270  # within the five minutes for which the main thread's prompt stays cached


@dataclass
class Driver(Stored):
    kind = "driver"

    session: str
    process: int  # Claude Code's own, which outlives /clear
    since: float
    unhurried: bool
    steps_left: int = STEPS_PER_CHECK_IN


@dataclass
class Invitation(Stored):
    """The user typed the skill in this conversation, which so may run this command until it says stop."""

    kind = "invitation"

    session: str
    command: str


def is_invited(project: Project, board: Board, session: str, command: str) -> bool:
    return Invitation.load(project, board) == Invitation(session, command)


def check_in(project: Project, board: Board, session: str, *, take_over: bool, unhurried: bool) -> None:
    with board.transaction():
        if not take_over and held_by_another(project, board):
            raise TodoriError(
                "Another conversation is running the pipeline in this checkout.",
                "Close it, or use another worktree. If it is idle, the user can add --take-over.",
            )
        Driver(session, _own_process(), time.time(), unhurried).save(project, board)


def is_driving(project: Project, board: Board, session: str) -> bool:
    driver = Driver.load(project, board)
    return driver is not None and driver.session == session


def held_by_another(project: Project, board: Board) -> bool:
    driver = Driver.load(project, board)
    if not driver or driver.process in (0, _own_process()):
        return False
    if not (Unit.load(project, board) or Assignment.load(project, board)):
        return False

    import psutil

    try:
        other = psutil.Process(driver.process)
        # A younger process has only inherited the number.
        return other.create_time() <= driver.since + 1 and other.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def begin_step(project: Project, board: Board) -> float:
    """How long the step may wait. It refuses before a worker could start with no brief and no guard."""
    session = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not session or not os.environ.get("CLAUDECODE"):
        return PATIENCE_SECONDS
    with board.transaction():
        driver = Driver.load(project, board)
        if not driver or driver.session != session or not driver.steps_left:
            raise TodoriError(
                "Todori's hooks are off in this conversation, so no worker could be guarded or believed.",
                "Remove disableAllHooks from your settings, start Claude Code without --bare, "
                "and type the skill again.",
            )
        driver.steps_left -= 1
        driver.save(project, board)
    return LONG_PATIENCE_SECONDS if driver.unhurried else PATIENCE_SECONDS


def _own_process() -> int:
    return int(os.environ.get("CLAUDE_PID") or 0)
