"""A change between two commits, read as source code and tests."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import TestDefinition
from todori_core.languages.syntax import field_text, holds_line, text_of, tokens_of, walk
from todori_core.languages.table import belongs_to_tests, language_of
from todori_core.workspace.checkouts.snapshots import commit_of
from todori_core.workspace.git import ABSENT, SUBMODULE, Difference, Entry, Git

_BINDINGS = ("assignment", "variable_declarator")
LARGEST_SOURCE = 2_000_000  # bytes; a larger file is generated, and is not parsed


@dataclass(frozen=True)
class Source:
    """One version of a file in a language that Todori can read."""

    path: str
    content: bytes
    language: Language
    place: str = ""  # the name by which a runner knows it

    @cached_property
    def root(self) -> Node:
        return self.language.parse(self.path, self.content)

    @cached_property
    def inline_tests(self) -> list[Node]:
        return self.language.inline_tests(self.root)

    @cached_property
    def tests(self) -> list[TestDefinition]:
        """Product code may have a function such as `test_connection`, which is no test."""
        if not self.inline_tests and not belongs_to_tests(self.path):
            return []
        return [replace(test, place=self.place) for test in self.language.find_tests(self.path, self.root)]

    def is_hook(self, line: int) -> bool:
        """Whether the line is in code that runs before a test."""
        return any(holds_line(hook, line) for hook in self.language.find_hooks(self.root))

    def is_kept_whole_in(self, later: "Source") -> bool:
        """Whether the later version only adds imports and named definitions to this one."""
        own = [tokens_of(node) for node in self.root.named_children if "import" not in node.type]
        words = set(tokens_of(self.root))
        others = [
            tokens_of(node)
            for node in later.root.named_children
            if "import" not in node.type and (field_text(node, "name") or "") in {*words, ""}
        ]
        return list(filter(None, own)) == list(filter(None, others))

    def names_used(self, first_line: int, last_line: int) -> set[str]:
        """The names in these lines, also those in quotes, but for the variables that they set themselves."""
        used, own = set(), set()
        for node in walk(self.root):
            if node.child_count == 0 and first_line <= node.start_point.row + 1 <= last_line:
                used.update(_names_in(text_of(node)))
                if node.parent and _binds(node.parent, node):
                    own.add(text_of(node))
        return used - own


def _names_in(word: str) -> list[str]:
    """A dotted name or a file's path has several, as "shop.cart" and "shop/cart.py" do."""
    return re.split(r"[./]", word) if "." in word and " " not in word else [word]


def _binds(parent: Node, name: Node) -> bool:
    return parent.type == "parameters" or (parent.type in _BINDINGS and parent.children[0] == name)


@dataclass(frozen=True)
class Change:
    git: Git
    base: str
    candidate: str

    @cached_property
    def paths(self) -> list[str]:
        return list(self._differences)

    @cached_property
    def test_paths(self) -> list[str]:
        return [path for path in self.paths if belongs_to_tests(path)]

    @cached_property
    def before(self) -> dict[str, Source]:
        """The changed files that the base has, by path."""
        return {source.path: source for source in self._sources(self.base)}

    @cached_property
    def after(self) -> dict[str, Source]:
        return {source.path: source for source in self._sources(self.candidate)}

    def variant(self, commit: str, taken: Mapping[str, str], written: Mapping[str, bytes]) -> str:
        """The base or the candidate, with some changed paths as the other has them, and some written."""
        entries: dict[str, Entry] = {}
        for origin in set(taken.values()):
            differences = self.git.differences(commit, origin)
            paths = (path for path in differences if taken.get(path) == origin)
            entries |= {path: differences[path].after for path in paths}
        for path, content in written.items():
            blob = self.git("hash-object", "-w", "--stdin", "--no-filters", stdin=content)
            entries[path] = Entry(self._entries_at(commit)[path].mode, blob)
        deletions_first = sorted(entries.items(), key=lambda item: item[1].mode != ABSENT)
        rows = [f"{mode} {blob}\t{self.git.from_top(path)}\0" for path, (mode, blob) in deletions_first]
        with self.git.at_top.with_own_index(commit) as git:
            git("update-index", "--no-split-index", "-z", "--index-info", stdin=os.fsencode("".join(rows)))
            return commit_of(git, git("write-tree"), self.base)

    def source_at(self, commit: str, path: str) -> Source | None:
        content = self.git.file_at(commit, path) if language_of(path) else None
        return None if content is None else self._source(commit, path, content)

    def _source(self, commit: str, path: str, content: bytes) -> Source | None:
        language = language_of(path)
        if not language or len(content) > LARGEST_SOURCE:
            return None
        place = language.place_of(path, lambda other: self.git.file_at(commit, other))
        return Source(path, content, language, place)

    def _sources(self, commit: str) -> Iterator[Source]:
        for path, entry in self._entries_at(commit).items():
            content = self._contents.get(entry.id)
            if content is not None and (source := self._source(commit, path, content)):
                yield source

    def _entries_at(self, commit: str) -> dict[str, Entry]:
        """The changed paths as the base or the candidate has them."""
        if commit == self.base:
            return {path: difference.before for path, difference in self._differences.items()}
        return {path: difference.after for path, difference in self._differences.items()}

    @cached_property
    def _differences(self) -> dict[str, Difference]:
        return self.git.differences(self.base, self.candidate)

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        """Both versions of each changed file in a language that Todori can read, by object id."""
        entries = []
        for path, difference in self._differences.items():
            if language_of(path):
                entries += [difference.before, difference.after]
        return self.git.contents([entry.id for entry in entries if entry.mode not in (ABSENT, SUBMODULE)])
