"""The forms in which a language describes source code: tests as they are written, edits and imports."""

from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from todori_core.languages.syntax import text_of, tokens_of, walk

# The variable that names the folder in which emptied functions note their calls. A test may have cleared it.
CALLS_FOLDER = "TODORI_CALLS"


@dataclass(frozen=True)
class TestDefinition:
    """A test as it is written. A run may know it by several ids, one for each set of parameters."""

    __test__ = False  # for pytest, which would take this class for a test

    path: str
    names: tuple[str, ...]  # its groups, then its own name
    tokens: tuple[str, ...]  # its code, without its name, layout or comments
    nodes: tuple[Node, ...]  # all of its code, in order
    place: str = ""  # what `place_of` says of its file

    @property
    def first_line(self) -> int:
        return self.nodes[0].start_point.row + 1

    @property
    def last_line(self) -> int:
        return self.nodes[-1].end_point.row + 1

    @property
    def label(self) -> str:
        return "::".join((self.path, *self.names))


class Edit(NamedTuple):
    """Put `text` in the place of a source's bytes from `start` to `end`."""

    start: int
    end: int
    text: str


def names_imported_by(statement: Node) -> set[tuple[str, str]] | None:
    """For the import statements of most grammars. None for any other statement."""
    if "import" not in statement.type and statement.type != "use_declaration":
        return None
    module = statement.child_by_field_name("module_name") or statement.child_by_field_name("source")
    return names_taken_from(module, statement)


def names_taken_from(module: Node | None, statement: Node) -> set[tuple[str, str]]:
    origin = "".join(tokens_of(module)) if module else ""
    leaves = walk(statement, skip=[module] if module else [])
    names = (leaf for leaf in leaves if "identifier" in leaf.type or leaf.type == "wildcard_import")
    return {(origin, text_of(name)) for name in names}
