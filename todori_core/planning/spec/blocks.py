"""The tree into which each kind of spec file is read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

# A lead-in is a line such as "Out of scope:", and a header is the first row of a table.
Kind = Literal["heading", "lead-in", "header", "paragraph", "item", "row", "html", "code", "struck"]


@dataclass
class Block:
    kind: Kind
    text: str  # without markup, but with its line breaks
    line: int
    end_line: int
    level: int = 0  # if it opens a section: 1 for the outermost
    number: str = ""  # of an item in a numbered list
    status: str = ""  # of a table's row
    is_link: bool = False  # to another place in the spec, as in a table of contents
    children: list["Block"] = field(default_factory=list)


class Sections:
    """Puts each block that is added under the last one that opened a section."""

    def __init__(self) -> None:
        self.top: list[Block] = []
        self.open: list[Block] = []

    def add(self, block: Block) -> None:
        while block.level and self.open and self.open[-1].level >= block.level:
            self.open.pop()
        if self.open:
            self.open[-1].children.append(block)
        else:
            self.top.append(block)
        if block.level:
            self.open.append(block)


def with_depths(blocks: Iterable[Block], depth: int = 0) -> Iterator[tuple[Block, int]]:
    """Every block of the tree, in reading order."""
    for block in blocks:
        yield block, depth
        yield from with_depths(block.children, depth + 1)
