"""One process of a run: it takes unit after unit, in the user's checkout or in a worktree of its own."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import claiming, machine
from todori_core.sprint.runner import headless, worktrees
from todori_core.sprint.runner.destinations import Destination
from todori_core.sprint.runner.events import emit
from todori_core.sprint.runner.lane import Lane
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.runner.remote import Remote
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import News, Unit
from todori_core.workers import jobs, locks
from todori_core.workspace.files import locked
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.project import Project, find_project


def main(orders: str) -> None:
    """`lane` is 0 for the user's checkout. With `flow`, it runs that to its end instead of the sprint."""
    given, home = json.loads(orders), find_project()
    threading.Thread(target=_end_with_the_run, daemon=True).start()
    with unwinding_on_signals(), home.open_board() as board, ExitStack() as held:
        shift = Shift(home, board, Path(given["plugin"]), given["lane"], held)
        try:
            if given["flow"]:
                shift.follow(import_module(given["flow"]).advance)
            else:
                shift.build()
        except TodoriError as error:
            with Run.changing(home, board) as run:
                run.stopped = run.stopped or str(error)


def _end_with_the_run() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever written, so this returns when the pipe closes
    os.kill(os.getpid(), signal.SIGTERM)


class Shift:
    def __init__(self, home: Project, board: Board, plugin: Path, number: int, held: ExitStack) -> None:
        self.home, self.board, self.plugin, self.number, self.held = home, board, plugin, number, held
        self.destination = Remote(home, self.run) if self.run.remote and number else Destination(home)
        self.project = home
        self.lane: Lane | None = None
        if not number:
            held.enter_context(locks.lock(home, 600))  # a step's job may still be running checks

    @property
    def run(self) -> Run:
        return Run.load(self.home, self.board) or Run()

    def follow(self, flow: jobs.Flow) -> None:
        while (turn := flow(self.home, self.board, False)).action != "stop":
            if turn.agent:
                headless.work(self.home, self.home, self.board, self.plugin)
            else:
                flow(self.home, self.board, True)
            self._pass_on_news()
        News.tell(self.home, self.board, *turn.lines)

    def build(self) -> None:
        unfinished = None if self.number else Unit.load(self.home, self.board)
        task = self._count(unfinished.task) if unfinished else self._take_next()
        while task:
            try:
                if self.lane:
                    self.lane.move_to(self.destination.tip())
                self._build_unit(task)
            finally:
                if self.lane:
                    self.lane.end_turn()
                self.destination.release(self.board, task)
            task = self._take_next()

    def _build_unit(self, task: int) -> None:
        while unit := Unit.load(self.project, self.board):
            self.destination.withdraw_if_lost(unit)
            emit("stage", task, title=unit.title, stage=unit.stage, round=unit.round)
            if self.lane and unit.stage == "commit":
                self.lane.await_turn()
            turn = machine.run_stage(Context(self.project, self.board, unit, self.lane), True)
            if turn and self.run.stopped:
                return
            if turn:
                headless.work(self.project, self.home, self.board, self.plugin)
            if Unit.load(self.project, self.board):
                self._pass_on_news()
        build = builds.load(self.board, task) or builds.Build(task)
        text = "\n".join(News.take(self.project, self.board))
        emit("unit", task, outcome=build.outcome or "shelved", text=text, rounds=build.rounds)

    def _pass_on_news(self) -> None:
        for line in News.take(self.project, self.board):
            emit("note", text=line)

    def _take_next(self) -> int | None:
        """Waits while a unit that is being built elsewhere may yet make another ready."""
        while not self.run.stopped:
            # One lane chooses at a time, so that each sees what the others have taken.
            with locked(self.home.scratch("locks") / f"choosing-{self.home.checkout}.lock", 3600):
                elsewhere = self.destination.refresh(self.board)
                # Read first: a unit that lands after this line has made its dependants ready by the next.
                busy = any(
                    unit.lane_of == self.home.checkout for unit in Unit.everywhere(self.board).values()
                )
                ready = [task for task in claiming.candidates(self.home, self.board) if self._is_for_me(task)]
                free = [task for task in ready if task.uuid not in elsewhere]
                if free and self._claim(task := self._least_entangled(free)):
                    return self._count(task.number)
            if not free and not (self.number and (busy or elsewhere) and self.run.may_start(0)):
                break
            time.sleep(0 if free else 2 if self.run.remote else 0.2)
        return None

    def _count(self, task: int) -> int:
        with Run.changing(self.home, self.board) as run:
            run.started = sorted({*run.started, task})
        return task

    def _is_for_me(self, task: Task) -> bool:
        run = self.run
        in_place = task.number in run.handed_over or (run.jobs == 1 and not run.remote)
        return run.may_start(task.number) and in_place == (not self.number)

    def _least_entangled(self, ready: list[Task]) -> Task:
        """The best unit that shares no file with one under way, else the best."""
        taken: set[str] = set()
        for unit in Unit.everywhere(self.board).values():
            other = queries.lookup(self.board, unit.task)
            taken.update(unit.files, other.details.get("files", []) if other else [])
        return next((task for task in ready if taken.isdisjoint(task.details.get("files", []))), ready[0])

    def _claim(self, task: Task) -> bool:
        if self.number and not self.lane:
            self.project = worktrees.create(self.home, self.number, self.destination.tip())
            self.held.enter_context(locks.lock(self.project, 30))
            self.lane = Lane(self.project, self.destination)
        if not self.destination.reserve(task):
            return False
        if not (won := claiming.claim(self.project, self.home, self.board, task)):
            self.destination.release(self.board, task.number)
        return won
