"""A look at the project's files and installed programs, shared by all toolchains."""

import json
import os
import shutil
import tomllib
from collections import defaultdict
from fnmatch import filter as matching
from pathlib import Path
from typing import Any

from todori_core.errors import TodoriError
from todori_core.workspace.checkouts.reading import project_git, untracked
from todori_core.workspace.files import read_text
from todori_core.workspace.processes import environment
from todori_core.workspace.project import Project
from todori_core.workspace.system import VENV_PROGRAMS

MANIFEST_LIMIT = 5_000_000
# What lies in one of these is a sample or someone else's, not a part of the project.
FOREIGN_FOLDERS = {
    "node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__", "example", "examples",
    "samples", "template", "templates",
}  # fmt: skip
_SELDOM_PACKAGES = {"test", "tests", "__tests__", "fuzz", "docs", "dist", "build"}
_SHELVES = ("apps", "packages")


class Survey:
    def __init__(self, project: Project) -> None:
        self.root = project.root
        git = project_git(project)
        self.files = sorted(git.fields("ls-files", "-z", "--deduplicate") + untracked(git))
        self._names: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            folder, _, name = path.rpartition("/")
            self._names[folder or "."].append(name)

    def named(self, folder: str, *patterns: str) -> str:
        """The first file in the folder that fits a pattern, or nothing."""
        names = (name for pattern in patterns for name in matching(self._names.get(folder, []), pattern))
        return next((name for name in names if (self.root / folder / name).exists()), "")

    def packages(self, *manifests: str) -> list[str]:
        """Folders that hold one of these files, outer ones first."""
        folders = [folder for folder, names in self._names.items() if not set(names).isdisjoint(manifests)]
        return sorted(folder for folder in folders if self.named(folder, *manifests) and _is_ours(folder))

    def below(self, folder: str, *, outside: list[str] | None = None) -> list[str]:
        """The files in a folder at any depth, but for those in the inner folders `outside`."""
        prefix = "" if folder == "." else f"{folder}/"
        inner = tuple(f"{other}/" for other in outside or () if other != folder and other.startswith(prefix))
        if not prefix and not inner:
            return self.files
        return [
            path[len(prefix) :]
            for path in self.files
            if path.startswith(prefix) and not path.startswith(inner)
        ]

    def text(self, folder: str, name: str) -> str:
        return _text(self.root / folder / name)

    def toml(self, folder: str, name: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text(folder, name))
        except tomllib.TOMLDecodeError:
            return {}

    def which(self, program: str, folder: str, python_environment: str = "") -> str | None:
        return shutil.which(program, path=search_path(self.root, folder, python_environment))


def _is_ours(folder: str) -> bool:
    """Where a monorepo keeps its packages, one may have any name, as in apps/docs or packages/templates."""
    path = Path(folder)
    return not any(
        part.name[0] == "."
        or (part.name in FOREIGN_FOLDERS and not (part == path and part.parent.name in _SHELVES))
        or (part.name in _SELDOM_PACKAGES and part.parent.name not in _SHELVES)
        for part in (path, *path.parents)
        if part.name
    )


def read_json(path: Path) -> dict[str, Any]:
    """Empty unless the file holds an object."""
    try:
        data = json.loads(_text(path))
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def _text(path: Path) -> str:
    try:
        return read_text(path, MANIFEST_LIMIT)
    except TodoriError:
        return ""


def upwards(folder: str) -> list[str]:
    """The folder, then each one above it as far as the root."""
    return [folder, *map(Path.as_posix, Path(folder).parents)]


def search_path(root: Path, folder: str, python_environment: str = "", rest: str | None = None) -> str:
    """PATH with the project's own tools first."""
    own = [root / python_environment / VENV_PROGRAMS] if python_environment else []
    own += [root / above / "node_modules/.bin" for above in upwards(folder)]
    return os.pathsep.join([*(str(path) for path in own if path.is_dir()), rest or environment()["PATH"]])
