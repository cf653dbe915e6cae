"""The one job that a lane has for a worker, from its launch to its report.

Only hooks call `launch` and `report`, so nothing that the main thread says can stand in for a worker.
"""

import os
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Self

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.errors import TodoriError
from todori_core.workers import roles
from todori_core.workers.protocol import Turn
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project

if TYPE_CHECKING:
    from todori_core.workers.ticket import Ticket

SILENT_LAUNCHES = 3
LONGEST_JOB_SECONDS = 3600

_RELAUNCHED = "\nAn earlier worker was cut off. Some of its edits may be in place: read before you edit.\n"

FlowName = Literal["execute", "review"]


@dataclass
class Permissions:
    """What an architect may run, besides what every architect may."""

    checks: list[dict[str, Any]] = field(default_factory=list)
    allowed_commands: list[str] = field(default_factory=list)  # the setting's patterns
    approved_commands: list[str] = field(default_factory=list)  # for this unit alone


@dataclass
class Activity:
    """What the guard has seen a builder do, or try."""

    written: list[str] = field(default_factory=list)
    overreached: bool = False  # the builder tried one file too many
    impossible_writes: dict[str, str] = field(default_factory=dict)  # by path, the cause
    refused_commands: list[str] = field(default_factory=list)


@dataclass
class Assignment(Stored):
    kind = "assignment"
    per_lane = True

    flow: FlowName
    task: int
    agent: str
    model: str
    brief: str
    # For a reviewer: what it judges, and so where its evidence must exist.
    criteria: int = 0
    ticket: str = ""
    base: str = ""
    revision: str = ""  # empty for the user's working tree
    concerns: int = 0
    state: Literal["waiting", "running", "reported"] = "waiting"
    launches: int = 0
    session: str = ""
    worker: str = ""  # the host's id for the agent, known from its first hook call
    host: str = ""  # the Claude Code process in whose background the worker runs
    launched: float = 0
    sent_back: bool = False
    message: str = ""
    folder: str = ""  # where the worker stood, which may be below the repository's root
    workbench: str = ""  # the audit's workers have none, and read the user's checkout
    permissions: Permissions = field(default_factory=Permissions)
    activity: Activity = field(default_factory=Activity)

    @property
    def in_background(self) -> bool:
        """Such a worker outlives /clear, but not its process."""
        here = self.state == "running" and self.host == os.environ.get("CLAUDE_PID")
        return here and time.time() < self.launched + LONGEST_JOB_SECONDS

    @property
    def needs_worker(self) -> bool:
        return self.state != "reported" and not self.in_background and self.launches < SILENT_LAUNCHES

    @property
    def full_brief(self) -> str:
        return self.brief + (_RELAUNCHED if self.launched and self.agent in roles.WRITERS else "")

    @classmethod
    def for_review(cls, flow: FlowName, ticket: "Ticket", brief: str, base: str, revision: str) -> Self:
        subject = (len(ticket.criteria), ticket.fingerprint, base, revision)
        return cls(flow, ticket.task.number, roles.REVIEWER, "sonnet", brief, *subject)

    def turn(self) -> Turn:
        return Turn("agent", agent=self.agent, prompt=task_id(self.task))


@dataclass
class Dismissed(Stored):
    """Workers whose job is over. The host can wake one again, and it must then neither write nor report."""

    kind = "dismissed"
    per_lane = True

    workers: list[str] = field(default_factory=list)


def launch(project: Project, board: Board, assignment: Assignment, session: str, worker: str = "") -> None:
    with board.transaction():
        _dismiss(project, board, assignment.worker)
        assignment.state, assignment.session, assignment.worker = "running", session, worker
        assignment.launches, assignment.sent_back = assignment.launches + 1, False
        assignment.host, assignment.launched = "", time.time()
        assignment.save(project, board)


def interrupt(project: Project, board: Board) -> None:
    """The worker was stopped from outside, so its launch does not count, and nor does what it says next."""
    with board.transaction():
        assignment = Assignment.load(project, board)
        if assignment and assignment.state == "running":
            _dismiss(project, board, assignment.worker)
            assignment.state, assignment.launches = "waiting", assignment.launches - 1
            assignment.save(project, board)


def run_in_background(project: Project, board: Board, assignment: Assignment) -> None:
    assignment.host = os.environ.get("CLAUDE_PID", "")
    assignment.save(project, board)


def note_ended(project: Project, board: Board, worker: str, *, out_of_turns: bool = False) -> None:
    """It gave no report. An error or a stop is not its fault, but to use up its turns is a failed try."""
    with board.transaction():
        assignment = Assignment.load(project, board)
        if assignment and (assignment.worker, assignment.state) == (worker, "running"):
            assignment.state, assignment.message = "reported" if out_of_turns else "waiting", ""
            assignment.save(project, board)


def of_worker(
    project: Project, board: Board, agent: str, session: str, worker: str, *, reported: bool = False
) -> Assignment | None:
    """The running assignment, if this is the worker that was launched for it."""
    with board.transaction():
        assignment = Assignment.load(project, board)
        if not assignment or assignment.agent != agent or not (reported or assignment.state == "running"):
            return None
        # The first to call from the launching conversation is the one. /clear then changes its session.
        if (
            not assignment.worker
            and assignment.session == session
            and not is_dismissed(project, board, worker)
        ):
            assignment.worker = worker
            assignment.save(project, board)
        return assignment if worker and assignment.worker == worker else None


def is_dismissed(project: Project, board: Board, worker: str) -> bool:
    return worker in (Dismissed.load(project, board) or Dismissed()).workers


def has_had_job(project: Project, board: Board, worker: str) -> bool:
    assignment = Assignment.load(project, board)
    return bool(assignment and assignment.worker == worker) or is_dismissed(project, board, worker)


def close(project: Project, board: Board) -> None:
    with board.transaction():
        if assignment := Assignment.load(project, board):
            _dismiss(project, board, assignment.worker)
            Assignment.remove(project, board)


def await_report(project: Project, board: Board, assignment: Assignment) -> Turn:
    """Ask for the worker, unless it keeps ending with no report. That is not the ticket's fault."""
    if assignment.in_background:
        return Turn("step", [f"{assignment.agent} is still working."], waiting=True)
    if assignment.needs_worker:
        return assignment.turn()
    close(project, board)
    raise TodoriError(
        f"{assignment.agent} ended {SILENT_LAUNCHES} times with no report on {task_id(assignment.task)}.",
        f"Look for a usage limit or an outage, then resume with /todoist-{assignment.flow}.",
    )


def _dismiss(project: Project, board: Board, worker: str) -> None:
    if worker:
        earlier = (Dismissed.load(project, board) or Dismissed()).workers
        Dismissed([*earlier[-200:], worker]).save(project, board)
