"""What a task is."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Status = Literal["pending", "in-progress", "blocked", "done", "deferred", "cancelled"]
Role = Literal["backlog", "sprint", "qa", "done"]
# What Todori itself established. Empty for all that a person moved, closed or redefined.
Proof = Literal["", "built", "built-unchecked", "audited", "audited-unchecked"]
# Of a unit in QA or Done. Only a verified one has a proof that counts. Empty for work done by hand.
Standing = Literal["", "verified", "built-here", "built-elsewhere", "off-branch"]

STATUSES: tuple[Status, ...] = get_args(Status)
CLOSED: tuple[Status, ...] = ("done", "cancelled")
DEFAULT_COLUMNS: dict[Role, str] = {"backlog": "Backlog", "sprint": "Sprint", "qa": "QA", "done": "Done"}
DEFAULT_PRIORITY = 50
PRIORITY_WORDS = {
    "critical": 100, "urgent": 100, "p0": 100, "high": 75, "must": 75, "p1": 75,
    "medium": 50, "normal": 50, "should": 50, "p2": 50, "low": 25, "could": 25, "p3": 25, "p4": 10,
}  # fmt: skip


def task_id(number: int) -> str:
    return f"T{number}"


def task_ids(numbers: list[int]) -> str:
    return ", ".join(map(task_id, numbers))


def status_named(name: str) -> str:
    """A status as people and other tools spell it."""
    spelt = "-".join(name.lower().replace("_", " ").split())
    return "cancelled" if spelt == "canceled" else spelt


class Identified:
    """What every view of a task can tell."""

    __slots__ = ()
    number: int
    status: Status

    @property
    def id(self) -> str:
        return task_id(self.number)

    @property
    def closed(self) -> bool:
        return self.status in CLOSED


@dataclass(slots=True)
class Task(Identified):
    """A snapshot of one task. Change it through `board.changes`."""

    number: int
    uuid: str
    title: str
    description: str
    criteria: list[str]
    status: Status
    column: str
    priority: int
    effective_priority: int
    tags: list[str]
    parent: int | None
    root: int
    position: int
    depends_on: list[int]
    waits_on: list[int]  # the unmet dependencies; for a unit, its subtasks' outside ones too
    assignee: str | None
    assigned_at: str | None
    comments: list[dict[str, str]]  # each has uuid, author, text and created
    details: dict[str, Any]  # what a plan or an import adds: plan, key, area, covers, files, layer, …
    proof: Proof
    built: bool
    created: str
    updated: str
    completed: str | None
    standing: Standing = ""
    grades: str = ""  # of its criteria, with commas between

    @property
    def valid_proof(self) -> Proof | None:
        """While its commit is off the branch, the proof is kept but does not count."""
        return None if self.standing == "off-branch" else self.proof or None

    @property
    def live(self) -> bool:
        """Still to be built."""
        return not self.built and not self.closed

    def without_texts(self) -> "Task":
        """Drop what is most of its size, for whoever keeps a whole board in order to sort it."""
        self.description, self.criteria, self.comments, self.details = "", [], [], {}
        return self

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "uuid": self.uuid,
            "title": self.title,
            "description": self.description,
            "criteria": self.criteria,
            "status": self.status,
            "column": self.column,
            "priority": self.priority,
            "effective_priority": self.effective_priority,
            "tags": self.tags,
            "parent": None if self.parent is None else task_id(self.parent),
            "depends_on": [task_id(number) for number in self.depends_on],
            "waits_on": [task_id(number) for number in self.waits_on],
            "assignee": self.assignee,
            "assigned_at": self.assigned_at,
            "comments": self.comments,
            "details": self.details,
            "proof": self.valid_proof,
            "created": self.created,
            "updated": self.updated,
            "completed": self.completed,
        }
