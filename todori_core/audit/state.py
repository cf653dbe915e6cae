"""Where the audit stands. SessionStart reads this, so it needs the standard library alone."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from todori_core.board.versioned import Document
from todori_core.memory.evidence import Evidence as Graded
from todori_core.workers.stored import Stored

# `unverified` is no pass, but nothing was found against the code, so it is not built again.
Outcome = Literal["passed", "failed", "unverified"]
# How a ticket's files are known. The last three are guesses.
Source = Literal["built", "elsewhere", "commits", "planned", "diff", "located", "none"]
NOT_SEEN = "UI not verified:"  # how a doubt about a ticket's pages begins


class Scope(TypedDict):
    """The code that a ticket is audited on."""

    source: Source
    at_head: bool  # else the working tree
    revision: str  # of the working tree, only the process that took the snapshot can read this
    tree: str  # any process can read this once `Scopes.holds` has said yes
    base: str  # where a file that the ticket deleted can still be found
    files: list[str]
    commits: list[str]


class CheckRun(TypedDict):
    name: str
    command: str
    status: str
    seconds: float
    output: str
    unowned: list[str]  # the failures that no ticket answers for


class Smoke(TypedDict):
    """One pass of the checks over one tree."""

    revision: str
    at_head: bool
    checks: list[CheckRun]
    unchecked: list[str]
    charged: list[str]  # the failures that a ticket answers for


class Shot(TypedDict):
    """One page at one width."""

    route: str
    width: str
    image: str  # relative to the project; empty if there is none
    status: int
    fault: str  # the page is broken
    doubt: str  # the page could not be seen
    notes: list[str]  # console errors and failed requests
    criterion: NotRequired[int]  # if this is where a walk for that criterion ended
    was_judged: NotRequired[bool]  # the sprint's reviewer was shown this very picture


class ReplayedProof(TypedDict):
    """A test that proved a criterion in the sprint, tried again on the audited code."""

    test: str
    holds: bool
    shown: str


class Case(TypedDict):
    """All that code can establish about a ticket before its reviewer starts."""

    ticket: str  # the wording and routes for which this holds
    scope: Scope
    faults: list[str]
    doubts: list[str]
    unchecked: list[str]
    red_tests: list[str]  # checks whose failures may be this ticket's, if its files were guessed wrong
    shots: list[Shot]
    replayed: list[ReplayedProof]
    to_judge: list[str]  # why it needs a reviewer
    seen: NotRequired[list[int]]  # the criteria whose walks all passed
    walked: NotRequired[list[str]]  # the pages that its walks were on
    concerns: NotRequired[list[str]]  # for its reviewer to answer


class Evidence(TypedDict):
    criterion: int
    path: str
    line: int


class Finding(TypedDict):
    severity: str
    path: str
    text: str
    line: str  # all of it, as the reviewer's receipt has it


class Review(TypedDict):
    """A reviewer's usable receipt."""

    subject: str  # stands for the tree, the wording and the pages that it is about
    evidence: list[Evidence]
    findings: list[Finding]
    graded: NotRequired[list[Graded]]  # by the tests that it cites
    prose: NotRequired[list[str]]


class Result(TypedDict):
    task: int
    title: str
    criteria: list[str]
    outcome: Outcome
    reasons: list[str]
    case: Case
    review: Review | None
    graded: NotRequired[list[Graded]]  # of a ticket that passed


@dataclass
class Request(Stored):
    """The tickets that the user named. Without one, the audit takes all of QA."""

    kind = "audit-request"

    references: list[str] = field(default_factory=list)


def _audit_from_version_1(old: Document) -> Document:
    """Its open cases are made again, with replays. A reviewer has judged each of its results."""
    results = {}
    for task, result in old.get("results", {}).items():
        case = {**result["case"], "replayed": [], "to_judge": ["an earlier Todori began this audit"]}
        results[task] = {**result, "case": case}
    return {**old, "cases": {}, "results": results}


@dataclass
class Audit(Stored):
    """One run, from its first step to its report. Tickets are keyed by id."""

    kind = "audit-run"
    upgrades = (_audit_from_version_1,)

    started: float = 0
    settings: str = ""  # stands for those under which the cases were made
    located: dict[str, list[str]] = field(default_factory=dict)  # by wording, the investigator's files
    smoke: dict[str, Smoke] = field(default_factory=dict)  # by tree
    cases: dict[str, Case] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)


@dataclass
class TestOutcomes(Stored):
    """How each test ended in the run's checks. It can be long, so it is no part of `Audit`."""

    kind = "audit-tests"

    by_tree: dict[str, dict[str, str]] = field(default_factory=dict)


class Verdict(TypedDict):
    task: str
    title: str
    outcome: Outcome
    column: str  # where the audit found the ticket
    reasons: list[str]
    findings: list[Finding]


@dataclass
class History(Stored):
    """What outlasts a run, until the queue drains or a week has passed."""

    kind = "audit-history"

    since: float = 0
    reviews: dict[str, Review] = field(default_factory=dict)  # of the tickets that have not passed
    verdicts: list[Verdict] = field(default_factory=list)  # oldest first

    def latest(self) -> dict[str, Verdict]:
        return {verdict["task"]: verdict for verdict in self.verdicts}
