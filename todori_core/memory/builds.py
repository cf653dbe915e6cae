"""What the pipeline spent on each unit, and what came of it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.board.versioned import Versioned
from todori_core.memory import bills
from todori_core.memory.bills import Bill
from todori_core.memory.evidence import Evidence
from todori_core.text import counted

Outcome = Literal["", "built", "parked", "undone"]
_ROLES = ("investigator", "builder", "architect", "reviewer", "audit", "relay")


class WorkerRun(TypedDict):
    agent: str  # ae-builder, …
    model: str
    tokens: int  # the size of its context at the end, as the host reported it; 0 if it did not
    overhead: int  # the part of that which was there before it read or wrote anything; 0 if unknown
    billed: NotRequired[Bill]  # the first release kept none, and a worker that is killed reports none
    relay: NotRequired[Bill]  # of the main thread around it, under a skill


@dataclass
class Build(Versioned):
    task: int
    outcome: Outcome = ""
    rounds: int = 0  # fix rounds
    workers: list[WorkerRun] = field(default_factory=list)
    audit_workers: list[WorkerRun] = field(default_factory=list)
    commits: list[str] = field(default_factory=list)  # oldest first; a unit that came back has several
    files: list[str] = field(default_factory=list)
    checks: dict[str, str] = field(default_factory=dict)  # name: status
    reason: str = ""  # why it was parked
    failure: str = ""  # its last findings or output, which stay off the ticket
    attempt: str = ""  # the git ref that keeps a parked attempt
    finished: str = ""
    summary: str = ""  # the architect's
    notes: list[str] = field(default_factory=list)  # the builders'
    remarks: list[str] = field(default_factory=list)  # the reviewer's risks and questions
    follow_ups: list[str] = field(default_factory=list)  # what the user must run in their own checkout
    criteria: list[str] = field(default_factory=list)  # as they were worded for `evidence`
    evidence: list[Evidence] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)  # the digests of those that its reviewer was shown
    passed_wording: str = ""  # the ticket's fingerprint, for as long as the sprint's verdict stands
    audited_criteria: list[str] = field(default_factory=list)
    audited: list[Evidence] = field(default_factory=list)  # of the last audit that it passed
    accepted: dict[str, str] = field(
        default_factory=dict
    )  # by concern, the reviewer's reason for accepting it

    @property
    def said(self) -> list[str]:
        """All that its workers had to tell the user."""
        summary = [f"summary: {self.summary}"] if self.summary and self.outcome == "built" else []
        return [
            *summary,
            *(f"note: {note}" for note in self.notes),
            *accepted_lines(self.accepted),
            *self.remarks,
        ]

    def graded(self, task: Task) -> tuple[list[str], list[Evidence]]:
        """The criteria that the task was held to, and their evidence, for as long as that counts."""
        if task.standing != "verified":
            return [], []
        if task.proof.startswith("audited"):
            return self.audited_criteria, self.audited
        return self.criteria, self.evidence

    @property
    def tokens(self) -> int:
        """The sum of its workers' contexts, by which stories are sized. What they were billed is more."""
        return sum(worker["tokens"] for worker in self.workers)


def accepted_lines(accepted: dict[str, str]) -> list[str]:
    return [
        f"Accepted concern: {concern}{f' ({reason})' if reason else ''}"
        for concern, reason in accepted.items()
    ]


def load(board: Board, task: int) -> Build | None:
    data = records.load(board, "build", str(task))
    return Build.from_document(data) if data else None


def load_all(board: Board) -> list[Build]:
    """The one that changed longest ago comes first."""
    return [Build.from_document(data) for data in records.load_all(board, "build").values()]


def save(board: Board, build: Build) -> None:
    records.save(board, "build", str(build.task), build.to_document())


def bills_by_role(spent: list[Build]) -> dict[str, Bill]:
    """Each agent of the sprint is a role. So are the audit's workers together, and the main thread."""
    by_role: dict[str, list[Bill]] = defaultdict(list)
    for build in spent:
        for run in build.workers:
            if "billed" in run:
                by_role[run["agent"].removeprefix("ae-")].append(run["billed"])
        by_role["audit"] += [run["billed"] for run in build.audit_workers if "billed" in run]
    by_role["relay"] = [run["relay"] for run in _all_runs(spent) if "relay" in run]
    return {role: bills.add_up(by_role[role]) for role in _ROLES if by_role[role]}


def total_bill(spent: list[Build]) -> Bill:
    return bills.add_up(list(bills_by_role(spent).values()))


def count_unbilled_workers(spent: list[Build]) -> int:
    return sum("billed" not in run for run in _all_runs(spent))


def bill_lines(spent: list[Build]) -> list[str]:
    """The table by role. It has no lines if no bill was recorded."""
    return bills.table_lines(bills_by_role(spent))


def cost_text(spent: list[Build]) -> str:
    """Such as "$0.12, 210,400 tokens billed, 0 fix rounds (sonnet ×2)"."""
    models = Counter(run["model"] for run in _all_runs(spent))
    runs = ", ".join(f"{model} ×{times}" for model, times in models.items())
    rounds = counted(sum(build.rounds for build in spent), "fix round")
    return f"{_amount_text(spent)}, {rounds}{f' ({runs})' if runs else ''}"


def _amount_text(spent: list[Build]) -> str:
    total, unbilled = total_bill(spent), count_unbilled_workers(spent)
    if unbilled and not bills.count_tokens(total):
        return f"{sum(build.tokens for build in spent):,} tokens"
    text = f"{bills.count_tokens(total):,} tokens billed"
    if total["dollars"] is not None:
        text = f"{bills.dollars_text(total['dollars'])}, {text}"
    if unbilled:
        text += f" (without {counted(unbilled, 'worker')} whose bill was not recorded)"
    return text


def _all_runs(spent: list[Build]) -> list[WorkerRun]:
    return [run for build in spent for run in (*build.workers, *build.audit_workers)]
