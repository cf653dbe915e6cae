"""Putting a plan's stories on the board, where ids, progress and people's edits stay."""

from dataclasses import dataclass, field
from typing import Any, Literal

from todori_core.board import changes, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.board.walks import following_criteria, read_walks, usable_walks
from todori_core.planning import stories, subtasks
from todori_core.planning.merge import digest, merged_list
from todori_core.planning.plan import Plan, Story
from todori_core.planning.plan_file import task_number
from todori_core.planning.sentence import sentence
from todori_core.text import folded, one_line
from todori_core.workers.ticket import KINDS, kind_of

Action = Literal["added", "updated", "reopened", "unchanged", "removed", "left"]
DETAILS = ("area", "covers", "files", "routes", "walks", "decisions")
WHOLE = ("title", "description", "priority", "kind", *DETAILS)  # merged as one value each


@dataclass
class Outcome:
    key: str
    title: str
    action: Action  # "removed": by a person, from the board. "left": the plan no longer has it.
    number: int | None = None
    changed: list[str] = field(default_factory=list)
    cancelled: bool = False
    kept: list[str] = field(default_factory=list)  # where a person's edit stands against the plan's


def store(board: Board, plan: Plan, column: str) -> list[Outcome]:
    """New and reopened stories go to the column. Call it inside a transaction."""
    existing = stories.by_plan(board).get(folded(plan.title), {})
    removed = stories.removed_keys(board, plan.title)
    outcomes: dict[str, Outcome] = {}
    for story in plan.stories:
        key = folded(story.key)
        if key in existing:
            outcomes[key] = _update(board, existing[key], plan, story, column)
        elif key in removed:
            outcomes[key] = Outcome(story.key, story.title, "removed")
        else:
            outcomes[key] = _add(board, plan, story, column)
    for story in plan.stories:
        named = [outcomes[folded(x)].number if folded(x) in outcomes else task_number(x) for x in story.after]
        _link(board, outcomes[folded(story.key)], sorted({number for number in named if number}))
    board.settle()
    left = [task for key, task in existing.items() if key not in outcomes and task.status != "cancelled"]
    return [
        *outcomes.values(),
        *(Outcome(task.details["key"], task.title, "left", task.number) for task in left),
    ]


def _values(plan: Plan, story: Story) -> dict[str, Any]:
    values = story.model_dump(include={"title", "priority", *DETAILS})
    values["kind"] = _kind_tag(story.kind)
    values["decisions"] = list(dict.fromkeys([*plan.decisions, *story.decisions]))
    criteria = list(dict.fromkeys(story.criteria))
    values["walks"] = following_criteria(read_walks(story.walks), story.criteria, criteria)
    return values | {"description": sentence(story), "criteria": criteria}


def _kind_tag(kind: str) -> str:
    return "" if kind == "feature" else kind


def _fields(values: dict[str, Any], tags: list[str]) -> dict[str, Any]:
    """Those of the values that are a task's own fields. The kind is one tag among the user's."""
    fields = {name: value for name, value in values.items() if name not in (*DETAILS, "kind")}
    if "kind" in values:
        fields["tags"] = [tag for tag in tags if tag.lower() not in KINDS] + [*filter(None, [values["kind"]])]
    return fields


def _on_board(task: Task, name: str) -> object:
    if name == "kind":
        return _kind_tag(kind_of(task))
    if name == "walks":
        return usable_walks(task.details)  # in their one spelling
    return task.details.get(name) if name in DETAILS else getattr(task, name)


def _details(plan: Plan, story: Story, values: dict[str, Any]) -> dict[str, Any]:
    given = {name: values[name] for name in DETAILS if values[name] or name in ("files", "decisions")}
    planned = {name: _mark(values[name]) for name in WHOLE if _mark(values[name])}
    planned["criteria"] = " ".join(map(_criterion_mark, values["criteria"]))
    planned["subtasks"] = " ".join(map(subtasks.mark, story.ordered_subtasks))
    return {"plan": plan.title, "key": story.key, **given, "planned": planned}


def _mark(value: object) -> str:
    return "" if value in (None, "", []) else digest(value)


def _criterion_mark(criterion: str) -> str:
    """A full stop is no reason to build a story again."""
    return digest(criterion.rstrip("."))


def _differ(criteria: list[str], others: list[str]) -> bool:
    return set(map(_criterion_mark, criteria)) != set(map(_criterion_mark, others))


def _base(task: Task) -> dict[str, str]:
    planned = task.details.get("planned")
    return {name: str(value) for name, value in planned.items()} if isinstance(planned, dict) else {}


def _add(board: Board, plan: Plan, story: Story, column: str) -> Outcome:
    values = _values(plan, story)
    fields = _fields(values, [])
    home = None if column == board.roles["done"] else column
    number = changes.add(board, column=home, details=_details(plan, story, values), **fields)
    for subtask in story.ordered_subtasks:
        subtasks.add(board, number, subtask)
    if column == board.roles["done"]:
        moves.move(board, number, column)  # which closes the subtasks too
    return Outcome(story.key, story.title, "added", number)


def _update(board: Board, task: Task, plan: Plan, story: Story, column: str) -> Outcome:
    values, base = _values(plan, story), _base(task)
    values["walks"] = following_criteria(
        values["walks"], values["criteria"], _merged_criteria(task, values, base)
    )
    merged, disputed = _merge(task, values, base)
    fields = _fields(merged, task.tags)
    fresh = _details(plan, story, values)
    # A disputed field keeps its old mark, so that it is reported until one side gives way.
    planned = {name: mark for name, mark in fresh["planned"].items() if name not in disputed}
    planned |= {name: base[name] for name in (*disputed, "after") if name in base}
    details = task.details | {name: merged[name] for name in DETAILS if name in merged} | {"planned": planned}
    changes.edit(board, task.number, details=details, **fields)

    outcome = Outcome(story.key, merged.get("title", task.title), "unchanged", task.number, list(merged))
    outcome.cancelled = task.status == "cancelled"
    stated = values | {"kind": story.kind}
    outcome.kept = [f'{name} (the plan has "{one_line(str(stated[name]), 60)}")' for name in disputed]
    if "criteria" in merged and _differ(merged["criteria"], values["criteria"]):
        outcome.kept.append("criteria (merged with the plan's)")
    signs = subtasks.update(board, task, story.ordered_subtasks, base.get("subtasks", "").split())
    if counts := " ".join(f"{sign}{signs.count(sign)}" for sign in "+~-" if sign in signs):
        outcome.changed.append(f"subtasks {counts}")
    if "!" in signs:
        outcome.kept.append("subtasks (the plan dropped one that was worked on)")
    if task.built and ("criteria" in merged or "+" in signs):
        subtasks.cancel_dropped(board, task, story.ordered_subtasks)
        _reopen(board, task, column)
        outcome.action = "reopened"
    elif outcome.changed:
        outcome.action = "updated"
    return outcome


def _merge(task: Task, values: dict[str, Any], base: dict[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The fields to change, and those that the plan and a person both changed."""
    merged, disputed = {}, []
    for name in WHOLE:
        current = _mark(_on_board(task, name))
        wanted, earlier = _mark(values[name]), base.get(name, "") if base else current
        if current == earlier != wanted:
            merged[name] = values[name]
        elif wanted not in (current, earlier):
            disputed.append(name)
    if (criteria := _merged_criteria(task, values, base)) != task.criteria:
        merged["criteria"] = criteria
    return merged, disputed


def _merged_criteria(task: Task, values: dict[str, Any], base: dict[str, str]) -> list[str]:
    criteria = merged_list(
        values["criteria"], task.criteria, base.get("criteria", "").split(), _criterion_mark
    )
    return criteria if _differ(criteria, task.criteria) else task.criteria


def _reopen(board: Board, task: Task, column: str) -> None:
    finished = (board.roles["qa"], board.roles["done"])
    if task.parent is None and task.column in finished:
        moves.move(board, task.number, board.roles["backlog"] if column in finished else column)
    else:
        moves.set_status(board, task.number, "pending")
    changes.comment(board, task.number, "Reopened: the plan now asks for something else.", author="todori")


def _link(board: Board, outcome: Outcome, planned: list[int]) -> None:
    """Dependencies are remembered by UUID, since another clone numbers its tasks differently."""
    if outcome.number is None:
        return

    def mark(number: int) -> str:
        return digest(queries.get(board, number).uuid)

    task = queries.get(board, outcome.number)
    base = _base(task)
    needed = merged_list(planned, task.depends_on, base.get("after", "").split(), mark)
    changes.set_dependencies(board, task.number, needed)
    after = " ".join(map(mark, planned))
    if after != base.get("after", ""):
        changes.edit(board, task.number, details=task.details | {"planned": base | {"after": after}})
    if outcome.action != "added" and set(needed) != set(task.depends_on):
        outcome.changed.append("after")
        outcome.action = "updated" if outcome.action == "unchanged" else outcome.action
