"""What the board remembers of each plan and its spec."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.versioned import Document, Versioned
from todori_core.errors import TodoriError
from todori_core.planning import stories
from todori_core.text import folded, one_line


def _requirements_become_listed(old: Document) -> Document:
    new = dict(old)
    new["listed"] = new.pop("requirements")
    return new


@dataclass
class StoredPlan(Versioned):
    """What a plan and its spec said when it was last stored."""

    upgrades = (_requirements_become_listed,)

    title: str
    spec: str = ""
    spec_mark: str = ""
    passages: list[list[Any]] = field(default_factory=list)
    out_of_scope: dict[str, str] = field(default_factory=dict)
    # By a story's folded key: the words of each passage that it names and that had left the spec.
    gone: dict[str, dict[str, str]] = field(default_factory=dict)
    # These are for plans from 0.1.0: see spec/first_format.py.
    listed: list[list[Any]] = field(default_factory=list)
    kept: list[Any] = field(default_factory=lambda: [[], {}, {}])


def file_mark(path: Path) -> str:
    """Shows that a spec is as it was, without the cost of splitting it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def load(board: Board, title: str) -> StoredPlan | None:
    document = records.load(board, "plan", folded(title))
    return StoredPlan.from_document(document) if document else None


def save(board: Board, plan: StoredPlan) -> None:
    records.save(board, "plan", folded(plan.title), plan.to_document())


def load_recorded(board: Board) -> dict[str, StoredPlan]:
    """By folded title, the one stored longest ago first."""
    return {name: StoredPlan.from_document(document) for name, document in records.each(board, "plan")}


def load_all(board: Board) -> dict[str, StoredPlan]:
    """Also the plans whose stories came from another clone, which are known by those alone."""
    plans = {}
    for name, tasks in stories.by_plan(board).items():
        plans[name] = StoredPlan(title=next(iter(tasks.values())).details["plan"])
    return plans | load_recorded(board)


def of_spec(board: Board, root: Path, spec: Path) -> dict[str, StoredPlan]:
    return {name: plan for name, plan in load_recorded(board).items() if root / plan.spec == spec.resolve()}


def named(plans: dict[str, StoredPlan], name: str) -> dict[str, StoredPlan]:
    """`name` is a title or a plan file."""
    if folded(name) not in plans and Path(name).is_file():
        from todori_core.planning.plan import Plan
        from todori_core.planning.plan_file import read_document

        name = str(Plan.respelled(read_document(Path(name)).data).get("title"))
    if folded(name) not in plans:
        titles = ", ".join(stored.title for stored in plans.values())
        advice = f"Name one of: {titles}." if plans else "Store one with: todori ticket PLAN"
        raise TodoriError(f'No plan "{one_line(name, 80)}" is stored.', advice)
    return {folded(name): plans[folded(name)]}
