"""Backlog.md: one task's file, or the folder with all of them."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from pydantic import Field

from todori_core.board.task import DEFAULT_PRIORITY, Status
from todori_core.errors import TodoriError
from todori_core.formats import backlog_md_body, reading
from todori_core.formats.items import BadFile, Document, Values, number_subtasks, refuse_too_many, utc
from todori_core.formats.parsing import load_yaml
from todori_core.formats.records import PRIORITIES, Record, Texts, checked, kept, status_named
from todori_core.text import folded, one_line
from todori_core.yaml_text import typed

# The status that each folder gives its tasks. The archive comes last, since its ids are used again.
_FOLDERS: dict[str, Status | None] = {
    "tasks": None, "completed": "done", "drafts": "deferred", "archive/tasks": "cancelled",
    "archive/drafts": "cancelled",
}  # fmt: skip
_SETTINGS = ("config.yml", "config.yaml", "../backlog.config.yml")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_PEOPLE = re.compile(r"^((?:assignee|reporter): *)(.*@.*)$|^( *- +)(@.*)$", re.MULTILINE)
_BARE_HANDLE = re.compile(r"(^|[\[,] *)(@[^,\]]*)")
_ID = re.compile(r"(?:([^\W\d]\w*)-)?(\d{1,9}(?:\.\d{1,9})*)")


class _Task(Record):
    id: str
    title: str
    status: str = ""
    assignee: Texts = Field(default_factory=list)
    labels: Texts = Field(default_factory=list)
    dependencies: Texts = Field(default_factory=list)
    parent_task_id: str | None = None
    priority: str = ""
    type: str = "task"
    created_date: str = ""
    updated_date: str = ""


def read(file: TextIO) -> Document:
    path = Path(getattr(file, "name", "")).absolute()
    backlog, folder = _backlog_around(path.parent)
    reader = _Reader(backlog)
    reader.add(file.read(), _FOLDERS.get(folder))
    return reader.finish()


def read_folder(path: Path) -> Document:
    """`path` is the backlog folder, the project that holds it, or one of the folders in it."""
    backlog, folders = _folders_at(path)
    files = [
        (file, folder) for folder in folders for file in sorted((backlog / folder).rglob("*.md"), key=_rank)
    ]
    if not files:
        next_step = "Name the file that holds the tasks, or Backlog.md's folder."
        raise TodoriError(f"{path} is a folder with no task of Backlog.md.", next_step)
    with reading.faults_named(path):
        refuse_too_many(len(files))
    if sum(file.stat().st_size for file, _ in files) > reading.MAX_BYTES:
        raise TodoriError(
            f"{path} is larger than {reading.MAX_BYTES:,} bytes.", "Import its folders one by one."
        )
    reader = _Reader(backlog)
    for file, folder in files:
        text = reading.checked_text(file)
        if _ID.match(file.name) or _FRONT_MATTER.match(text):
            with reading.faults_named(file):
                reader.add(text, _FOLDERS[folder])
        elif file.stem.lower() != "readme":
            raise TodoriError(
                f"{file} is no task of Backlog.md. Nothing was changed.", "Move it out of the folder."
            )
    return reader.finish()


def _backlog_around(folder: Path) -> tuple[Path | None, str]:
    """The backlog that this is one of the folders of, and its name there."""
    for name in reversed(_FOLDERS):
        if folder.match(name):
            return folder.parents[name.count("/")], name
    return None, ""


def _folders_at(path: Path) -> tuple[Path, list[str]]:
    for backlog in (path / "backlog", path / ".backlog", path):
        if folders := [name for name in _FOLDERS if (backlog / name).is_dir()]:
            return backlog, folders
    around, name = _backlog_around(path.resolve())
    return (around, [name]) if around else (path, [])


def _rank(file: Path) -> tuple[list[int], str]:
    """By name, task-10 would come before task-2."""
    found = _ID.search(file.name)
    return [int(part) for part in found[2].split(".")] if found else [], file.name


class _Reader:
    def __init__(self, backlog: Path | None) -> None:
        self.document = Document("Backlog.md", is_tracker=True, comparable_id=_comparable)
        self.statuses = _configured_statuses(backlog) if backlog else []
        self.keys: dict[tuple[bool, str], str] = {}  # by `_comparable` id
        self.tagged: dict[str, Status] = {}

    def add(self, text: str, status_of_folder: Status | None) -> None:
        found = _FRONT_MATTER.match(text)
        if not found:
            raise BadFile(1, 'there is no front matter between two lines of "---"')
        above = "\n" * text.count("\n", 0, found.start(1))
        task = checked(_Task, load_yaml(io.StringIO(above + _PEOPLE.sub(_quoted_handles, found[1]))), 1)
        body = backlog_md_body.read(text[found.end() :])
        values = self._values(task, status_of_folder) | {
            "description": body.description,
            "criteria": body.criteria,
        }
        comments = [comment | {"created": _time(comment["created"])} for comment in body.comments]
        stub = self.document.add(f"file {len(self.document.stubs)}", 1, comments, **values)
        if (
            self.keys.setdefault(_comparable(task.id), stub.uuid) != stub.uuid
            and status_of_folder != "cancelled"
        ):
            self.document.notes.append(f"Two tasks have the id {one_line(task.id)}; links go to the first.")

    def finish(self) -> Document:
        for stub in self.document.stubs:
            stub.parent = stub.parent and self.keys.get(_comparable(stub.parent), stub.parent)
            stub.depends_on = tuple(self.keys.get(_comparable(name), name) for name in stub.depends_on)
        number_subtasks(self.document.stubs)
        for name, status in self.tagged.items():
            self.document.notes.append(f'The status "{one_line(name, 40)}" is {status} here, and a tag.')
        return self.document

    def _values(self, task: _Task, status_of_folder: Status | None) -> Values:
        tags = task.labels + ([] if folded(task.type) == "task" else [task.type])
        status = status_named(task.status)
        if status_of_folder and status != "done":
            status = status_of_folder
        elif status is None:
            status = self.tagged[task.status] = self._status_by_place(task.status)
            tags.append(task.status)
        extra = typed(kept(task.model_extra, 1)) | dict(_unread_fields(task))
        return {
            "title": task.title,
            "status": status,
            "priority": PRIORITIES.get(folded(task.priority), DEFAULT_PRIORITY),
            "tags": tags,
            "assignee": task.assignee[0].removeprefix("@") if task.assignee else None,
            "parent": task.parent_task_id,
            "depends_on": task.dependencies,
            "details": {"source_id": task.id} | ({"backlog_md": extra} if extra else {}),
            "created": _time(task.created_date),
            "updated": _time(task.updated_date),
        }

    def _status_by_place(self, name: str) -> Status:
        """A project names its own statuses. For Backlog.md, the last one is finished."""
        wanted = folded(name)
        if wanted == "draft":
            return "deferred"
        if self.statuses[-1:] == [wanted]:
            return "done"
        if "in progress" in self.statuses and wanted in self.statuses:
            return (
                "in-progress"
                if self.statuses.index(wanted) > self.statuses.index("in progress")
                else "pending"
            )
        return "pending"


def _configured_statuses(backlog: Path) -> list[str]:
    """Backlog.md reads its settings line by line, so they need not be sound YAML."""
    for name in _SETTINGS:
        if (path := backlog / name).is_file():
            found = re.search(r"^statuses:.*(\n *- .*)*", reading.checked_text(path), re.MULTILINE)
            with reading.faults_named(path):
                statuses = load_yaml(io.StringIO(found[0]))["statuses"] if found else []
            return [folded(str(status)) for status in statuses or []]
    return []


def _quoted_handles(line: re.Match[str]) -> str:
    """Backlog.md accepts `assignee: @name`, and YAML does not."""
    if line[3]:
        return line[3] + json.dumps(line[4].strip(), ensure_ascii=False)
    if line[2].startswith(("'", '"')):
        return line[0]
    return line[1] + _BARE_HANDLE.sub(lambda found: found[1] + json.dumps(found[2].strip()), line[2])


def _comparable(task_id: str) -> tuple[bool, str]:
    """Whether it is a draft's, and its number. A link may have another prefix, or zeros in front."""
    found = _ID.fullmatch(task_id.strip())
    if not found:
        return False, folded(task_id)
    return folded(found[1] or "") == "draft", ".".join(str(int(part)) for part in found[2].split("."))


def _unread_fields(task: _Task) -> Iterator[tuple[str, Any]]:
    if len(task.assignee) > 1:
        yield "assignee", task.assignee
    if task.priority and folded(task.priority) not in PRIORITIES:
        yield "priority", task.priority
    for name, text in (("created_date", task.created_date), ("updated_date", task.updated_date)):
        if text and not _time(text):
            yield name, text


def _time(text: str) -> str | None:
    with suppress(ValueError):
        return utc(text)
    return None
