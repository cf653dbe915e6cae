"""Which lines of a Markdown file are headings, code or comments, as markdown-it sees them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from markdown_it import MarkdownIt

from todori_core.formats.items import BadFile

MAX_DEPTH = 50
BULLET = re.compile(r"([-*+•]|\d{1,9}[.)])(\s+|(?=\[))")
_WINDOW = 500  # lines
_PARSER = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH + 4})
_PARSER.disable(["inline", "text_join", "code", "reference"])


@dataclass(slots=True)
class Line:
    number: int
    text: str
    heading: tuple[int, str] | None = None  # its level and text; an underline has neither
    verbatim_from: int | None = None  # where the code or comment that holds it starts


def marked(texts: Iterator[str]) -> Iterator[Line]:
    """Parses a window at a time. Its last block may go on, so the next window starts with that."""
    window: list[str] = []
    first = 1
    while True:
        window += (more := list(islice(texts, max(_WINDOW, len(window)))))
        lines = [Line(number, text) for number, text in enumerate(window, first)]
        last_block = _mark(lines)
        if not more:
            yield from lines
            return
        yield from lines[:last_block]
        window, first = window[last_block:], first + last_block


def too_deep(line: int) -> BadFile:
    return BadFile(line, f"this is nested more than {MAX_DEPTH} deep", "Indent it less.")


def _mark(lines: list[Line]) -> int:
    """Returns the index at which the last outermost block or list item starts."""
    tokens, last_block = _PARSER.parse("\n".join(line.text for line in lines)), 0
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        start, end = token.map
        if token.level > 2 * MAX_DEPTH + 1:
            raise too_deep(lines[start].number)
        if token.level <= (token.type == "list_item_open"):
            last_block = start
        if token.type == "heading_open" and not BULLET.match(lines[start].text.lstrip()):
            for line in lines[start + 1 : end]:
                line.heading = 0, ""
            lines[start].heading = int(token.tag[1]), tokens[index + 1].content
        elif token.type == "fence" or (
            token.type == "html_block" and token.content.lstrip().startswith("<!--")
        ):
            for line in lines[start:end]:
                line.verbatim_from = lines[start].number
    return last_block
