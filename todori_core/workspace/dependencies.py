"""What a change does to the project's dependencies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from todori_core.languages.dependencies import NOTHING, Dependency
from todori_core.languages.language import Language
from todori_core.languages.table import manifest_kind
from todori_core.text import one_line
from todori_core.workspace.git import Git

# Manifests in these folders are samples or copies, which no install of the project reads.
_NOT_INSTALLED = re.compile(r"(^|/)(__fixtures__|fixtures|testdata|vendor)/")


class _Change(NamedTuple):
    path: str
    language: Language
    before: set[Dependency]
    after: set[Dependency]


def added_dependencies(git: Git, before: str, after: str) -> list[str]:
    """Each as `name` or `name (source)`. One that only moved, or has another version, is not new."""
    changes = list(_changes(git, before, after))
    known = {(change.language, old.name, old.source) for change in changes for old in change.before}
    added = {
        (new.name, new.source)
        for change in changes
        for new in change.after
        if new.name and (change.language, new.name, new.source) not in known
    }
    # A manifest may name a package in one table and its source in another.
    added -= {(name, "") for name, source in added if source}
    return sorted(one_line(f"{name} ({source})" if source else name) for name, source in added)


def manifests_changed(git: Git, before: str, after: str) -> list[str]:
    return [change.path for change in _changes(git, before, after) if change.before != change.after]


def _changes(git: Git, before: str, after: str) -> Iterator[_Change]:
    for path in git.changed_paths(before, after):
        kind = manifest_kind(path)
        if kind is None or _NOT_INSTALLED.search(path):
            continue
        language, read = kind
        versions: list[set[Dependency]] = []
        for revision in (before, after):
            content = git.file_at(revision, path)
            try:
                versions.append(set(read(content.decode("utf-8-sig"))) - {NOTHING} if content else set())
            except ValueError:
                # Its own tool may read what we cannot, so it must not be installed unasked.
                versions.append({Dependency(path, "cannot be read", repr(content))})
        yield _Change(path, language, *versions)
