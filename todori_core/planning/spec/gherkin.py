"""Gherkin in any language: lines such as "Scenario: Add", each with the steps below it."""

import re

from todori_core.planning.spec.blocks import Block, Sections

_TITLED = re.compile(r"(?:[^\W\d]+[ '-]){0,2}[^\W\d]+ ?[:：].")
_DEEPEST = 40


def read_gherkin(text: str, first_line: int = 1) -> list[Block]:
    sections = Sections()
    last: Block | None = None
    quote = ""  # that opened the doc string in which the line is
    for line, written in enumerate(text.split("\n"), first_line):
        words = " ".join(written.split())
        indent = min(len(written) - len(written.lstrip()), _DEEPEST)
        if quote and words == quote:
            quote = ""
        elif not quote and words.startswith(('"""', "```")):
            quote = words[:3]
        if not words:
            continue
        if words.startswith(("#", "@")) and not quote:
            if last:
                last.end_line = line  # a comment or a tag is no part of any wording
        elif _TITLED.match(words) and not quote:
            last = Block("heading", words, line, line, level=indent + 1)
            sections.add(last)
        elif last and last.kind == "paragraph":
            last.text += f"\n{words}"
            last.end_line = line
        else:
            last = Block("paragraph", words, line, line)
            sections.add(last)
    return sections.top
