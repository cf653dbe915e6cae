"""Kiro's and OpenSpec's tasks.md, whose tasks start with numbers such as `2.` and `2.1`."""

import re
from pathlib import Path

from todori_core.formats.markdown_outline import Box

_NUMBERED = re.compile(
    r"(?P<bold>\*\*)?(?P<number>\d{1,3}(?:(?:\.\d{1,3})+[a-z]?\.?|[a-z]?\.))(?P<closed>\*\*)?\s+(?P<title>.+)"
)
_REQUIREMENTS = re.compile(r"\s*- [_*][^_*:：]+[:：] ?\d+\.\d")


def format_of(boxes: list[Box], path: Path) -> str | None:
    if path.match(".kiro/specs/*/tasks.md"):
        return "Kiro"
    if path.match("openspec/changes/*/tasks.md") or path.match("openspec/changes/archive/*/tasks.md"):
        return "OpenSpec"
    top_level = [box for box in boxes if box.parent is None]
    if 2 * sum(bool(_number(box)) for box in top_level) < len(top_level):
        return None
    numbers = set(map(_number, boxes))
    has_numbered_parent = any(number.partition(".")[0] in numbers for number in numbers if "." in number)
    if has_numbered_parent or any(map(_has_mark_of_kiro, boxes)):
        return "Kiro"
    if any(box.headings and _number(box).endswith(".1") for box in boxes):
        return "OpenSpec"
    return None


def take_numbers(boxes: list[Box]) -> None:
    """Moves each number from the title to the label. 2.1 lies under 2, even if it is not indented."""
    latest: dict[str, Box] = {}
    for box in boxes:
        if not (found := _NUMBERED.fullmatch(box.title)):
            continue
        box.label = _number(box)
        box.title = found["title"] if found["closed"] else (found["bold"] or "") + found["title"]
        box.parent = box.parent or latest.get(box.label.rpartition(".")[0])
        latest[box.label] = box


def _number(box: Box) -> str:
    """Without its last dot. 2.0 heads 2.1, as 2 does."""
    found = _NUMBERED.fullmatch(box.title)
    return found["number"].removesuffix(".").removesuffix(".0") if found else ""


def _has_mark_of_kiro(box: Box) -> bool:
    return box.is_optional or any(map(_REQUIREMENTS.match, box.body))
