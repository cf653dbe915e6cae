"""Reading tasks.yaml: ours, and the one that litols/todori writes."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, TextIO

from pydantic import AfterValidator, BeforeValidator, Field

from todori_core.board.task import DEFAULT_PRIORITY, STATUSES
from todori_core.board.walks import read_walks
from todori_core.formats import revisions
from todori_core.formats.items import (
    FORMAT_VERSION,
    BadFile,
    Document,
    Stub,
    Values,
    derived_uuid,
    refuse_too_many,
    utc,
)
from todori_core.formats.parsing import load_yaml
from todori_core.formats.records import PRIORITIES, Record, Texts, checked, kept, lone_text_as, status_named
from todori_core.workspace import files
from todori_core.yaml_text import Located, typed

_TITLE_OF_TASK = re.compile(r"^(?:  |- |  - |    |(?:  )?- \{.*?)title:", re.MULTILINE)
_TASK_ID = re.compile(r"[Tt]?([1-9][0-9]{0,8})")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def _status(word: str) -> str:
    if status := status_named(word):
        return status
    raise ValueError(f"should be one of {', '.join(STATUSES)}")


@lru_cache  # most tasks were last updated when they were created
def _time(text: str) -> str:
    normal = utc(text)
    return text if text.endswith("Z") and text[:19] == normal[:19] else normal


_Time = Annotated[str, AfterValidator(_time)]
_Priority = Annotated[
    int, Field(ge=0, le=100), BeforeValidator(lambda value: PRIORITIES.get(str(value).lower(), value))
]


class _Assignee(Record):
    sessionId: str
    assignedAt: _Time | None = None


class _Comment(Record):
    text: str
    uuid: str | None = None
    author: str | None = None
    created: _Time | None = None


class _Times(Record):
    created: _Time | None = None
    updated: _Time | None = None
    completed: _Time | None = Field(None, validation_alias="completedAt")


class _Entry(Record):
    id: str = ""
    uuid: str = ""
    revision: Annotated[str, AfterValidator(revisions.checked)] = ""


class _Task(_Entry):
    title: str
    description: str = ""
    criteria: Texts = Field(default_factory=list)
    status: Annotated[str, AfterValidator(_status)] = "pending"
    column: str | None = None
    priority: _Priority | None = None
    tags: Texts = Field(default_factory=list)
    parent: str | None = None
    position: int | None = Field(None, ge=-(2**53), le=2**53)
    depends_on: Texts = Field(default_factory=list)
    assignee: Annotated[_Assignee, lone_text_as("sessionId")] | None = None
    comments: list[Annotated[_Comment, lone_text_as("text")]] = Field(default_factory=list)
    details: dict[str, Any] = Field(default_factory=dict)
    created: _Time | None = None
    updated: _Time | None = None
    completed: _Time | None = None
    proof: Any = None  # never believed
    # As litols/todori has them.
    dependencies: Texts = Field(default_factory=list)
    subtasks: list[Any] = Field(default_factory=list)
    metadata: _Times | None = None


class _File(Record):
    columns: Texts = Field(default_factory=list)
    roles: dict[str, str] = Field(default_factory=dict)
    tasks: list[Any] = Field(default_factory=list)
    deleted: list[Any] = Field(default_factory=list)


def read(file: TextIO) -> Document:
    document = Document("tasks.yaml", has_uuids=True, is_ours=True)
    _refuse_if_too_long(file)
    data = load_yaml(file)
    if data is None:
        return document
    if not isinstance(data, Located) or not data.keys() & {"tasks", "todori"}:
        raise BadFile(1, "there is no list named tasks", "Name a tasks.yaml that Todori wrote.")
    _check_version(data)
    rest = checked(_File, data, 1)
    reader = _Reader(document)
    reader.add_tasks(rest.tasks, data.line_of("tasks"), None, DEFAULT_PRIORITY)
    reader.add_deleted(rest.deleted, data.line_of("deleted"))
    reader.resolve_links()
    if "version" in data and "todori" not in data:
        document.format = "litols/todori"
    document.columns, document.roles = rest.columns, rest.roles
    unknown = (rest.model_extra or {}).keys() - {"todori", "version", "projectRoot", "metadata"}
    document.notes += [f"Line {data.line_of(key)}: the field {key} was left out." for key in sorted(unknown)]
    return document


def _refuse_if_too_long(file: TextIO) -> None:
    """Counting titles takes a moment, and loading so many would take minutes."""
    refuse_too_many(sum(len(_TITLE_OF_TASK.findall(piece)) for piece in files.pieces(file)))
    file.seek(0)


def _check_version(data: Located) -> None:
    key = "todori" if "todori" in data else "version"
    major = str(data.get(key, FORMAT_VERSION)).partition(".")[0]
    if not re.fullmatch("[0-9]{1,9}", major):
        raise BadFile(data.line_of(key), f"{key} should be the format's version, {FORMAT_VERSION}")
    if key == "version" and int(major) > 1:  # litols/todori's is 1.0.0, and a Taskfile's is 3
        raise BadFile(
            data.line_of(key), "this is another tool's file", "Name a tasks.yaml that Todori wrote."
        )
    if int(major) > FORMAT_VERSION:
        problem = f"a newer Todori wrote this in format {major}, and this one reads up to {FORMAT_VERSION}"
        raise BadFile(data.line_of(key), problem, "Update the plugin: claude plugin update todori@todori")


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_uuid: dict[str, Stub] = {}
        self.by_id: dict[str, list[str]] = {}

    def add_deleted(self, entries: Iterable[Any], line: int) -> None:
        for data in entries:
            line = getattr(data, "line", line)
            entry = checked(_Entry, data, line)
            if entry.uuid and entry.uuid not in self.by_uuid:
                stub = Stub(entry.uuid, line, revision=entry.revision)
                self._register(stub, entry.id)
                self.document.stubs.append(stub)

    def resolve_links(self) -> None:
        for stub in self.document.stubs:
            stub.parent = stub.parent and self._uuid(stub.parent, stub.line)
            stub.depends_on = tuple(self._uuid(name, stub.line) for name in stub.depends_on)

    def add_tasks(self, entries: Iterable[Any], line: int, parent: str | None, priority: int) -> None:
        for position, entry in enumerate(entries, 1):
            line = getattr(entry, "line", line)
            task = checked(_Task, entry, line)
            self._part_from_original(task)
            values = _values(task, parent, position, priority)
            values["details"] = _checked_details(values["details"], line)
            comments = [comment.model_dump(include=set(_Comment.model_fields)) for comment in task.comments]
            stub = self.document.add(_identity(task, parent), line, comments, **values)
            stub.revision = task.revision
            self._register(stub, task.id)
            self.add_tasks(task.subtasks, line, stub.uuid, values["priority"])

    def _part_from_original(self, task: _Task) -> None:
        """An entry that was copied and given another id and title is a new task."""
        original = self.by_uuid.get(task.uuid)
        if not original or task.uuid in self.by_id.get(task.id.upper(), ()):
            return
        if original.values["title"].split() != task.title.split():
            task.uuid = task.revision = ""
            for comment in task.comments:
                comment.uuid = None

    def _register(self, stub: Stub, name: str) -> None:
        if (first := self.by_uuid.setdefault(stub.uuid, stub)) is not stub:
            problem = f"this is the same task as the one at line {first.line}"
            raise BadFile(stub.line, problem, "Remove one of them, or give it another id and title.")
        self.by_id.setdefault(name.upper(), []).append(stub.uuid)
        stub.number = int(match[1]) if (match := _TASK_ID.fullmatch(name)) else None

    def _uuid(self, name: str, line: int) -> str:
        found = [self.by_uuid[name].uuid] if name in self.by_uuid else self.by_id.get(name.upper(), [name])
        if len(found) > 1:
            raise BadFile(line, f"two tasks have the id {name}", "Name the one by its uuid.")
        return found[0]


def _checked_details(details: dict[str, Any], line: int) -> Any:
    details = kept(details, line)
    if details.get("walks"):
        try:
            details = {**details, "walks": read_walks(details["walks"])}
        except ValueError as error:
            raise BadFile(line, f"`walks` {error}", "Mend that, or remove the walk.") from None
    return typed(details)


def _identity(task: _Task, parent: str | None) -> str:
    if task.uuid or _UUID.fullmatch(task.id):
        return task.uuid or task.id.lower()
    if parent and _UUID.match(task.id):
        return derived_uuid("litols", task.id)
    return derived_uuid("tasks.yaml", parent, task.id, task.title)


def _values(task: _Task, parent: str | None, position: int, inherited: int) -> Values:
    times = task.metadata or task
    above = parent or task.parent
    return {
        "title": task.title,
        "description": task.description,
        "criteria": task.criteria,
        "status": task.status,
        "column": task.column,
        "priority": inherited if task.priority is None else task.priority,
        "tags": task.tags,
        "parent": above,
        "position": (position if above else 0) if task.position is None else task.position,
        "depends_on": task.depends_on + task.dependencies,
        "assignee": task.assignee and task.assignee.sessionId,
        "assigned_at": task.assignee and task.assignee.assignedAt,
        "details": task.details | (task.model_extra or {}),
        "created": times.created,
        "updated": times.updated,
        "completed": times.completed,
    }
