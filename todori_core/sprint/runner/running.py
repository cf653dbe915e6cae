"""A whole run: it starts the processes that do the work, and passes on what they report."""

import json
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.claude.version import installed_version, require_supported
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import claiming, machine, shelf, single_ticket, summary
from todori_core.sprint.runner import headless, recovery, worker_plugin
from todori_core.sprint.runner.events import Event, event
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.state import SingleTicket, Sprint, Unit
from todori_core.sprint.wishes import Wish
from todori_core.workers import driver, jobs, locks
from todori_core.workers.news import News
from todori_core.workspace import landing
from todori_core.workspace.checkouts.places import remove_lane
from todori_core.workspace.git import Git
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project
from todori_core.workspace.starting_place import require_good_start

Listener = Callable[[Event], None]


class Runner:
    def __init__(self, project: Project, board: Board, plan: Run, listener: Listener) -> None:
        self.project, self.board, self.plan, self.listener = project, board, plan, listener

    @property
    def run(self) -> Run:
        return Run.load(self.project, self.board) or self.plan

    def execute(self, *, boost: bool, take_over: bool, audit: str | None) -> bool:
        """Whether nothing failed. `audit` names the module of the flow to go on with."""
        project, board = self.project, self.board
        passed = only_waits = False
        with self._driving(take_over=take_over) as plugin:
            SingleTicket.remove(project, board)
            Sprint.resume(project, board, boost=boost)
            News.catch_up(project, board)
            self._pass_on_news()
            self._build(plugin)
            passed = self._all_built(excused=set())
            only_waits = self._all_built(excused=self._held_up_by_user())
            if not self.run.stopped:
                News.tell(project, board, *machine.end_sprint(project, board, audit_follows=bool(audit)))
            if audit and not self.run.stopped and self._has_work_in_qa():
                self._pass_on_news()
                self._start_lanes(plugin, [0], audit)
                if self._has_work_in_qa():
                    passed = only_waits = False
        return self._end(passed=passed) or (only_waits and not self.run.stopped)

    def build_wish(self, wish: Wish, *, take_over: bool) -> bool:
        """Build the wish's ticket and no other. Returns whether its commit has landed."""
        project, board = self.project, self.board
        landed = False
        with self._driving(take_over=take_over) as plugin:
            News.catch_up(project, board)
            single_ticket.begin(project, board, wish)
            self._pass_on_news()
            self._build(plugin)
            single = SingleTicket.load(project, board)
            if single and not self.run.stopped:
                landed = single.task in single.finished and self._outcome(single.task) == "built"
                News.tell(project, board, *summary.single_ticket_lines(project, board, single))
            if landed:
                SingleTicket.remove(project, board)
        return self._end(passed=landed)

    @contextmanager
    def _driving(self, *, take_over: bool) -> Iterator[str]:
        """Hold the checkout's pipeline, and yield the folder of the workers' plugin. Ctrl-C stops the run."""
        project, board = self.project, self.board
        self._require_possible(take_over)
        with locks.exclusively(project), unwinding_on_signals(), tempfile.TemporaryDirectory() as plugin:
            recovery.clear_lanes(project, board)
            worker_plugin.write(project, Path(plugin))
            self.plan.save(project, board)
            try:
                yield plugin
            except KeyboardInterrupt:
                self._stop("Interrupted. Run again to go on from here.")
            News.catch_up(project, board)
            self._pass_on_news()

    def _end(self, *, passed: bool) -> bool:
        run = self.run
        passed = passed and not run.stopped
        self.listener(event("end", passed=passed, cost=round(run.cost, 6), stopped=run.stopped or None))
        return passed

    def _outcome(self, task: int) -> builds.Outcome:
        return (builds.load(self.board, task) or builds.Build(task)).outcome

    def _require_possible(self, take_over: bool) -> None:
        require_good_start(self.project)
        require_supported(installed_version(headless.find_claude()))
        driver.check_in(self.project, self.board, "", take_over=take_over)
        git, remote = Git(self.project.root), self.plan.remote
        if remote and remote not in git("remote").split():
            raise TodoriError(f"There is no git remote named {remote}.", "See: git remote -v")
        if remote and git.optional("check-ref-format", f"refs/heads/{self.plan.branch}") is None:
            raise TodoriError(f"{self.plan.branch} cannot name a branch.", "Choose another --branch.")
        if remote and Unit.load(self.project, self.board):
            raise TodoriError(
                "A story is in progress here, with no lease.", "Finish it first: todori run --max-units 1"
            )

    def _build(self, plugin: str) -> None:
        """Lane 0 is the one that the skills use too. It goes first, alone, since it may hold a unit."""
        if not self.plan.remote:
            self._start_lanes(plugin, [0])
        if self.run.stopped or not self.plan.is_parallel:
            return
        lanes = list(range(1, self.plan.jobs + 1))
        try:
            self._start_lanes(plugin, lanes)
        finally:
            recovery.clear_lanes(self.project, self.board)
            for lane in lanes:
                remove_lane(replace(self.project, lane=lane))
        if self.plan.remote:
            self._follow_remote()

    def _follow_remote(self) -> None:
        from todori_core.sprint.runner.remote import Remote  # it loads all that builds a unit

        git, tip = Git(self.project.root), Remote(self.project, self.plan).tip()
        head = git("rev-parse", "HEAD")
        if (
            head != tip
            and git.branch() == self.plan.branch
            and git.contains(head, tip)
            and not landing.files_in_the_way(git, head, tip)
        ):
            landing.fast_forward(git, head, tip)
        News.tell(self.project, self.board, f"The results are on {self.plan.remote}/{self.plan.branch}.")

    def _has_work_in_qa(self) -> bool:
        return bool(queries.unit_numbers_in(self.board, self.board.roles["qa"]))

    def _held_up_by_user(self) -> set[int]:
        """The units that wait for the user, and those that wait on nothing but such units."""
        board = self.board
        held_up = {task for task in summary.waiting_for_user(board) if not _has_failed(board, task)}
        needs = {
            task.number: {queries.get(board, needed).root for needed in task.waits_on}
            for task in queries.units_in(board, board.roles["sprint"])
            if task.waits_on and task.status != "blocked"
        }
        while more := {task for task, needed in needs.items() if needed <= held_up} - held_up:
            held_up |= more
        return held_up

    def _all_built(self, excused: set[int]) -> bool:
        """What --max-units left untouched is no failure. What is blocked or skipped is, unless excused."""
        board, run = self.board, self.run
        outcomes = [self._outcome(task) for task in run.started if task not in excused]
        limited = not run.may_start(0) and bool(claiming.candidates(self.project, board))
        left = queries.unit_numbers_in(board, board.roles["sprint"]) - excused
        return set(outcomes) <= {"built"} and (limited or not left)

    def _start_lanes(self, plugin: str, lanes: list[int], flow: str = "") -> None:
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
        command = jobs.python_command(f"{__package__}.lane:main", orders)
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.project.root, stdin=pipe, stdout=pipe, start_new_session=True
        )

    def _stop(self, reason: str) -> None:
        with Run.changing(self.project, self.board) as run:
            run.stopped = run.stopped or reason

    def _pass_on_news(self) -> None:
        for line in News.take(self.project, self.board):
            self.listener(event("note", text=line))


def _has_failed(board: Board, task: int) -> bool:
    """One that used up its fix rounds may ask for a refused command too, and has failed all the same."""
    shelved = shelf.look(board, task)
    return shelved is not None and shelved.parking.kind == "failed"


def _forward(process: "subprocess.Popen[bytes]", reports: "queue.SimpleQueue[bytes | int]") -> None:
    """Its lines, and then its exit status."""
    assert process.stdout
    with process.stdout:
        for line in process.stdout:
            reports.put(line)
    reports.put(process.wait())
