"""The conversation that drives the pipeline in a checkout, as its hooks report it."""

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.versioned import dropping
from todori_core.claude.version import require_supported, running_version
from todori_core.errors import TodoriError
from todori_core.workers.assignment import Assignment
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project

if TYPE_CHECKING:
    import psutil

# One Bash call may hold a few steps. More than these with no word from a hook, and the hooks are off.
STEPS_PER_CHECK_IN = 3
# In a terminal, the host may move a command that has run for a minute to the background, and nobody reads it.
PATIENCE_SECONDS = 50
BASH_TIMEOUT_SECONDS = 600  # in the sandbox a step cannot leave the checks to a job, and so runs them itself


@dataclass
class Driver(Stored):
    kind = "driver"
    upgrades = (dropping("unhurried"),)

    session: str
    process: int  # Claude Code's own, which outlives /clear
    since: float
    steps_left: int = STEPS_PER_CHECK_IN

    def is_process(self, process: "psutil.Process") -> bool:
        """A younger process has only inherited the number."""
        return process.pid == self.process and process.create_time() <= self.since + 1


@dataclass
class Invitation(Stored):
    """The user typed the skill in this conversation, which so may run this command until nothing is left."""

    kind = "invitation"

    session: str
    command: str


def is_invited(project: Project, board: Board, session: str, command: str) -> bool:
    return Invitation.load(project, board) == Invitation(session, command)


def check_in(project: Project, board: Board, session: str, *, take_over: bool) -> None:
    with board.transaction():
        if not take_over and held_by_another(project, board):
            raise TodoriError(
                "Another conversation is running the pipeline in this checkout.",
                "Close it, or use another worktree. If it is idle, the user can add --take-over.",
            )
        Driver(session, _own_process(), time.time()).save(project, board)


def is_driving(project: Project, board: Board, session: str) -> bool:
    driver = Driver.load(project, board)
    return driver is not None and driver.session == session


def has_work_under_way(project: Project, board: Board) -> bool:
    """Whether a unit is being built here, or the audit waits for a worker."""
    return bool(records.load(board, "unit", project.lane_key) or Assignment.load(project, board))


def held_by_another(project: Project, board: Board) -> bool:
    driver = Driver.load(project, board)
    if not driver or driver.process in (0, _own_process()) or not has_work_under_way(project, board):
        return False

    import psutil

    try:
        other = psutil.Process(driver.process)
        return driver.is_process(other) and other.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def begin_step(project: Project, board: Board) -> None:
    """Refuse before a worker could start with no brief, no guard or no workbench."""
    session = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not os.environ.get("CLAUDECODE"):
        return
    if version := running_version():
        require_supported(version)
    if not session:
        return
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
    if not os.environ.get("TODORI_HOOKS_MODULE"):  # set by hooks/workers.js
        raise TodoriError(
            "This Claude Code does not run Todori's hooks module, which starts each worker on its workbench.",
            "Run `claude update`. If such modules are switched off for you, use `todori run` in a terminal.",
        )
    if not os.environ.get("TODORI_SHELL_SETUP"):  # set by claude/shell-setup.sh
        raise TodoriError(
            "Todori was loaded after this conversation began, so its workers would lack their environment.",
            "Type /clear, and then the skill again.",
        )


def _own_process() -> int:
    return int(os.environ.get("CLAUDE_PID") or 0)
