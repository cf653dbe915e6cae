"""Running the project's commands in a process of their own, which outlasts the Bash tool's time limit.

A job is started from that tool and never from a hook, which would be outside the sandbox.
"""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.workers import driver
from todori_core.workers.locks import lock
from todori_core.workers.protocol import Turn
from todori_core.workers.stored import Stored
from todori_core.workspace.files import explain
from todori_core.workspace.log import log_failure, report_unexpected
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.system import INSTALLED_IN

LOST_JOBS = 3

# Goes as far as it can. Unless it may run commands, it stops with "step" before the first one.
Flow = Callable[[Project, Board, bool], Turn]


@dataclass
class Job(Stored):
    kind = "job"

    starts: int = 0  # since one last came to its end
    error: list[str] | None = None


def note_start(project: Project, board: Board) -> None:
    with Job.changing(project, board) as job:
        job.starts += 1


def raise_if_last_failed(project: Project, board: Board) -> None:
    last = Job.load(project, board) or Job()
    if last.error or last.starts >= LOST_JOBS:
        Job.remove(project, board)
        cause = f"The checks were killed {LOST_JOBS} times in a row. Nothing was lost."
        raise TodoriError(
            *last.error or (cause, "Try `todori checks` in a terminal, then type the skill again.")
        )


def start_and_wait(project: Project, flow: Flow, deadline: float) -> None:
    command, silent = python_command(f"{__name__}:main", flow.__module__), subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=project.root, start_new_session=True, stdin=silent, stdout=silent, stderr=silent
    )
    try:
        process.wait(max(0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        pass
    except KeyboardInterrupt:
        process.terminate()
        raise


def run_here(project: Project, board: Board, flow: Flow) -> None:
    try:
        flow(project, board, True)
    except Exception as error:
        refusal = explained(project, "job", error)
        Job(error=[refusal.cause, refusal.next_step]).save(project, board)
    else:
        Job.remove(project, board)


def explained(project: Project, source: str, error: Exception) -> TodoriError:
    """What to tell the user of a failure in a process that they do not see. It goes into the log too."""
    if not isinstance(error, (TodoriError, OSError)):
        return report_unexpected(source, error, str(project.root))
    log_failure(project, source, error)
    return error if isinstance(error, TodoriError) else explain(error)


def python_command(function: str, *arguments: str) -> list[str]:
    """The command that calls `module:function` of this very Todori, whatever the project has installed."""
    module, name = function.split(":")
    call = f"{name}(*sys.argv[1:{len(arguments) + 1}])"
    # Looking for garbage, during the imports and at exit, would take a fifth of a job's time.
    start = "import gc, sys; gc.set_threshold(20_000); sys.path.insert(0, sys.argv.pop(1))"
    code = f"{start}; from {module} import {name}; {call}; gc.freeze()"
    return [sys.executable, "-I", "-c", code, INSTALLED_IN, *arguments]


def main(module: str) -> None:
    project = find_project()
    with project.open_board() as board, lock(project, driver.PATIENCE_SECONDS):
        run_here(project, board, importlib.import_module(module).advance)
