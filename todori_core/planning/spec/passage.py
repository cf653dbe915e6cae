"""A passage of a spec, and how passages lie under one another."""

from collections.abc import Iterator
from typing import NamedTuple

from todori_core.planning.spec.blocks import Kind


class Passage(NamedTuple):
    id: str  # the spec's own label, else one made from its words
    text: str  # on one line, without markup, a tick or the label that is its id
    line: int = 0
    end_line: int = 0
    depth: int = 0  # it lies under the last passage before it that is less deep
    kind: Kind = "item"
    label: str = ""  # also where that is not its id, since another passage has it too
    is_separate: bool = False  # a story that covers what it lies under does not cover it
    status: str = ""  # of a table's row
    written: str = ""  # with its label, tick and line breaks; not stored

    @property
    def shown(self) -> str:
        """Its text, or the label of one that is no more than that."""
        return self.text or self.label

    @property
    def is_heading(self) -> bool:
        return self.kind in ("heading", "lead-in", "header")


class Outline:
    """A spec's passages in reading order, with the way up and down from each."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.by_id = {passage.id: passage for passage in passages}
        self.parent: dict[str, Passage] = {}
        self.children: dict[str, list[Passage]] = {passage.id: [] for passage in passages}
        path: list[Passage] = []
        for passage in passages:
            while path and path[-1].depth >= passage.depth:
                path.pop()
            if path:
                self.parent[passage.id] = path[-1]
                self.children[path[-1].id].append(passage)
            path.append(passage)
        self._top_headings = [x for x in passages if x.kind == "heading" and x.id not in self.parent]

    def is_chapter(self, passage: Passage) -> bool:
        """Whether it is a heading right under the spec's title. To excuse the title excuses no chapter."""
        if passage.kind != "heading" or len(self._top_headings) != 1:
            return False
        title = self._top_headings[0]
        return not title.is_separate and self.parent.get(passage.id) == title

    def above(self, passage: Passage) -> Iterator[Passage]:
        """The nearest comes first."""
        while passage.id in self.parent:
            passage = self.parent[passage.id]
            yield passage

    def below(self, passage: Passage) -> Iterator[Passage]:
        for child in self.children[passage.id]:
            yield child
            yield from self.below(child)

    def only_heads(self, passage: Passage) -> bool:
        """Whether it is accounted for once all that lies under it is."""
        return passage.is_heading and bool(self.children[passage.id])
