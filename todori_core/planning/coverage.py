"""Tracing each requirement to its stories, their commits and their review."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.planning import stories
from todori_core.planning.requirements import Requirement, normal_id, read_requirements
from todori_core.text import folded, one_line

STATES = (
    "uncovered",
    "changed",
    "planned",
    "closed by hand",
    "unverified",
    "built",
    "reviewed",
    "out of scope",
)


class StoredPlan(TypedDict):
    """What a plan said of its spec when it was last stored."""

    title: str
    spec: str
    requirements: list[list[Any]]
    out_of_scope: dict[str, str]


class Trace(NamedTuple):
    requirement: Requirement
    state: str
    stories: list[tuple[Task, list[str]]]  # each with its commits
    reason: str = ""  # why it is out of scope

    def as_json(self) -> dict[str, Any]:
        requirement = self.requirement
        return {
            "id": requirement.id,
            "text": requirement.text,
            "line": requirement.line or None,
            "state": self.state,
            "reason": self.reason or None,
            "stories": [
                {
                    "id": task.id,
                    "title": task.title,
                    "column": task.column,
                    "commits": commits,
                    "proof": task.valid_proof,
                }
                for task, commits in self.stories
            ],
        }


def stored_plans(board: Board) -> dict[str, StoredPlan]:
    """By folded title. A plan whose stories came from another clone is known by them alone."""
    plans = {
        name: StoredPlan(
            title=next(iter(tasks.values())).details["plan"], spec="", requirements=[], out_of_scope={}
        )
        for name, tasks in stories.by_plan(board).items()
    }
    return plans | records.load_all(board, "plan")


def plans_of_spec(board: Board, root: Path, spec: Path) -> dict[str, StoredPlan]:
    return {name: plan for name, plan in stored_plans(board).items() if root / plan["spec"] == spec.resolve()}


def plan_named(plans: dict[str, StoredPlan], name: str) -> dict[str, StoredPlan]:
    """`name` is a title or a plan file."""
    if folded(name) not in plans and Path(name).is_file():
        from todori_core.planning.plan import Plan
        from todori_core.planning.plan_file import read_document

        name = str(Plan.respelled(read_document(Path(name)).data).get("title"))
    if folded(name) not in plans:
        titles = ", ".join(stored["title"] for stored in plans.values())
        advice = f"Name one of: {titles}." if plans else "Store one with: todori ticket PLAN"
        raise TodoriError(f'No plan "{one_line(name, 80)}" is stored.', advice)
    return {folded(name): plans[folded(name)]}


class Change(NamedTuple):
    requirement: Requirement
    kind: str = ""  # new, changed, renumbered or gone
    was: str = ""  # its id before it was renumbered


def compared(stored: StoredPlan | None, requirements: list[Requirement]) -> list[Change]:
    """What became of each requirement since the plan was stored. Its words say more than its number."""
    if not stored:
        return [Change(entry) for entry in requirements]
    before = {row[0]: Requirement(*row) for row in stored["requirements"]}
    changes: dict[str, Change] = {}
    for entry in requirements:
        if entry.id in before and before[entry.id].mark == entry.mark:
            changes[before.pop(entry.id).id] = Change(entry)
    by_mark = {entry.mark: entry.id for entry in before.values()}
    for entry in requirements:
        if entry.id not in changes and entry.mark in by_mark:
            changes[entry.id] = Change(entry, "renumbered", before.pop(by_mark.pop(entry.mark)).id)
    listed = [
        changes.get(entry.id) or Change(entry, "changed" if before.pop(entry.id, None) else "new")
        for entry in requirements
    ]
    return listed + [Change(entry._replace(line=0), "gone") for entry in before.values()]


def resolve(names: Iterable[str], requirements: list[Requirement]) -> dict[str, str | None]:
    """The id that each name means, where a name is an id in any spelling or a requirement's words."""
    known = {folded(requirement.text).rstrip("."): requirement.id for requirement in requirements}
    known |= {normal_id(requirement.id): requirement.id for requirement in requirements}
    return {name: known.get(normal_id(name)) or known.get(folded(name).rstrip(".")) for name in names}


def resolve_as_stored(
    names: list[str], stored: StoredPlan | None, requirements: list[Requirement]
) -> dict[str, str | None]:
    """Like `resolve`, for names that were written when the plan was stored."""
    then = resolve(names, [Requirement(*row) for row in stored["requirements"]] if stored else [])
    changes = compared(stored, requirements)
    moved: dict[str | None, str | None] = {x.requirement.id: None for x in changes if x.kind == "gone"}
    moved |= {change.was: change.requirement.id for change in changes if change.was}
    return {name: moved.get(then[name], now) for name, now in resolve(names, requirements).items()}


def changed_ids(stored: StoredPlan | None, requirements: list[Requirement]) -> set[str]:
    return {change.requirement.id for change in compared(stored, requirements) if change.kind == "changed"}


def current_requirements(root: Path, stored: StoredPlan) -> list[Requirement]:
    """Those of the spec as it is now, or as it was if it has gone."""
    if stored["spec"] and (root / stored["spec"]).is_file():
        return read_requirements(root / stored["spec"])
    return [Requirement(*row) for row in stored["requirements"]]


def trace(
    board: Board, stored: StoredPlan, tasks: Iterable[Task], requirements: list[Requirement]
) -> list[Trace]:
    covers = [
        (task, stories.texts(task.details.get("covers"))) for task in tasks if task.status != "cancelled"
    ]
    names = [name for _, listed in covers for name in listed]
    if not requirements:  # with no spec, the stories' own claims are all there is
        requirements = [Requirement(name, "", 0, "") for name in {normal_id(x): x for x in names}.values()]
    ids = resolve_as_stored([*names, *stored["out_of_scope"]], stored, requirements)
    covering: dict[str | None, list[tuple[Task, list[str]]]] = {}
    for task, listed in covers:
        build = builds.load(board, task.number)
        for covered in {ids[name] for name in listed}:
            covering.setdefault(covered, []).append((task, build.commits if build else []))
    dropped = {ids[name]: reason for name, reason in stored["out_of_scope"].items()}
    changed = changed_ids(stored, requirements)
    return [_trace(entry, covering.get(entry.id, []), dropped, changed) for entry in requirements]


def _trace(
    requirement: Requirement,
    covering: list[tuple[Task, list[str]]],
    dropped: Mapping[str | None, str],
    changed: set[str],
) -> Trace:
    if not covering:
        state = "out of scope" if requirement.id in dropped else "uncovered"
        return Trace(requirement, state, [], dropped.get(requirement.id, ""))
    if requirement.id in changed:
        return Trace(requirement, "changed", covering)
    return Trace(requirement, min((_state(task) for task, _ in covering), key=STATES.index), covering)


def _state(task: Task) -> str:
    if not task.built or task.standing == "off-branch":
        return "planned"
    if not task.proof:
        return "unverified" if task.standing else "closed by hand"
    return "reviewed" if task.proof.startswith("audited") else "built"
