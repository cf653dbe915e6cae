"""Where a sprint stands. All of it is on the board, so /clear and crashes lose nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from todori_core.board.store import Board
from todori_core.board.walks import Walk
from todori_core.memory.evidence import Evidence
from todori_core.sprint.upgrades import unit_from_version_1
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project

Stage = Literal["prepare", "locate", "build", "check", "review", "commit", "finish", "park"]
ParkingKind = Literal[
    "failed",
    "question",  # a worker is blocked, and waits for the user's answer
    "approval",  # it waits for the user's yes to new dependencies
    "unproved",  # its bug could not be reproduced, and it waits for the user to accept that
    "files",  # it has passed, and waits for files that the user has changed
    "withdrawn",  # a person took the ticket away
    "shelved",  # its run ended first, or a commit that it needs has left the branch
    "suspended",  # `todori do` needs the workbench, and the ticket stays as it is
]

FIX_ROUNDS = 2
PARKED_IN_A_ROW = 3
LOST_WORKBENCHES = 3
OLD_FAILURES = "has only old failures"  # a check's status
MEND_WALK = "Mend the code, and try it with `todori walk`."  # how the feedback of a failed walk begins
# SQL for the numbers of the units that `todori do` has interrupted.
SUSPENDED = """SELECT CAST(key AS INTEGER) FROM records
    WHERE kind = 'shelf' AND json_valid(data) AND json_extract(data, '$.parking.kind') = 'suspended'"""


@dataclass
class Rules:
    """Fixed when the unit is claimed, so that no change to the tree or the settings loosens them."""

    checks: list[dict[str, Any]] = field(default_factory=list)
    allowed_dependencies: bool | list[str] = False
    allowed_commands: list[str] = field(default_factory=list)
    starts_product: bool = False  # its base has no code yet


@dataclass
class Route:
    """Where the work lies, and who does it."""

    locations: list[str] = field(default_factory=list)  # the investigator's receipt
    files: list[str] = field(default_factory=list)  # where the work is expected
    agent: str = ""
    model: str = ""  # the builder's
    rerouted: bool = False  # once the other agent has had it, the architect cannot decline


@dataclass
class Attempt:
    """The work so far."""

    base: str = ""  # the commit that it stands on
    commit: str = ""  # the workbench's last snapshot; once the checks have passed it, the candidate
    finished: bool = False  # no builder has anything left to do on that snapshot
    written: list[str] = field(default_factory=list)  # the files that workers wrote with their tools
    conflicts: list[str] = field(default_factory=list)
    installed: dict[str, str] = field(default_factory=dict)  # each manifest's digest at the last install
    # By criterion, the walks that the architect has put in place of the story's.
    walks: dict[str, list[Walk]] = field(default_factory=dict)
    feedback: str = ""  # what the next worker must mend
    sent_back_for: list[str] = field(
        default_factory=list
    )  # shortcomings of its tests; each sends it back once


@dataclass
class Account:
    """What the builders have said."""

    changes: list[str] = field(default_factory=list)
    contracts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    summary: str = ""
    refused_commands: list[str] = field(default_factory=list)  # those that a person would have been asked

    def add(
        self, changes: Sequence[str] = (), notes: Sequence[str] = (), refused: Sequence[str] = ()
    ) -> None:
        self.changes = list(dict.fromkeys([*self.changes, *changes]))
        self.notes = list(dict.fromkeys([*self.notes, *notes]))
        self.refused_commands = list(dict.fromkeys([*self.refused_commands, *refused]))


@dataclass
class Gate:
    """What the checks have established about the candidate."""

    statuses: dict[str, str] = field(default_factory=dict)
    still_failing: list[str] = field(default_factory=list)  # from before the unit
    unchecked: list[str] = field(default_factory=list)
    tests: dict[str, str] = field(default_factory=dict)  # those that it adds or changes, with what was shown
    walks: list[dict[str, Any]] = field(default_factory=list)  # the results of those that passed
    seen: list[int] = field(default_factory=list)  # the criteria whose walks all passed
    concerns: list[str] = field(default_factory=list)
    message: str = ""  # the commit's, as the user's hooks have left it


@dataclass
class Review:
    """What the reviewers have said."""

    passed_commit: str = ""
    passed_wording: str = ""  # the ticket's fingerprint at that verdict
    evidence: list[Evidence] = field(default_factory=list)
    accepted: dict[str, str] = field(default_factory=dict)  # by concern, the reviewer's reason
    prose: list[str] = field(default_factory=list)  # whatever else the last reviewer wrote
    remarks: list[str] = field(default_factory=list)  # the last reviewer's risks and questions
    findings: list[str] = field(default_factory=list)  # a reviewer's bugs, until another has passed the work
    rejected_tree: str = ""  # the tree that they are about, and the architect's walks
    overruled: list[str] = field(default_factory=list)  # those that a stronger reviewer dismissed instead


@dataclass
class Parking:
    """Why the unit leaves without a commit."""

    kind: ParkingKind = "failed"
    reason: str = ""
    needs: list[str] = field(default_factory=list)  # the dependencies or files that it waits for
    ref: str = ""  # keeps its attempt

    @property
    def waits_for_user(self) -> bool:
        return self.kind in ("question", "approval", "unproved", "files")


@dataclass
class Unit(Stored):
    """The unit in progress."""

    kind = "unit"
    per_lane = True
    upgrades = (unit_from_version_1,)

    task: int
    title: str
    owner: str
    branch: str
    rules: Rules
    stage: Stage = "prepare"
    round: int = 0
    workbench: str = ""
    lost_workbenches: int = 0
    route: Route = field(default_factory=Route)
    attempt: Attempt = field(default_factory=Attempt)
    account: Account = field(default_factory=Account)
    gate: Gate = field(default_factory=Gate)
    review: Review = field(default_factory=Review)
    parking: Parking = field(default_factory=Parking)
    commit: str = ""  # the one that lands


@dataclass
class Sprint(Stored):
    """One run through the Sprint column."""

    kind = "sprint"

    boost: bool = False
    finished: list[int] = field(default_factory=list)  # built, parked or waiting for the user
    parked_in_a_row: int = 0
    earlier_workers: dict[str, int] = field(default_factory=dict)  # by task: those of earlier sprints
    warned: list[str] = field(default_factory=list)
    summed_up: list[int] = field(default_factory=list)  # the finished that a summary has told of

    @staticmethod
    def under_way(project: Project, board: Board) -> "Sprint":
        """What the pipeline is building in this checkout: a single ticket, or else the sprint."""
        return SingleTicket.load(project, board) or Sprint.load(project, board) or Sprint()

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
class SingleTicket(Sprint):
    """The run of `todori do`. While it is on the board, no other ticket is built in the checkout."""

    kind = "single-ticket"

    task: int = 0
    command: str = "todori do"  # as the user typed it


@dataclass
class PausedSprint(Stored):
    """A sprint that ended with units that wait for the user. Once they have answered, it goes on."""

    kind = "paused-sprint"

    sprint: dict[str, Any]
    waiting: list[int]

    @classmethod
    def reopen(cls, project: Project, board: Board, task: int) -> None:
        with board.transaction():
            paused = cls.load(project, board)
            if paused and task in paused.waiting and not Sprint.has_begun(project, board):
                Sprint.from_document(paused.sprint).save(project, board)
                cls.remove(project, board)
