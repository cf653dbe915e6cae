"""GitHub's issues, as `gh issue list --json` or `gh api` writes them."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field

from todori_core.board.task import Status
from todori_core.formats import epics
from todori_core.formats.items import Document, Values, number_subtasks, refuse_too_many
from todori_core.formats.records import Record, Time, checked, kept, lone_text_as
from todori_core.text import counted

# The fields that each of a task's is read from. gh writes only those that it is asked for.
_SOURCES = {
    "description": {"body"}, "status": {"state", "closed", "closedAt"}, "tags": {"labels"},
    "assignee": {"assignees"}, "parent": {"parent"}, "depends_on": {"blockedBy"},
}  # fmt: skip
_OTHER_FIELDS = {
    "title", "url", "author", "labels", "assignees", "milestone", "comments", "closed", "createdAt",
    "updatedAt", "closedAt",
}  # fmt: skip


def _also(gh_name: str, api_name: str) -> Any:
    return Field(None, validation_alias=AliasChoices(gh_name, api_name))


def _entries(value: Any) -> Any:
    """A list may be wrapped as GraphQL has it, or only be counted."""
    if isinstance(value, dict):
        return value.get("nodes", value)
    return [] if str(value).isdigit() else value


class _Label(Record):
    name: str


class _Person(Record):
    login: str = ""


class _Milestone(Record):
    title: str = ""


class _Reference(Record):
    number: str


class _Comment(Record):
    body: str = ""
    author: Annotated[_Person, lone_text_as("login")] = Field(default_factory=_Person)
    createdAt: Time | None = None


class _Issue(Record):
    number: str = ""
    title: str
    body: str = ""
    state: (
        Annotated[Literal["open", "closed", "merged"], BeforeValidator(lambda text: str(text).lower())] | None
    ) = None
    closed: bool = False
    reason: str | None = _also("stateReason", "state_reason")
    labels: Annotated[list[Annotated[_Label, lone_text_as("name")]], BeforeValidator(_entries)] = []  # noqa: RUF012
    assignees: Annotated[list[Annotated[_Person, lone_text_as("login")]], BeforeValidator(_entries)] = []  # noqa: RUF012
    comments: Annotated[list[_Comment], BeforeValidator(_entries)] = []  # noqa: RUF012
    blockedBy: Annotated[list[_Reference], BeforeValidator(_entries)] = []  # noqa: RUF012
    parent: _Reference | None = None
    milestone: Annotated[_Milestone, lone_text_as("title")] | None = None
    created: Time | None = _also("createdAt", "created_at")
    updated: Time | None = _also("updatedAt", "updated_at")
    completed: Time | None = _also("closedAt", "closed_at")
    pull_request: Any = None


def is_issue(entry: Any) -> bool:
    """Other tools' tasks have a status, an id or some other field that gh never writes."""
    if not isinstance(entry, dict) or entry.keys() & {"status", "tasks"}:
        return False
    if entry.keys() & {"number", "state", "body"}:
        return True
    return "title" in entry and entry.keys() <= _OTHER_FIELDS


def from_records(records: list[tuple[int, Any]]) -> Document:
    """Each record comes with its line."""
    refuse_too_many(len(records))
    document = Document("GitHub", is_tracker=True)
    fields: set[str] = set()
    issues = []
    for line, entry in records:
        issue = checked(_Issue, entry, line)
        fields.update(entry)
        if issue.pull_request is None:
            issues.append((line, issue))
    document.unstated = [name for name, sources in _SOURCES.items() if not sources & fields]
    if pull_requests := len(records) - len(issues):
        document.notes.append(f"Left out {counted(pull_requests, 'pull request')}.")
    # gh lists the newest first, and among tasks of one priority the board offers the first.
    issues.sort(key=lambda placed: (len(placed[1].number), placed[1].number))
    keys: dict[str, str] = {}
    for index, (line, issue) in enumerate(issues):
        key = document.add(f"issue {index}", line, _comments(issue), **_values(issue, line)).uuid
        keys.setdefault(f"#{issue.number}", key)
    for stub in document.stubs:
        stub.parent = stub.parent and keys.get(stub.parent, stub.parent)
        stub.depends_on = tuple(keys.get(name, name) for name in stub.depends_on)
    epics.make_stories_units(document)
    number_subtasks(document.stubs)
    return document


def _values(issue: _Issue, line: int) -> Values:
    status, logins = _status(issue), [person.login for person in issue.assignees]
    extra = {name: value for name, value in kept(issue.model_extra, line).items() if value not in ([], {})}
    if len(logins) > 1:
        extra["assignees"] = logins
    details: Values = {"source_id": f"#{issue.number}"} if issue.number else {}
    return {
        "title": issue.title,
        "description": issue.body.replace("\r\n", "\n"),
        "status": status,
        "tags": [label.name for label in issue.labels] + ([issue.milestone.title] if issue.milestone else []),
        "assignee": logins[0] if logins else None,
        "parent": issue.parent and f"#{issue.parent.number}",
        "depends_on": [f"#{blocker.number}" for blocker in issue.blockedBy],
        "details": details | {"github": extra} if extra else details,
        "created": issue.created,
        "updated": issue.updated,
        "completed": None if status == "pending" else issue.completed,
    }


def _status(issue: _Issue) -> Status:
    if issue.state == "open" or not (issue.state or issue.closed or issue.completed):
        return "pending"
    return "cancelled" if (issue.reason or "").lower() in ("not_planned", "duplicate") else "done"


def _comments(issue: _Issue) -> list[Values]:
    return [
        {
            "text": comment.body.replace("\r\n", "\n"),
            "author": comment.author.login,
            "created": comment.createdAt,
        }
        for comment in issue.comments
    ]
