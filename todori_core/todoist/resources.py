"""Todoist's answers, cut down to what the mirror uses. The user's token is among what is dropped."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

LONGEST_WAIT = 900  # Todoist counts requests over 15 minutes


def well_formed(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\r\n", "\n")


def moment(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def asked_wait(error_extra: Any, header: str | None = None) -> float:
    """The seconds of `Retry-After`, or else of `retry_after`. 0 if neither says."""
    in_body = error_extra.get("retry_after") if isinstance(error_extra, dict) else None
    for seconds in (header, in_body):
        with suppress(TypeError, ValueError):
            if float(seconds or 0) > 0:
                return min(float(seconds or 0), LONGEST_WAIT)
    return 0


def without_nulls(data: Any) -> Any:
    return {name: value for name, value in data.items() if value is not None} if type(data) is dict else data


Text = Annotated[str, BeforeValidator(lambda value: well_formed(str(value)))]
Optional = Annotated[str | None, AfterValidator(lambda value: value or None)]


class Answer(BaseModel):
    """A field that is null counts as one that is left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)
    _lenient = model_validator(mode="before")(without_nulls)


class Resource(Answer):
    id: str
    is_deleted: bool = False


class Item(Resource):
    project_id: Optional = None
    section_id: Optional = None
    parent_id: Optional = None
    content: Text = ""
    description: Text = ""
    labels: list[Text] = []
    priority: int = 1
    checked: bool = False
    due: dict[str, Any] | None = None
    child_order: int | None = None
    order_key: Optional = None
    added_by_uid: Optional = None
    added_at: Text = ""
    updated_at: Text = ""

    @property
    def recurs(self) -> bool:
        return bool(self.due and self.due.get("is_recurring") and not self.checked)

    @property
    def is_as_added(self) -> bool:
        """Todoist gives the two times with different precision."""
        added, updated = moment(self.added_at), moment(self.updated_at)
        return bool(added and updated and (updated - added).total_seconds() < 0.001)


class Note(Resource):
    item_id: Optional = None
    content: Text = ""
    posted_uid: Optional = None
    posted_at: Text = ""


class Section(Resource):
    project_id: Optional = None
    name: Text = ""
    section_order: int | None = None
    is_archived: bool = False


class RemoteProject(Resource):
    name: Text = ""
    is_archived: bool = False
    is_shared: bool = Field(default=False, validation_alias=AliasChoices("is_shared", "shared"))
    workspace_id: Optional = None
    created_at: Text = ""


class Person(Resource):
    full_name: Text = ""


class Refusal(Answer):
    """Any of its fields may be missing."""

    error: Text = ""
    error_tag: Text = ""
    error_code: int = 0
    http_code: int = 0
    error_extra: Any = None

    @property
    def is_not_found(self) -> bool:
        return self.http_code == 404 or self.error_code == 22 or self.error_tag == "ITEM_NOT_FOUND"

    @property
    def is_full_project(self) -> bool:
        return self.error_code == 49 or self.error_tag == "MAX_ITEMS_LIMIT_REACHED"


class Reply(Answer):
    sync_token: str = ""  # the answer to a write may have none
    full_sync: bool = False
    sync_status: dict[str, Literal["ok"] | Refusal] = {}
    temp_id_mapping: dict[str, Text] = {}
    user: Resource | None = None
    projects: list[RemoteProject] = []
    sections: list[Section] = []
    items: list[Item] = []
    notes: list[Note] = []
    collaborators: list[Person] = []

    def project(self, id: str) -> RemoteProject | None:
        return next((project for project in reversed(self.projects) if project.id == id), None)


class ItemPage(Answer):
    items: list[Item]
    next_cursor: Optional = None


RESOURCE_TYPES = ["user", "projects", "sections", "items", "notes", "collaborators"]
MAX_ACTIVE = 300
FULL_PROJECT = (
    f"A project holds at most {MAX_ACTIVE} open tasks, subtasks included. "
    "Close or delete some, then run: todori sync"
)
