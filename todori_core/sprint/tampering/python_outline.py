"""Python's block structure, from its layout: a project's syntax may be newer than this interpreter's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from todori_core.sprint.tampering.code import Code

_LINE_START = re.compile(r"^[ \t]*+(?=\S)", re.MULTILINE)
_BRACKET_OR_END = re.compile(r"[(\[{]|(?<!\\)\n|\Z")


@dataclass
class Block:
    """A statement with its decorators and all that is indented under it."""

    start: int
    head: int  # where the statement itself starts
    end: int
    indent: int
    children: list["Block"] = field(default_factory=list)


def outline(code: Code) -> Block:
    module = Block(0, 0, len(code.bare), -1)
    enclosing, decorated = [module], None
    for indent, start, end in _logical_lines(code):
        if code.bare[start] == "@":
            decorated = start if decorated is None else decorated
            continue
        while enclosing[-1].indent >= indent:
            enclosing.pop()
        block = Block(start if decorated is None else decorated, start, end, indent)
        enclosing[-1].children.append(block)
        enclosing.append(block)
        decorated = None
        for outer in enclosing:
            outer.end = end
    return module


def _logical_lines(code: Code) -> Iterator[tuple[int, int, int]]:
    """Each one's indentation, start and end."""
    position = 0
    while line := _LINE_START.search(code.bare, position):
        position = line.end()
        while (found := _BRACKET_OR_END.search(code.bare, position)) and found[0].strip():
            position = code.end_of(found.start())
        position = found.end() if found else len(code.bare)
        yield len(line[0]), line.end(), position
