"""Tracing each passage of a spec to its stories, their commits and their review."""

from collections.abc import Iterable
from typing import NamedTuple

from todori_core.board.task import Task
from todori_core.planning.planned_spec import PlannedSpec
from todori_core.planning.spec.changes import Change
from todori_core.planning.spec.labels import normal_id
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.planning.stories import texts

# From the least advanced.
STATES = (
    "uncovered",
    "gone",
    "changed",
    "planned",
    "closed by hand",
    "unverified",
    "built",
    "reviewed",
    "out of scope",
)


class Trace(NamedTuple):
    passage: Passage
    state: str
    stories: list[Task]
    reason: str = ""  # why it is out of scope
    through: str = ""  # the id of the section by which the plan names it
    status_before: str = ""  # of a row whose status has changed


class _Account(NamedTuple):
    """What a plan says of a passage."""

    stories: list[Task]
    reason: str | None = None
    named: str = ""  # the id by which it says so: the passage's, or that of a section around it


def trace(spec: PlannedSpec, tasks: Iterable[Task]) -> list[Trace]:
    """Every passage, then those that a story names and that have gone. A mere heading is left out."""
    standing = [task for task in tasks if task.status != "cancelled"]
    if not spec.changes:
        return _claims_alone(standing)
    covering: dict[str, list[Task]] = {}
    gone: dict[Passage, list[Task]] = {}
    for task in standing:
        for passage in dict.fromkeys(spec.covered_by(task).values()):
            if passage.line:
                covering.setdefault(passage.id, []).append(task)
            else:
                gone.setdefault(Passage(passage.id, passage.text), []).append(task)
    accounts = _accounts(spec, covering)
    traces = {x.passage.id: _trace(x, accounts[x.passage.id]) for x in spec.changes if x.kind != "gone"}
    for passage in reversed(spec.now.passages):
        if spec.now.only_heads(passage) and not accounts[passage.id].named:
            traces[passage.id] = _as_its_parts(passage, spec.now, traces)
    listed = []
    for name, found in traces.items():
        if (
            not spec.now.only_heads(found.passage)
            or found.passage.is_separate
            or accounts[name].named == name
        ):
            listed.append(found)
    return listed + [Trace(passage, "gone", stories) for passage, stories in gone.items()]


def _claims_alone(tasks: list[Task]) -> list[Trace]:
    """With no spec, what the stories say they cover is all there is."""
    spellings: dict[str, str] = {}
    covering: dict[str, dict[int, Task]] = {}
    for task in tasks:
        for name in texts(task.details.get("covers")):
            spellings[normal_id(name)] = name
            covering.setdefault(normal_id(name), {})[task.number] = task
    traces = []
    for name, by_number in covering.items():
        stories = list(by_number.values())
        traces.append(Trace(Passage(spellings[name], ""), _least_state(stories), stories))
    return traces


def _accounts(spec: PlannedSpec, covering: dict[str, list[Task]]) -> dict[str, _Account]:
    """What is said of a section holds for all in it, but for what the plan names more closely."""
    outline, excuses, kept = spec.now, spec.excuses, set(spec.kept.ids.values())
    accounts: dict[str, _Account] = {}
    for passage in outline.passages:
        parent = outline.parent.get(passage.id)
        account = accounts[parent.id] if parent else _Account([])
        is_beyond_cover = bool(account.stories) and passage.is_separate
        is_beyond_excuse = not account.stories and outline.is_chapter(passage)
        was_listed_apart = passage.id in kept and account.named in kept  # by Todori 0.1.0
        if is_beyond_cover or is_beyond_excuse or was_listed_apart:
            account = _Account([])
        if passage.id in covering:
            others = [task for task in account.stories if task not in covering[passage.id]]
            account = _Account(others + covering[passage.id], named=passage.id)
        elif passage.id in excuses:
            account = _Account([], excuses[passage.id], passage.id)
        accounts[passage.id] = account
    return accounts


def _trace(change: Change, account: _Account) -> Trace:
    passage = change.passage
    through = "" if account.named == passage.id else account.named
    if passage.kind == "struck" and account.named != passage.id:
        return Trace(passage, "out of scope", [], "struck out in the spec")
    if account.reason is not None:
        return Trace(passage, "out of scope", [], account.reason, through)
    if not account.stories:
        return Trace(passage, "uncovered", [])
    state = _least_state(account.stories)
    if change.kind == "changed" or (change.kind == "new" and through):
        state = "changed"
    status_before = change.before.status if change.before and change.before.status != passage.status else ""
    return Trace(passage, state, account.stories, "", through, status_before)


def _as_its_parts(heading: Passage, outline: Outline, traces: dict[str, Trace]) -> Trace:
    """A heading that the plan does not name is as far as the least advanced passage under it."""
    states = [traces[child.id].state for child in outline.children[heading.id]]
    return Trace(heading, min(states, key=STATES.index), [])


def _least_state(tasks: list[Task]) -> str:
    return min(map(_state, tasks), key=STATES.index)


def _state(task: Task) -> str:
    if not task.built or task.standing == "off-branch":
        return "planned"
    if not task.proof:
        return "unverified" if task.standing else "closed by hand"
    return "reviewed" if task.proof.startswith("audited") else "built"
