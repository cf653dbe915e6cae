"""A whole run: it starts the processes that do the work, and passes on what they report."""

import json
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import claiming, machine
from todori_core.sprint.runner import headless, recovery, worker_plugin
from todori_core.sprint.runner.events import Event, event
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.runner.remote import Remote
from todori_core.sprint.state import News, Sprint, Unit
from todori_core.workers import driver, jobs, locks
from todori_core.workspace.git import Git
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project

Listener = Callable[[Event], None]


class Runner:
    def __init__(self, home: Project, board: Board, plan: Run, listener: Listener) -> None:
        self.home, self.board, self.plan, self.listener = home, board, plan, listener

    @property
    def run(self) -> Run:
        return Run.load(self.home, self.board) or self.plan

    def execute(self, *, boost: bool, take_over: bool, audit: str | None) -> bool:
        """Whether all passed. `audit` names the module of the flow to go on with."""
        home, board = self.home, self.board
        self._require_possible(take_over)
        with (
            locks.exclusively(home, board),
            unwinding_on_signals(),
            tempfile.TemporaryDirectory() as plugin,
        ):
            worker_plugin.write(Path(plugin))
            self.plan.save(home, board)
            Sprint.resume(home, board, boost=boost)
            News.catch_up(home, board)
            self._pass_on_news()
            try:
                self._build(plugin)
                passed = self._all_built()
                if not self.run.stopped:
                    News.tell(home, board, *machine.end_sprint(home, board, audit_follows=bool(audit)))
                if audit and not self.run.stopped and self._has_work_in_qa():
                    self._pass_on_news()
                    self._shifts(plugin, [0], audit)
                    passed &= not self._has_work_in_qa()
            except KeyboardInterrupt:
                self._stop("Interrupted. Run again to go on from here.")
            News.catch_up(home, board)
            self._pass_on_news()
            run = self.run
            passed = not run.stopped and passed
            self.listener(event("end", passed=passed, cost=round(run.cost, 6), stopped=run.stopped or None))
        return passed

    def _require_possible(self, take_over: bool) -> None:
        headless.find_claude()
        driver.check_in(self.home, self.board, "", take_over=take_over, unhurried=False)
        git, remote = Git(self.home.root), self.plan.remote
        if remote and remote not in git("remote").split():
            raise TodoriError(f"There is no git remote named {remote}.", "See: git remote -v")
        if remote and git.optional("check-ref-format", f"refs/heads/{self.plan.branch}") is None:
            raise TodoriError(f"{self.plan.branch} cannot name a branch.", "Choose another --branch.")
        if remote and Unit.load(self.home, self.board):
            raise TodoriError(
                "A unit is in progress here, with no lease.", "Finish it first: todori run --max-units 1"
            )

    def _build(self, plugin: str) -> None:
        """The user's checkout goes first, alone: it may hold a unit, or be handed one by a lane."""
        while True:
            if not self.plan.remote:
                self._shifts(plugin, [0])
            if self.run.stopped or (self.plan.jobs == 1 and not self.plan.remote):
                return
            handed_over = self.run.handed_over
            try:
                self._shifts(plugin, list(range(1, self.plan.jobs + 1)))
            finally:
                recovery.clear_lanes(self.home, self.board)
            if self.plan.remote:
                self._follow_remote()
            if self.run.handed_over == handed_over:
                return

    def _follow_remote(self) -> None:
        git, tip = Git(self.home.root), Remote(self.home, self.plan).tip()
        head = git("rev-parse", "HEAD")
        if (
            head != tip
            and git.branch() == self.plan.branch
            and git.contains(head, tip)
            and not git.in_the_way(head, tip)
        ):
            git.fast_forward(head, tip)
        News.tell(self.home, self.board, f"The results are on {self.plan.remote}/{self.plan.branch}.")

    def _has_work_in_qa(self) -> bool:
        return bool(queries.unit_numbers_in(self.board, self.board.roles["qa"]))

    def _all_built(self) -> bool:
        """What --max-units left untouched is no failure. What is blocked or skipped is."""
        board, run = self.board, self.run
        outcomes = [(builds.load(board, task) or builds.Build(task)).outcome for task in run.started]
        limited = not run.may_start(0) and bool(claiming.candidates(self.home, board))
        left = queries.unit_numbers_in(board, board.roles["sprint"])
        return set(outcomes) <= {"built"} and (limited or not left)

    def _shifts(self, plugin: str, lanes: list[int], flow: str = "") -> None:
        reports: queue.SimpleQueue[bytes | int] = queue.SimpleQueue()
        processes = [
            self._start(json.dumps({"plugin": plugin, "lane": lane, "flow": flow})) for lane in lanes
        ]
        try:
            for process in processes:
                threading.Thread(target=_forward, args=(process, reports), daemon=True).start()
            for _ in processes:
                while isinstance(report := reports.get(), bytes):
                    self.listener(json.loads(report))
                if report:  # at once, since the others may be waiting for its unit
                    self._stop("A process of the run ended unexpectedly. Nothing was lost: run again.")
                    reap_leftovers()
        finally:
            for process in processes:
                assert process.stdin
                process.stdin.close()  # on which it ends, with all that it started
            for process in processes:
                process.wait()

    def _start(self, orders: str) -> "subprocess.Popen[bytes]":
        command = jobs.python_command(f"{__package__}.shift:main", orders)
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.home.root, stdin=pipe, stdout=pipe, start_new_session=True)

    def _stop(self, reason: str) -> None:
        with Run.changing(self.home, self.board) as run:
            run.stopped = run.stopped or reason

    def _pass_on_news(self) -> None:
        for line in News.take(self.home, self.board):
            self.listener(event("note", text=line))


def _forward(process: "subprocess.Popen[bytes]", reports: "queue.SimpleQueue[bytes | int]") -> None:
    """Its lines, and then its exit status."""
    assert process.stdout
    with process.stdout:
        for line in process.stdout:
            reports.put(line)
    reports.put(process.wait())
