"""A spec's passages as a list, as the whole text with ids, and as JSON."""

import re
from typing import Any

from todori_core.planning.spec.changes import Change
from todori_core.planning.spec.passage import Outline
from todori_core.text import one_line

PAGE_CHARACTERS = 28_000  # Claude Code cuts a command's output at 30,000


def as_json(change: Change, outline: Outline) -> dict[str, Any]:
    passage = change.passage
    above = list(outline.above(passage)) if passage.line else []
    heading = next((section for section in above if section.kind in ("heading", "lead-in")), None)
    return {
        "id": passage.id,
        "text": passage.shown,
        "line": passage.line or None,
        "end_line": passage.end_line or None,
        "kind": passage.kind,
        "heading": heading.shown if heading else None,
        "parent": above[0].id if above else None,
        "status": passage.status or None,
        "change": change.kind or None,
        "was": change.was or None,
    }


def listed(change: Change) -> str:
    """The passage's id and first words, indented under its section."""
    indent = " " * change.passage.depth if change.passage.line else ""
    return f"{indent}{change.passage.id}{_news(change)} {one_line(change.passage.text, 60)}".rstrip()


def pages(changes: list[Change], text: str) -> list[str]:
    """The spec as it is written, with each passage's id before it, in pieces that a model gets whole."""
    lines = text.split("\n")
    result = [""]
    for index, change in enumerate(changes):
        neighbours = changes[max(index - 1, 0) : index + 2]
        shares_lines = sum(other.passage.line == change.passage.line for other in neighbours) > 1
        written = _written(change, lines, shares_lines=shares_lines)
        if result[-1] and len(result[-1]) + len(written) > PAGE_CHARACTERS:
            result.append("")
        result[-1] += f"{written}\n"
        while len(result[-1]) > PAGE_CHARACTERS + 1:
            result[-1:] = [result[-1][:PAGE_CHARACTERS], result[-1][PAGE_CHARACTERS:]]
    return result


def _written(change: Change, lines: list[str], *, shares_lines: bool) -> str:
    passage = change.passage
    if not passage.line:
        return listed(change)
    own = [line.rstrip() for line in lines[passage.line - 1 : passage.end_line]]
    words = passage.shown if shares_lines else "\n".join(filter(None, own))
    if passage.kind in ("row", "header"):
        words = re.sub(r"(?<=  ) +|(?<=---)-+", "", words)  # a table's padding
    return f"[{passage.id}]{_news(change)} {words}"


def _news(change: Change) -> str:
    news = [change.kind] if change.kind not in ("", "renumbered") else []
    if change.was:
        news.append(f"was {change.was}")
    return f" ({', '.join(news)})" if news else ""
