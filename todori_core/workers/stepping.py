"""One call of `todori step` or `todori review`."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.workers import driver, jobs
from todori_core.workers.assignment import Assignment
from todori_core.workers.jobs import Flow
from todori_core.workers.locks import exclusively, lock
from todori_core.workers.news import News
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project


def step(project: Project, board: Board, flow: Flow, recover: Callable[[Project, Board], None]) -> Turn:
    """`recover` clears away after a `todori run` that was killed."""
    try:
        if board.path is None:
            return flow(project, board, False)
        driver.begin_step(project, board)
        deadline = time.monotonic() + driver.PATIENCE_SECONDS
        with exclusively(project):
            recover(project, board)
        if not driver.has_work_under_way(project, board):
            News.catch_up(project, board)
        turn = _step(project, board, flow, deadline)
    except TodoriError as error:
        turn = Turn("stop", [str(error)], refused=True)
    if turn.action == "stop":
        if not turn.awaits_user:
            driver.Invitation.remove(project, board)
        News.catch_up(project, board, pull=False)
    return replace(turn, lines=News.take(project, board) + turn.lines)


def _step(project: Project, board: Board, flow: Flow, deadline: float) -> Turn:
    turn, has_looked = Turn("step"), False
    while (patience := max(0, deadline - time.monotonic())) or not has_looked:
        has_looked = True
        with ExitStack() as held:
            try:
                held.enter_context(lock(project, patience))
            except TimeoutError:
                break
            jobs.raise_if_last_failed(project, board)
            turn = flow(project, board, False)
            if turn.action != "step":
                return turn
            if not turn.waiting:
                jobs.note_start(project, board)
            if not turn.waiting and os.environ.get("SANDBOX_RUNTIME"):  # it ends all that a command started
                jobs.run_here(project, board, flow)
                has_looked = False
                continue
        if turn.waiting:
            _wait_for_worker(project, board, deadline)
        else:
            jobs.start_and_wait(project, flow, deadline)
    return turn if turn.waiting else Turn("step", ["Checks are still running."])


def _wait_for_worker(project: Project, board: Board, deadline: float) -> None:
    while (
        time.monotonic() < deadline and (current := Assignment.load(project, board)) and current.in_background
    ):
        time.sleep(0.1)
