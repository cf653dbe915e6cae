"""One process of a run. It takes unit after unit, and builds each on the lane's workbench."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.memory import builds
from todori_core.sprint import claiming, machine, shelf
from todori_core.sprint.destination import Destination
from todori_core.sprint.runner import headless
from todori_core.sprint.runner.events import emit
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.runner.remote import Remote
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Unit
from todori_core.workers import jobs, locks
from todori_core.workers.jobs import explained
from todori_core.workers.news import News
from todori_core.workspace.files import locked
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.project import Project, find_project

_LANDING_WAIT_SECONDS = 24 * 3600  # whoever holds the lock runs under time limits


def main(orders: str) -> None:
    """With `flow` in its orders, it runs that to its end instead of the sprint."""
    given = json.loads(orders)
    project = replace(find_project(), lane=given["lane"])
    threading.Thread(target=_end_with_the_run, daemon=True).start()
    with unwinding_on_signals(), project.open_board() as board:
        try:
            with locks.lock(project, 600):  # a step's job may still be running checks
                lane = Lane(project, board, Path(given["plugin"]))
                if given["flow"]:
                    lane.follow(import_module(given["flow"]).advance)
                else:
                    lane.build()
        except Exception as error:
            with Run.changing(project, board) as run:
                run.stopped = run.stopped or str(explained(project, "run", error))


def _end_with_the_run() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever written, so this returns when the pipe closes
    os.kill(os.getpid(), signal.SIGTERM)


class Lane:
    def __init__(self, project: Project, board: Board, plugin: Path) -> None:
        self.project, self.board, self.plugin = project, board, plugin
        self.destination = (
            Remote(project, self.run) if self.run.remote and project.lane else Destination(project)
        )

    @property
    def run(self) -> Run:
        return Run.load(self.project, self.board) or Run()

    def follow(self, flow: jobs.Flow) -> None:
        while (turn := flow(self.project, self.board, False)).action != "stop":
            if turn.agent:
                headless.work(self.project, self.board, self.plugin)
            else:
                flow(self.project, self.board, True)
            self._pass_on_news()
        News.tell(self.project, self.board, *turn.lines)

    def build(self) -> None:
        unfinished = Unit.load(self.project, self.board)
        task = self._count(unfinished.task) if unfinished else self._take_next()
        while task:
            try:
                with ExitStack() as turn_to_land:
                    self._build_unit(task, turn_to_land)
            finally:
                self.destination.release(self.board, task)
            task = self._take_next()

    def _build_unit(self, task: int, turn_to_land: ExitStack) -> None:
        """Units land one at a time. One that is sent back keeps its turn, so it loses no more rounds."""
        has_turn = False
        while unit := Unit.load(self.project, self.board):
            emit("stage", task, title=unit.title, stage=unit.stage, round=unit.round)
            if unit.stage == "commit" and not has_turn:
                lock = self.project.scratch("locks") / f"landing-{self.project.checkout}.lock"
                turn_to_land.enter_context(locked(lock, _LANDING_WAIT_SECONDS))
                has_turn = True
            turn = machine.run_stage(
                Context(self.project, self.board, unit, self.destination), may_run_commands=True
            )
            if turn and self.run.stopped:
                return
            if turn:
                headless.work(self.project, self.board, self.plugin)
            if Unit.load(self.project, self.board):
                self._pass_on_news()
        build = builds.load(self.board, task) or builds.Build(task)
        text = "\n".join(News.take(self.project, self.board))
        shelved = shelf.look(self.board, task)
        waits = bool(shelved and shelved.parking.waits_for_user)
        emit("unit", task, outcome=build.outcome or "shelved", waits=waits, text=text, rounds=build.rounds)

    def _pass_on_news(self) -> None:
        for line in News.take(self.project, self.board):
            emit("note", text=line)

    def _take_next(self) -> int | None:
        """Waits while a unit that is being built elsewhere may yet make another ready."""
        while not self.run.stopped:
            # One lane chooses at a time, so that each sees what the others have taken.
            with locked(self.project.scratch("locks") / f"choosing-{self.project.checkout}.lock", 3600):
                elsewhere = self.destination.refresh(self.board)
                # Read first: a unit that lands after this line has made its dependants ready by the next.
                busy = any(key.startswith(f"{self.project.checkout}/") for key in Unit.everywhere(self.board))
                possible = claiming.candidates(self.project, self.board, tip=self.destination.known_tip)
                ready = [task for task in possible if self._is_for_me(task)]
                free = [task for task in ready if task.uuid not in elsewhere]
                if free and self._claim(task := self._least_entangled(free)):
                    return self._count(task.number)
            if not free and not (self.project.lane and (busy or elsewhere) and self.run.may_start(0)):
                break
            time.sleep(0 if free else 2 if self.run.remote else 0.2)
        return None

    def _count(self, task: int) -> int:
        with Run.changing(self.project, self.board) as run:
            run.started = sorted({*run.started, task})
        return task

    def _is_for_me(self, task: Task) -> bool:
        run = self.run
        return run.may_start(task.number) and run.is_parallel == bool(self.project.lane)

    def _least_entangled(self, ready: list[Task]) -> Task:
        """The best unit that shares no file with one under way, else the best."""
        taken: set[str] = set()
        for unit in Unit.everywhere(self.board).values():
            other = queries.lookup(self.board, unit.task)
            taken.update(unit.route.files, other.details.get("files", []) if other else [])
        return next((task for task in ready if taken.isdisjoint(task.details.get("files", []))), ready[0])

    def _claim(self, task: Task) -> bool:
        if not self.destination.reserve(task):
            return False
        if not (won := claiming.claim(self.project, self.board, task)):
            self.destination.release(self.board, task.number)
        return won
