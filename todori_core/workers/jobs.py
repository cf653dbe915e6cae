"""Running the project's commands in a process of their own, which outlasts the Bash tool's time limit.

A job is started from that tool and never from a hook, which would be outside the sandbox.
"""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.workers import driver
from todori_core.workers.locks import lock
from todori_core.workers.protocol import Turn
from todori_core.workers.stored import Stored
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
    with _log(project).open("wb") as log:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        command = python_command(f"{__name__}:main", flow.__module__)
        process = subprocess.Popen(command, cwd=project.root, start_new_session=True, **streams)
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
    except TodoriError as error:
        Job(error=[error.cause, error.next_step]).save(project, board)
    except Exception as error:
        Job(error=[f"Todori failed: {error!r}. Nothing was lost.", f"See {_log(project)}."]).save(
            project, board
        )
        raise
    else:
        Job.remove(project, board)


def python_command(function: str, argument: str) -> list[str]:
    """The command that calls `module:function` of this very Todori, whatever the project has installed."""
    module, name = function.split(":")
    code = f"import sys; sys.path.insert(0, sys.argv[1]); from {module} import {name}; {name}(sys.argv[2])"
    return [sys.executable, "-I", "-c", code, INSTALLED_IN, argument]


def main(module: str) -> None:
    project = find_project()
    with project.open_board() as board, lock(project, driver.PATIENCE_SECONDS):
        run_here(project, board, importlib.import_module(module).advance)


def _log(project: Project) -> Path:
    return project.scratch("logs") / f"job-{project.checkout}.log"
