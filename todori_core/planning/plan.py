"""What a plan holds, and the spellings in which it may say it."""

import os
import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from todori_core.board.task import DEFAULT_PRIORITY, PRIORITY_WORDS
from todori_core.board.walks import read_walks
from todori_core.planning.stories import LAYERS, inside_project
from todori_core.text import folded, one_line
from todori_core.workers.ticket import KINDS, Kind

MAX_STORIES = 1_000
LAYER_WORDS = {
    "database": "db", "data": "db", "model": "db", "schema": "db", "backend": "api", "logic": "api",
    "service": "api", "frontend": "ui", "cli": "ui", "test": "tests", "testing": "tests",
    "migration": "db", "e2e": "tests",
}  # fmt: skip


def field_name(written: object) -> str:
    return re.sub(r"[ -]", "_", folded(str(written)))


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        return [re.sub(r"^\s*([-*•]|\d+[.)])\s+", "", line) for line in value.splitlines() if line.strip()]
    return [item for item in value if item not in (None, "")] if isinstance(value, list) else value


def as_names(value: Any) -> Any:
    if isinstance(value, str):
        return [] if folded(value) in ("none", "-") else [x for x in re.split(r"[,\n]", value) if x.strip()]
    return _as_list(value)


def _as_sentence(value: Any) -> Any:
    """`{given: …, then: …}` and `{q: …, a: …}` are one sentence each."""
    if isinstance(value, dict) and all(isinstance(part, str) for part in value.values()):
        return " ".join(f"{name}: {part}" for name, part in value.items())
    return value


def _unticked(text: str) -> str:
    return re.sub(r"^\[[ xX]\] (?=\S)", "", text)


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Write it out")
    return one_line(text)


def _priority(value: Any) -> Any:
    number = str(PRIORITY_WORDS.get(folded(str(value)), value)) if isinstance(value, str) else ""
    if not re.fullmatch(r"\d{1,3}(\.0+)?", number) or float(number) > 100:
        raise ValueError("is not a priority. Use 0 (lowest) to 100")
    return int(float(number))


def _layer(value: Any) -> Any:
    layer = LAYER_WORDS.get(folded(value), folded(value)) if isinstance(value, str) else None
    if layer not in LAYERS:
        raise ValueError(f"is not a layer. Use one of: {', '.join(LAYERS)}")
    return layer


def _kind(value: Any) -> Any:
    if not isinstance(value, str) or folded(value) not in KINDS:
        raise ValueError(f"is not a kind of story. Use one of: {', '.join(KINDS)}")
    return folded(value)


def _project_path(written: str, info: ValidationInfo) -> str:
    """The path from the project's root, which is the validation's context, with symlinks followed."""
    root, path = os.path.realpath(info.context or "."), re.sub(r" \((new|edit|modify)\)$", "", written)
    path = path.replace("\\", "/").strip("`")
    path = os.path.relpath(os.path.realpath(os.path.join(root, path)), root).replace(os.sep, "/")
    if not inside_project(path):
        raise ValueError(f'"{written}" is outside the project. Give a path from its root')
    return path


def _route(route: str) -> str:
    if re.search(r"^\w+:|^//|[\\\s]", route):
        raise ValueError("is not a URL path. Write it like /wishlist, with no host")
    return "/" + route.removeprefix("/")


def _as_subtasks(value: Any) -> Any:
    """Subtasks may also be grouped by layer, or be written as `db: title`."""
    groups = [value] if isinstance(value, dict) else _as_list(value)
    if not isinstance(groups, list):
        return value
    subtasks = []
    for group in groups:
        if isinstance(group, str) and (tagged := re.match(r"\[?(\w+)[:\]]\s+(.+)", group)):
            subtasks.append({"layer": tagged[1], "title": tagged[2]})
        elif isinstance(group, dict) and group and set(map(field_name, group)) <= {*LAYERS, *LAYER_WORDS}:
            for layer, titles in group.items():
                listed = titles if isinstance(titles, list) else [titles]
                subtasks += [{"layer": layer, "title": title} for title in listed if title]
        else:
            subtasks.append({"title": group} if isinstance(group, str) else group)
    return subtasks


def _as_reasons(value: Any) -> Any:
    """A list of `ID: reason`, of bare ids, or of `{id, reason}` is the same as a mapping."""
    if not isinstance(value, list | str):
        return value
    reasons: dict[Any, Any] = {}
    for item in as_names(value):
        if isinstance(item, dict):
            reasons |= {item["id"]: item.get("reason")} if isinstance(item.get("id"), str) else item
        elif isinstance(item, str):
            name, _, reason = item.partition(": ")
            reasons[name.strip()] = reason
        else:
            return value
    return reasons


Name = Annotated[str, Field(max_length=300), AfterValidator(_filled)]
Sentence = Annotated[
    str,
    Field(max_length=2_000),
    BeforeValidator(_as_sentence),
    AfterValidator(_filled),
    AfterValidator(_unticked),
]
Names = Annotated[list[Name], Field(max_length=200), BeforeValidator(as_names)]
Sentences = Annotated[list[Sentence], Field(max_length=50), BeforeValidator(_as_list)]
Paths = Annotated[
    list[Annotated[Name, AfterValidator(_project_path)]], Field(max_length=200), BeforeValidator(as_names)
]
Routes = Annotated[
    list[Annotated[Name, AfterValidator(_route)]], Field(max_length=50), BeforeValidator(as_names)
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    synonyms: ClassVar[dict[str, str]] = {}

    @classmethod
    def respelled(cls, written: dict[Any, Any]) -> dict[str, Any]:
        """The fields under their own names. An empty one counts as left out."""
        fields: dict[str, Any] = {}
        for name, value in written.items():
            own = cls.synonyms.get(field_name(name), field_name(name))
            if value not in (None, "", []):
                fields[f"{own} (again, as {name})" if own in fields else own] = value
        return fields

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, written: Any) -> Any:
        return cls.respelled(written) if isinstance(written, dict) else written


class Subtask(Part):
    synonyms = {"name": "title", "task": "title"}

    layer: Annotated[Literal["db", "api", "ui", "tests"], BeforeValidator(_layer)]
    title: Sentence


class Story(Part):
    synonyms = {
        "id": "key", "as": "role", "as_a": "role", "i_want": "goal", "want": "goal", "so_that": "benefit",
        "acceptance": "criteria", "acceptance_criteria": "criteria", "depends_on": "after",
        "dependencies": "after", "requirements": "covers", "tasks": "subtasks", "sub_tasks": "subtasks",
    }  # fmt: skip

    key: Name
    title: Name
    role: Name
    goal: Sentence
    benefit: Sentence
    criteria: Annotated[list[Sentence], Field(min_length=1, max_length=50), BeforeValidator(_as_list)]
    kind: Annotated[Kind, BeforeValidator(_kind)] = "feature"
    area: Name = ""
    priority: Annotated[int, BeforeValidator(_priority)] = DEFAULT_PRIORITY
    after: Names = []
    covers: Names = []
    files: Paths = []
    routes: Routes = []
    walks: Annotated[list[dict[str, Any]], BeforeValidator(read_walks)] = []
    decisions: Sentences = []
    subtasks: Annotated[list[Subtask], Field(max_length=50), BeforeValidator(_as_subtasks)] = []

    @field_validator("walks")
    @classmethod
    def _require_criteria(cls, walks: list[dict[str, Any]], info: ValidationInfo) -> list[dict[str, Any]]:
        last = len(info.data.get("criteria", ()))
        for walk in walks:
            if 0 < last < walk["criterion"]:
                raise ValueError(f"names criterion {walk['criterion']}, and the story's last is {last}")
        return walks

    @property
    def ordered_subtasks(self) -> list[Subtask]:
        return sorted(dict.fromkeys(self.subtasks), key=lambda subtask: LAYERS.index(subtask.layer))


def _package_name(written: str) -> str:
    """Without the version or the extras that may follow it."""
    named = re.match(r"@?\w[\w./:-]*(?=$|[\s@\[<>=~!^])", written)
    if named is None:
        raise ValueError(f'"{written}" is not the name of a package')
    return named[0]


def _command_or_off(written: object) -> object:
    return False if folded(str(written)) == "false" else written


Command = Annotated[str, Field(max_length=2_000), AfterValidator(_filled)]


class SetUp(Part):
    """What the sprint will need. It takes effect only when the user approves the plan."""

    scaffold: Command = ""
    dependencies: Annotated[
        list[Annotated[Name, AfterValidator(_package_name)]], Field(max_length=200), BeforeValidator(as_names)
    ] = []
    commands: Annotated[list[Command], Field(max_length=20), BeforeValidator(_as_list)] = []
    checks: dict[Name, Annotated[Literal[False] | Command, BeforeValidator(_command_or_off)]] = {}
    junit: dict[Name, Name] = {}
    migrate: Command = ""
    seed: Command = ""


class Plan(Part):
    synonyms = {"name": "title", "user_stories": "stories", "answers": "decisions"}

    title: Name
    spec: Name = ""
    decisions: Sentences = []
    out_of_scope: Annotated[dict[Name, str | None], BeforeValidator(_as_reasons)] = {}
    setup: SetUp = SetUp()
    stories: Annotated[list[Story], Field(max_length=MAX_STORIES)]
