"""Checking the records in YAML and JSON files, and the spellings that their tools share."""

import re
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from todori_core.board.task import STATUSES, Status
from todori_core.formats.items import BadFile, utc
from todori_core.text import folded, listed, one_line
from todori_core.yaml_text import Located

PRIORITIES = {
    "critical": 90, "urgent": 90, "highest": 90, "blocker": 90, "high": 70, "major": 70, "medium": 40,
    "normal": 40, "low": 20, "minor": 20, "lowest": 10, "trivial": 10,
}  # fmt: skip
_STATUSES: dict[str, Status] = {status: status for status in STATUSES} | {
    "": "pending", "open": "pending", "todo": "pending", "to-do": "pending", "inprogress": "in-progress",
    "closed": "done", "complete": "done", "completed": "done", "canceled": "cancelled",
}  # fmt: skip
_EXPECTED = {"model_type": "a set of fields", "dict_type": "a set of fields", "list_type": "a list"}


@lru_cache
def status_named(word: str) -> Status | None:
    return _STATUSES.get(re.sub(r"[\s_]+", "-", folded(word)))


Time = Annotated[str, AfterValidator(utc)]
Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


def lone_text_as(field: str) -> BeforeValidator:
    """Lets a lone text stand for a record."""
    return BeforeValidator(lambda value: {field: value} if isinstance(value, str) else value)


class Record(BaseModel):
    """A field that is null or empty counts as left out. Unknown fields are in `model_extra`."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if value is not None and value != ""}


Checked = TypeVar("Checked", bound=Record)


def checked(model: type[Checked], data: Any, line: int) -> Checked:
    """`line` is where the record starts, for data that does not know it."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    name = ".".join(step for step in fault["loc"] if isinstance(step, str)) or "this entry"
    for step in fault["loc"]:
        if isinstance(data, Located):
            line, data = data.line_of(str(step)), data.get(str(step))
        elif isinstance(data, list) and isinstance(step, int):
            data = data[step]
    if fault["type"] == "missing":
        raise BadFile(line, f"{name} is missing")
    problem = re.sub(r"^(Value error,|Input) ", "", fault["msg"]).split(", unable")[0]
    if fault["type"] in _EXPECTED:
        problem = f"should be {_EXPECTED[fault['type']]}"
    raise BadFile(line, f"{name} {problem}, not {one_line(repr(fault['input']), 60)}")


def refuse_if_foreign(model: type[Record], fields: set[str], tool: str) -> None:
    """Another tool's tasks may have ids and titles too, and say in some other field which are finished."""
    unknown = sorted(fields - model.model_fields.keys())
    if unknown and "status" not in fields and "issue_type" not in fields:
        problem = f"these are not {tool} tasks: none has a status, and they have {listed(unknown)}"
        raise BadFile(1, problem, "See the formats with: todori import --help")


def kept(fields: dict[str, Any] | None, line: int) -> dict[str, Any]:
    """Fields that the board has no place for, as they go into a task's details."""
    if not fields:
        return {}
    level: list[Any] = [fields]
    for _ in range(50):
        level = [
            inner
            for value in level
            if isinstance(value, dict | list)
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return dict(fields)
    raise BadFile(line, "a field is nested more than 50 deep")
