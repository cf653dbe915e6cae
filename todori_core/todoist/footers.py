"""The link that ends a description or a comment. People see a word or two; its address holds data."""

import base64
import json
import re
from pathlib import PurePosixPath
from typing import Annotated, Any
from urllib.parse import quote, unquote

from pydantic import AfterValidator, BaseModel, Field

from todori_core.board.task import DEFAULT_PRIORITY, Status
from todori_core.board.walks import usable_walks
from todori_core.todoist.resources import well_formed

MAX_LENGTH = 7_000
MAX_DEPTH = 20
_FOOTER = re.compile(r"\[Todori[^\[\]\n]{0,80}\]\(todori://([\w.%~-]{1,600})(?:\?([\w-]*))?\)", re.ASCII)
_TEXTS = ("plan", "key", "area", "layer")
_LISTS = ("files", "covers", "routes", "decisions", "revisions")


def usable_details(details: dict[str, Any]) -> dict[str, Any]:
    """Anyone who can edit a task can write its footer, so the keys that Todori acts on are checked."""
    kept = {name: value for name, value in details.items() if name not in _TEXTS or isinstance(value, str)}
    kept = {name: value for name, value in kept.items() if _is_shallow(value, MAX_DEPTH)}
    for name in kept.keys() & _LISTS:
        kept[name] = [x for x in kept[name] if isinstance(x, str)] if isinstance(kept[name], list) else []
    if kept.get("walks") and not usable_walks(kept):
        del kept["walks"]
    if "files" in kept:
        kept["files"] = [
            path for path in kept["files"] if not {"/", "~", ".."} & {*PurePosixPath(path).parts}
        ]
    return kept


def _is_shallow(value: object, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(levels > 0 and _is_shallow(entry, levels - 1) for entry in inner)


class TaskFooter(BaseModel):
    priority: int = Field(default=DEFAULT_PRIORITY, ge=0, le=100)
    status: Status = "pending"
    holder: str | None = Field(default=None, max_length=300)
    after: list[str] = []
    details: Annotated[dict[str, Any], AfterValidator(usable_details)] = {}
    tags: list[str] = []  # tags that share their label with the area or layer
    plain: bool = False  # what looks like criteria is part of the description


def footer(label: str, name: str, data: dict[str, Any]) -> str:
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()
    query = f"?{base64.urlsafe_b64encode(packed).decode().rstrip('=')}" if data else ""
    return f"[{label}](todori://{quote(name, safe='')}{query})"


def split(text: str) -> tuple[str, str, Any]:
    """The text without its footer, and the footer's name and data. Damaged data is None."""
    *_, found = None, *_FOOTER.finditer(text)
    if found is None:
        return text.strip(), "", None
    body = "\n\n".join(filter(None, [text[: found.start()].strip(), text[found.end() :].strip()]))
    try:
        data = json.loads(base64.urlsafe_b64decode(f"{found[2]}==")) if found[2] else {}
        return (
            body,
            unquote(found[1]),
            json.loads(well_formed(json.dumps(data, ensure_ascii=False, allow_nan=False))),
        )
    except (ValueError, RecursionError):
        return body, unquote(found[1]), None
