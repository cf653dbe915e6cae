"""Task Master's tasks.json, with tags or from before them."""

from collections.abc import Iterator
from typing import Any

from pydantic import Field

from todori_core.board.task import DEFAULT_PRIORITY
from todori_core.formats.items import (
    UNKNOWN_LINE,
    BadFile,
    Document,
    Stub,
    Values,
    number_subtasks,
    refuse_too_many,
    sections,
)
from todori_core.formats.records import (
    PRIORITIES,
    Record,
    Texts,
    Time,
    checked,
    kept,
    refuse_if_foreign,
    status_named,
)
from todori_core.text import one_line
from todori_core.yaml_text import Located


class _Task(Record):
    id: str
    title: str
    description: str = ""
    details: str = ""
    testStrategy: str = ""
    acceptanceCriteria: Texts = Field(default_factory=list)
    status: str = "pending"
    priority: str = ""
    tags: Texts = Field(default_factory=list)
    dependencies: list[str] = Field(default_factory=list)
    subtasks: list[Any] = Field(default_factory=list)
    assignee: str | None = None
    createdAt: Time | None = None
    updatedAt: Time | None = None


def from_data(data: Any) -> Document:
    document, tags = Document("Task Master"), list(_tags(data))
    if not tags:
        raise BadFile(1, "this JSON has no list named tasks", "See the formats with: todori import --help")
    refuse_too_many(sum(_count(tasks) for _, tasks in tags))
    for name, tasks in tags:
        _Tag(document, name).read(tasks)
    fields = {field for _, tasks in tags for task in tasks for field in task}
    refuse_if_foreign(_Task, fields, "Task Master's")
    number_subtasks(document.stubs)
    return document


def _tags(data: Any) -> Iterator[tuple[str, list[Any]]]:
    """Each list of tasks, with the name of its tag."""
    if isinstance(data, list):
        yield "master", data
    for key, value in data.items() if isinstance(data, dict) else ():
        if key == "tasks" and not isinstance(value, dict):
            yield "master", _tasks_of(data)
        elif isinstance(value, dict) and "tasks" in value:
            yield key, _tasks_of(value)


def _tasks_of(tag: Values) -> list[Any]:
    if not isinstance(tag["tasks"], list):
        line = tag.line_of("tasks") if isinstance(tag, Located) else UNKNOWN_LINE
        raise BadFile(line, "tasks should be a list")
    for name, value in tag.items():
        if name != "tasks" and isinstance(value, list) and any(map(_has_title, value)):
            line = tag.line_of(name) if isinstance(tag, Located) else UNKNOWN_LINE
            raise BadFile(
                line, f"{name} holds tasks too, and Task Master has no such list", "Move them into tasks."
            )
    return tag["tasks"]


def _count(tasks: list[Any]) -> int:
    """With their subtasks."""
    below = [task.get("subtasks") for task in tasks if isinstance(task, dict)]
    return len(tasks) + sum(_count(subtasks) for subtasks in below if isinstance(subtasks, list))


def _has_title(entry: Any) -> bool:
    return isinstance(entry, dict) and "title" in entry


class _Tag:
    """One list of tasks. Ids and dependencies mean nothing outside it."""

    def __init__(self, document: Document, name: str) -> None:
        self.document, self.name = document, name
        self.keys: dict[str, str] = {}  # by full id, such as 3.2
        self.prefixes: list[tuple[Stub, str]] = []  # such as "3." for that subtask

    def read(self, tasks: list[Any]) -> None:
        for entry in tasks:
            self._add(entry, UNKNOWN_LINE, "", DEFAULT_PRIORITY)
        for stub, above in self.prefixes:
            stub.depends_on = tuple(self._key(name.strip(), above, stub) for name in stub.depends_on)

    def _key(self, name: str, above: str, stub: Stub) -> str:
        """In a subtask, a bare number is a sibling if there is one, and else a task."""
        sibling = self.keys.get(above + name) if above else None
        if sibling is None or (sibling == stub.uuid and name in self.keys and f"{name}." != above):
            return self.keys.get(name, name)
        return sibling

    def _add(self, entry: Any, line: int, above: str, priority: int) -> Stub:
        line = getattr(entry, "line", line)
        task = checked(_Task, entry, line)
        if task.subtasks and above.count(".") > 40:
            raise BadFile(line, "subtasks are nested more than 40 deep")
        full_id = above + task.id.removeprefix(above)
        values = self._values(task, full_id, line, priority)
        stub = self.document.add(f"#{len(self.document.stubs)}", line, **values)
        if self.keys.setdefault(full_id, stub.uuid) != stub.uuid:
            self.document.notes.append(f"Two tasks have the id {full_id}; dependencies go to the first.")
        self.prefixes.append((stub, above))
        for subtask in task.subtasks:
            self._add(subtask, line, f"{full_id}.", values["priority"]).parent = stub.uuid
        return stub

    def _values(self, task: _Task, full_id: str, line: int, inherited: int) -> Values:
        tags = [self.name] * (self.name != "master") + task.tags
        status = status_named(task.status)
        if status is None:
            status = "in-progress" if task.status.lower() == "review" else "pending"
            tags.append(task.status)
            self.document.notes.append(f'Task {full_id} is {status}, and tagged "{one_line(task.status)}".')
        extra = kept(task.model_extra, line)
        if task.priority and task.priority.lower() not in PRIORITIES:
            extra["priority"] = task.priority
            self.document.notes.append(f'Task {full_id}: "{one_line(task.priority)}" is no known priority.')
        source_id = full_id if self.name == "master" else f"{self.name}:{full_id}"
        others = ("Details", task.details), ("Test strategy", task.testStrategy)
        return {
            "title": task.title,
            "description": sections(task.description, *others),
            "criteria": task.acceptanceCriteria,
            "status": status,
            "priority": PRIORITIES.get(task.priority.lower(), inherited),
            "tags": tags,
            "depends_on": task.dependencies,
            "assignee": task.assignee,
            "details": {"source_id": source_id} | ({"task_master": extra} if extra else {}),
            "created": task.createdAt,
            "updated": task.updatedAt,
        }
