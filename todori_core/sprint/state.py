"""Where a sprint stands. All of it is on the board, so /clear and crashes lose nothing."""

from dataclasses import dataclass, field
from typing import Any, Literal

from todori_core.board.store import Board
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project

Stage = Literal["prepare", "locate", "build", "check", "review", "commit", "finish", "park"]
# Why a unit leaves without a commit: it failed, it waits for the user's yes, a person took the ticket
# away, or it is only put aside.
Parking = Literal["failed", "approval", "withdrawn", "shelved"]

FIX_ROUNDS = 2
PARKED_IN_A_ROW = 3
OLD_FAILURES = "has only old failures"  # a check's status


@dataclass
class Unit(Stored):
    """The unit in progress."""

    kind = "unit"

    task: int
    title: str
    owner: str
    branch: str
    checks: list[dict[str, Any]]  # fixed at the start, like the setting below
    allowed_dependencies: bool | list[str]
    lane_of: str = ""  # in a worktree of `todori run`: the checkout in which it lands
    stage: Stage = "prepare"
    round: int = 0
    locations: list[str] = field(default_factory=list)  # the investigator's receipt
    files: list[str] = field(default_factory=list)  # where the work is expected
    agent: str = ""  # who builds
    model: str = ""
    rerouted: bool = False  # once too-small or too-big was said, the architect cannot decline
    feedback: str = ""  # what the next worker must mend
    findings: list[str] = field(default_factory=list)  # a reviewer's, until another has passed the work
    rejected: str = ""  # the tree that they are about
    overruled: list[str] = field(default_factory=list)  # those that a stronger reviewer dismissed instead
    setback: str = ""  # the reason for this fix round, for the user
    changes: list[str] = field(default_factory=list)
    contracts: list[str] = field(default_factory=list)
    installed: dict[str, str] = field(default_factory=dict)  # each manifest's version at the last install
    base: str = ""  # the commit that the candidate stands on
    candidate: str = ""  # a commit on no branch, which has passed the checks
    message: str = ""
    check_statuses: dict[str, str] = field(default_factory=dict)
    still_failing: list[str] = field(default_factory=list)  # from before the unit
    unchecked: list[str] = field(default_factory=list)
    reviewed: list[str] = field(default_factory=list)  # the candidate and the ticket that passed review
    notes: list[str] = field(default_factory=list)  # the reviewer's risks and questions
    carrying: str = ""  # the attempt, while its worktree moves to a newer commit
    conflicts: list[str] = field(default_factory=list)
    commit: str = ""
    left_at: Stage = "prepare"
    parking: Parking = "failed"
    reason: str = ""
    new_dependencies: list[str] = field(default_factory=list)
    attempt: str = ""

    def fail(self, reason: str, feedback: str, stage: Stage = "build") -> None:
        """Go round again, or give up. The reason goes on the ticket, so it holds no code or output."""
        self.feedback = feedback
        if self.round == FIX_ROUNDS:
            self.park(f"after {FIX_ROUNDS} fix rounds, {reason}")
        else:
            self.round, self.stage, self.setback = self.round + 1, stage, reason

    def conflict(self, paths: list[str]) -> None:
        self.conflicts, named = paths, ", ".join(paths)
        self.fail(
            f"it conflicts with newer commits in {named}",
            f"Newer commits conflict with this work in {named}. Keep what both sides intend, "
            "and remove the conflict markers.",
        )

    def park(self, reason: str, parking: Parking = "failed") -> None:
        self.left_at = self.stage
        self.stage, self.reason, self.parking = "park", reason, parking


@dataclass
class Sprint(Stored):
    """One run through the Sprint column."""

    kind = "sprint"

    boost: bool = False
    finished: list[int] = field(default_factory=list)  # built or parked
    parked_in_a_row: int = 0
    earlier_workers: dict[str, int] = field(default_factory=dict)  # by task: those of earlier sprints
    warned: list[str] = field(default_factory=list)

    @classmethod
    def has_begun(cls, project: Project, board: Board) -> bool:
        return bool((cls.load(project, board) or cls()).finished or Unit.load(project, board))

    @classmethod
    def resume(cls, project: Project, board: Board, *, boost: bool = False) -> None:
        """The user says to go on, which also lifts a stop for units parked in a row."""
        with cls.changing(project, board) as sprint:
            begun = cls.has_begun(project, board)
            sprint.boost, sprint.parked_in_a_row = boost or (sprint.boost and begun), 0


@dataclass
class PausedSprint(Stored):
    """A sprint that ended with units that wait for the user's yes. After a yes, it goes on."""

    kind = "paused-sprint"

    sprint: dict[str, Any]
    waiting: list[int]

    @classmethod
    def reopen(cls, project: Project, board: Board, task: int) -> None:
        with board.transaction():
            paused = cls.load(project, board)
            if paused and task in paused.waiting and not Sprint.has_begun(project, board):
                Sprint(**paused.sprint).save(project, board)
                cls.remove(project, board)


@dataclass
class News(Stored):
    """Lines for the user that no step has printed yet."""

    kind = "news"

    lines: list[str] = field(default_factory=list)

    @classmethod
    def tell(cls, project: Project, board: Board, *lines: str) -> None:
        with cls.changing(project, board) as news:
            news.lines += [line for line in lines if line not in news.lines]

    @classmethod
    def catch_up(
        cls, project: Project, board: Board, heard_in: Project | None = None, *, pull: bool = True
    ) -> None:
        """Exchange changes with Todoist, if the board is linked, and pass on any trouble."""
        from todori_core.todoist import mirror  # not at the top: SessionStart imports this module

        if trouble := mirror.catch_up(project, board, pull=pull):
            cls.tell(heard_in or project, board, *trouble)

    @classmethod
    def take(cls, project: Project, board: Board) -> list[str]:
        with board.transaction():
            news = cls.load(project, board) or cls()
            cls.remove(project, board)
        return news.lines
