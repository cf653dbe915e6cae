"""The commits on which a change's tests are tried: without the change, emptied, and with the old tests."""

import re
from collections import Counter
from collections.abc import Container
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from todori_core.checks.change import Change, Source
from todori_core.languages.source import Edit
from todori_core.languages.syntax import text_of, tokens_of, walk
from todori_core.languages.table import belongs_to_tests

_FOLDER_MODULES = ("__init__", "index")  # such a file is imported by its folder's name


class ChangedFunction(NamedTuple):
    source: Source
    node: Node


def base_with_new_tests(change: Change) -> str:
    taken = dict.fromkeys(change.test_paths, change.candidate)
    return change.variant(change.base, taken, _with_inline_tests_of(change.before, change.after))


def candidate_with_old_tests(change: Change) -> str:
    taken = dict.fromkeys(change.test_paths, change.base)
    return change.variant(change.candidate, taken, _with_inline_tests_of(change.after, change.before))


def changed_functions(change: Change) -> list[ChangedFunction]:
    """The candidate's new and changed functions, tests aside. One that only moved is neither."""
    old = {tokens for source in _product_sources(change.before) for _, tokens in _functions(source)}
    return [
        ChangedFunction(source, node)
        for source in _product_sources(change.after)
        for node, tokens in _functions(source)
        if tokens not in old
    ]


def candidate_emptied(change: Change, functions: list[ChangedFunction], spared: Container[int]) -> str:
    """Each function is known by its place in the list."""
    edits: dict[Source, list[Edit]] = {}
    for number, (source, node) in enumerate(functions):
        if number not in spared:
            edits.setdefault(source, []).extend(source.language.empty(source.path, node, number))
    return change.variant(
        change.candidate, {}, {source.path: edited(source, edits[source]) for source in edits}
    )


def added_names(change: Change) -> set[str]:
    """What the change's own code defines in a file more often than before. A new module counts too."""
    names: set[str] = set()
    for source in _product_sources(change.after):
        defined = Counter(source.language.defined_names(source.root))
        if old := change.before.get(source.path):
            defined -= Counter(old.language.defined_names(old.root))
        else:
            path = PurePosixPath(source.path)
            defined[path.parent.name if path.stem in _FOLDER_MODULES else path.name.partition(".")[0]] += 1
        names.update(defined)
    return {name for name in names if re.fullmatch(r"[\w$]+", name)}


def old_names(change: Change) -> set[str]:
    """Every name that the changed files had in their code before."""
    nodes = (node for source in change.before.values() for node in walk(source.root))
    return {text_of(node) for node in nodes if node.type.endswith(("identifier", "name", "constant"))}


def _product_sources(sources: dict[str, Source]) -> list[Source]:
    return [source for path, source in sources.items() if not belongs_to_tests(path)]


def _functions(source: Source) -> list[tuple[Node, tuple[str, ...]]]:
    """Each with its own code. A function that only holds a changed one has not changed itself."""
    tests = [(node.start_byte, node.end_byte) for node in source.inline_tests]
    found = list(source.language.find_functions(source.root))
    functions = [node for node in found if not any(start <= node.start_byte < end for start, end in tests)]
    declared = {node for node in functions if node.child_by_field_name("name")}
    return [(node, tokens_of(node, skip=declared - {node})) for node in functions]


def _with_inline_tests_of(sources: dict[str, Source], others: dict[str, Source]) -> dict[str, bytes]:
    """The `sources` that have tests among their code, with their other version's tests instead."""
    written = {}
    for source in _product_sources(sources):
        other = others.get(source.path)
        if other and other.inline_tests:
            without = edited(
                source, [Edit(node.start_byte, node.end_byte, "") for node in source.inline_tests]
            )
            written[source.path] = b"\n".join(
                [without, *(node.text or b"" for node in other.inline_tests), b""]
            )
    return written


def edited(source: Source, edits: list[Edit]) -> bytes:
    content = source.content
    for start, end, text in sorted(edits, key=lambda edit: edit.start, reverse=True):
        content = content[:start] + text.encode() + content[end:]
    return content
