"""Whether the code around a test has changed in a way that could matter to it."""

from functools import lru_cache
from typing import NamedTuple

from todori_core.checks.change import Source
from todori_core.languages.source import TestDefinition
from todori_core.languages.syntax import field_text, tokens_of

_EVERY_NAME = "*"
_CALLED_BY_RUNNERS = ("setup_module", "setup_function", "setUpModule", "init", "TestMain")


class _Part(NamedTuple):
    """One statement or definition of a test file, without the tests in it."""

    name: str  # empty for one that takes effect by just being there
    tokens: tuple[str, ...]
    tests: frozenset[str]  # the labels of those in it


class _SetUp(NamedTuple):
    imports: set[tuple[str, str]]  # a module, and a name that is taken from it
    parts: list[_Part]

    def parts_not_in(self, other: "_SetUp") -> list[_Part]:
        known = {part.tokens for part in other.parts}
        return [part for part in self.parts if part.tokens not in known]


def has_other_set_up(test: TestDefinition, old: Source, new: Source) -> bool:
    """`old` is the test's file, and `new` the one that holds it now."""
    before, after = _set_up_of(old), _set_up_of(new)
    differing = [*before.parts_not_in(after), *after.parts_not_in(before)]
    used = {_EVERY_NAME, *test.tokens}
    for part in before.parts:
        if part not in differing:
            used.update(part.tokens)
    if any(name in used for _, name in before.imports ^ after.imports):
        return True
    for part in differing:
        if part.tests:  # a group sets up only its own tests
            if test.label in part.tests:
                return True
        elif not part.name or part.name in used or part.name in _CALLED_BY_RUNNERS:
            return True
    return False


@lru_cache(maxsize=16)
def _set_up_of(source: Source) -> _SetUp:
    set_up, test_nodes = _SetUp(set(), []), {node for test in source.tests for node in test.nodes}
    for node in source.inline_tests or source.root.named_children:
        if (imported := source.language.imported_names(node)) is not None:
            set_up.imports.update(imported)
        elif tokens := tokens_of(node, skip=test_nodes):
            span = range(node.start_byte, node.end_byte)
            inside = frozenset(test.label for test in source.tests if test.nodes[0].start_byte in span)
            set_up.parts.append(_Part(field_text(node, "name"), tokens, inside))
    return set_up
