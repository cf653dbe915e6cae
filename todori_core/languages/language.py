"""What a language must say of its source code and its test runners, so that a change in it can be proved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tree_sitter import Node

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


class Language(Protocol):
    extensions: tuple[str, ...]
    runners: tuple[str, ...]  # the names of its test tools
    tools: tuple[str, ...]  # and of all tools that check it
    # By a pattern for a file's path, the parts of it that set up a check. With none named, all of it does.
    configuration: dict[str, tuple[str, ...]]

    def parse(self, path: str, source: bytes) -> Node: ...

    def is_test_file(self, path: str) -> bool:
        """Whether, by its name, the file holds only tests."""

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        """Everything in the file that is written as a test, whether or not a runner would collect it."""

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        """The name by which a runner knows the file. `read` gives any file of the same commit."""

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        """Whether a runner's id stands for this test."""

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        """The runner's command, as shell words, changed to run only these tests. None if it cannot."""

    def inline_tests(self, root: Node) -> list[Node]:
        """The parts of a source file that are test code."""

    def find_hooks(self, root: Node) -> list[Node]:
        """The code that runs before a test, where the runner reports its failure as the test's own."""

    def find_functions(self, root: Node) -> Iterator[Node]:
        """Every function with a body, inner ones too."""

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        """Make the function return nothing, at once. It may leave its number as a file in $TODORI_CALLS."""

    def defined_names(self, root: Node) -> list[str]:
        """The names by which other files can use this one: functions, types, fields and so on.

        A name is listed once for each of its definitions.
        """

    def misses_a_name(self, message: str) -> bool:
        """Whether a test's failure is the language's own error for a name that does not exist."""
