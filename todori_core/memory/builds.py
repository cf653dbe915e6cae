"""What the pipeline spent on each unit, and what came of it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.board.versioned import Versioned
from todori_core.memory.evidence import Evidence
from todori_core.text import counted

Outcome = Literal["", "built", "parked", "undone"]


class WorkerRun(TypedDict):
    agent: str  # ae-builder, …
    model: str
    tokens: int  # the size of its context at the end, as the host reported it; 0 if it did not
    overhead: int  # the part of that which was there before it read or wrote anything; 0 if unknown


@dataclass
class Build(Versioned):
    task: int
    outcome: Outcome = ""
    rounds: int = 0  # fix rounds
    workers: list[WorkerRun] = field(default_factory=list)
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


def cost_text(spent: list[Build]) -> str:
    models = Counter(worker["model"] for build in spent for worker in build.workers)
    tokens, rounds = sum(build.tokens for build in spent), sum(build.rounds for build in spent)
    runs = ", ".join(f"{model} ×{times}" for model, times in models.items())
    return f"{tokens:,} tokens, {counted(rounds, 'fix round')}{f' ({runs})' if runs else ''}"
