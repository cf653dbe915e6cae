"""Beads' issues.jsonl."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from todori_core.board.task import Status
from todori_core.formats.items import (
    Document,
    Stub,
    Values,
    derived_uuid,
    listed_lines,
    number_subtasks,
    sections,
)
from todori_core.formats.records import Record, Texts, Time, checked, kept, refuse_if_foreign, status_named
from todori_core.text import counted, one_line

_PRIORITIES = (90, 70, 40, 20, 10)
_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
# A pinned issue is a standing note, which Beads never offers as work.
_STATUSES: dict[str, Status] = {"hooked": "in-progress", "pinned": "deferred"}


class _Link(Record):
    depends_on_id: str
    type: str = "blocks"


class _Comment(Record):
    text: str = ""
    author: str | None = None
    created_at: Time | None = None


class _Issue(Record):
    id: str
    title: str = ""
    description: str = ""
    design: str = ""
    notes: str = ""
    acceptance_criteria: str = ""
    status: str = "open"
    priority: Annotated[int, Field(ge=0, le=4), BeforeValidator(lambda value: str(value).lstrip("Pp"))] = 2
    issue_type: str = "task"
    labels: Texts = Field(default_factory=list)
    assignee: str | None = None
    dependencies: list[_Link] = Field(default_factory=list)
    comments: list[_Comment] = Field(default_factory=list)
    close_reason: str = ""
    created_at: Time | None = None
    updated_at: Time | None = None
    closed_at: Time | None = None


class _Version(NamedTuple):
    """Of an issue. A merge in git can leave one twice."""

    stub: Stub  # names others by their ids
    created: str
    updated: str
    loose: tuple[str, ...]  # the type of each link that orders no work


def from_records(records: Iterable[tuple[int, Any]]) -> Document:
    """Each record comes with its line."""
    document = Document("Beads")
    latest: dict[str, _Version] = {}
    for line, issue in _issues(records, document.notes):
        if issue.id in latest:
            document.notes.append(f"Line {line}: {one_line(issue.id)} is there twice; the later one counts.")
        if issue.id not in latest or (issue.updated_at or "") >= latest[issue.id].updated:
            latest[issue.id] = _add(document, issue, line)
    # Ids such as bd-1 recur between projects, but not with the same second of creation.
    document.has_uuids = all(version.created for version in latest.values())
    document.stubs = [stub for stub, *_ in latest.values() if stub.values or document.has_uuids]
    _link(latest)
    if tombstones := sum(not version.stub.values for version in latest.values()):
        document.notes.append(f"Left out {counted(tombstones, 'issue')} that Beads has deleted.")
    for kind, number in Counter(kind for version in latest.values() for kind in version.loose).items():
        document.notes.append(
            f'{counted(number, "link")} of type "{one_line(kind)}": kept in details, blocking nothing.'
        )
    return document


def _issues(records: Iterable[tuple[int, Any]], notes: list[str]) -> Iterator[tuple[int, _Issue]]:
    fields: set[str] = set()
    for line, record in records:
        if isinstance(record, dict) and (record.get("_type", "issue") != "issue" or "_schema" in record):
            notes.append(f"Line {line} is no issue, and was left out.")
        else:
            yield line, checked(_Issue, record, line)
            fields.update(record)
    refuse_if_foreign(_Issue, fields, "Beads'")


def _add(document: Document, issue: _Issue, line: int) -> _Version:
    uuid = derived_uuid("beads", issue.id, (issue.created_at or "")[:19])
    times = issue.created_at or "", issue.updated_at or ""
    if issue.status == "tombstone":
        return _Version(Stub(uuid, line), *times, ())
    values: Values = {**_values(issue, line, document.notes), "parent": None, "depends_on": []}
    others = []
    for link in issue.dependencies:
        if link.type in _BLOCKING:
            values["depends_on"].append(link.depends_on_id)
        elif link.type == "parent-child" and values["parent"] in (None, link.depends_on_id):
            values["parent"] = link.depends_on_id
        else:
            others.append(link)
    if others:
        values["details"]["links"] = [f"{link.type} {link.depends_on_id}" for link in others]
    stub = document.add(uuid, line, _comments(issue), **values)
    return _Version(stub, *times, tuple(link.type for link in others))


def _values(issue: _Issue, line: int, notes: list[str]) -> Values:
    tags = issue.labels + [issue.issue_type] * (issue.issue_type != "task")
    status = status_named(issue.status)
    if status is None:
        status = _STATUSES.get(issue.status, "pending")
        tags.append(issue.status)
        notes.append(f'{one_line(issue.id)} is {status}, and tagged "{one_line(issue.status)}".')
    extra = kept(issue.model_extra, line)
    return {
        "title": issue.title,
        "description": sections(issue.description, ("Design", issue.design), ("Notes", issue.notes)),
        "criteria": listed_lines(issue.acceptance_criteria),
        "status": status,
        "priority": _PRIORITIES[issue.priority],
        "tags": tags,
        "assignee": issue.assignee,
        "details": {"source_id": issue.id} | ({"beads": extra} if extra else {}),
        "created": issue.created_at,
        "updated": issue.updated_at,
        "completed": issue.closed_at if status == "done" else None,
    }


def _comments(issue: _Issue) -> list[Values]:
    comments = [
        {"text": said.text, "author": said.author, "created": said.created_at} for said in issue.comments
    ]
    if issue.close_reason.strip().lower() not in ("", "closed"):
        comments.append({"text": f"Closed: {issue.close_reason}", "author": None, "created": issue.closed_at})
    return sorted(comments, key=lambda comment: comment["created"] or "~")


def _link(latest: dict[str, _Version]) -> None:
    def uuid(name: str) -> str:
        return latest[name].stub.uuid if name in latest else name

    subtasks = []
    for name, (stub, created, *_) in latest.items():
        dotted = re.fullmatch(r"(.+)\.([0-9]{1,9})", name)
        if not stub.parent and dotted and dotted[1] in latest:
            stub.parent = dotted[1]
        stub.depends_on = tuple(map(uuid, stub.depends_on))
        if stub.parent and stub.values:
            stub.parent = uuid(stub.parent)
            subtasks.append(((int(dotted[2]) if dotted else 10**9, created), stub))
    # The file is sorted by id as text, which puts bd-1.10 before bd-1.2.
    number_subtasks(stub for _, stub in sorted(subtasks, key=lambda ranked: ranked[0]))
