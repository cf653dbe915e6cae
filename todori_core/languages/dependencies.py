"""The forms in which a language says what a manifest declares, and how that is installed."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

INDEX = "package index"  # the name under which another registry is put to the user
_SOURCE_KEYS = ("git", "url", "path", "file", "index", "source", "registry", "registry-index")


class Dependency(NamedTuple):
    name: str  # empty for a line that affects the install but adds no package
    source: str = ""  # a URL, git address, path or other registry; empty for the usual registry
    terms: str = ""  # all else that an install depends on: the table, version, extras, markers


NOTHING = Dependency("")
# It is given a manifest's text, and raises ValueError if it cannot read that.
ManifestReader = Callable[[str], Iterator[Dependency]]


@dataclass(frozen=True)
class InstallStep:
    command: list[str] | str  # a string, such as the user's own setting, is for a shell
    cwd: Path
    # Asks the registry for a package that is sure to exist, to tell a lost network from a wrong manifest.
    registry_question: list[str] = field(default_factory=list)


def dependency_from_spec(name: str, spec: object, table: str) -> Dependency:
    """For an entry of a TOML table, which is a version or a table of its own."""
    sources = [str(table_at(spec)[key]) for key in _SOURCE_KEYS if key in table_at(spec)]
    return Dependency(name, "".join(sources[:1]), f"{table} {json.dumps(spec, sort_keys=True, default=str)}")


def table_at(data: object, *keys: str) -> dict[str, Any]:
    """The table that these keys lead to, or an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def folders_up_from(root: Path, manifest: Path) -> list[Path]:
    return [folder for folder in manifest.parents if folder.is_relative_to(root)]


def owning_folders(root: Path, manifest: Path, is_workspace: Callable[[Path], bool]) -> list[Path]:
    """Where a manifest's lock file may lie: in its own folder, then in each workspace above it."""
    return [manifest.parent, *filter(is_workspace, folders_up_from(root, manifest)[1:])]


def existing_files(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).exists()]
