"""A look at a project's files and installed programs. It is all that a language sees of a project."""

import json
import os
import re
import shutil
import tomllib
from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import suppress
from fnmatch import filter as matching
from pathlib import Path
from typing import Any

from todori_core.languages.toolbox import Toolbox, links

MANIFEST_LIMIT = 5_000_000
# What lies in one of these is a sample or someone else's, not a part of the project.
FOREIGN_FOLDERS = {
    "node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__", "example", "examples",
    "samples", "template", "templates",
}  # fmt: skip
_SELDOM_PACKAGES = {"test", "tests", "__tests__", "fuzz", "docs", "dist", "build"}
_SHELVES = ("apps", "packages")
_SHELL_WORDS = {"cd", "export", "set", "source", ".", "exit", "exec", "eval", "unset", "command", ":", "trap"}


class Survey(ABC):
    def __init__(self, root: Path, files: list[str], toolbox: Toolbox) -> None:
        self.root, self.files, self.toolbox = root, sorted(files), toolbox
        self._names: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            folder, _, name = path.rpartition("/")
            self._names[folder or "."].append(name)

    def named(self, folder: str, *patterns: str) -> str:
        """The first file in the folder that fits a pattern, or nothing."""
        names = (name for pattern in patterns for name in matching(self._names.get(folder, []), pattern))
        return next((name for name in names if (self.root / folder / name).exists()), "")

    def packages(self, *manifests: str) -> list[str]:
        """Folders that hold one of these files, outer ones first. A name may be a pattern."""
        names = {name for name in manifests if "*" not in name}
        folders = {folder for folder, held in self._names.items() if not names.isdisjoint(held)}
        for pattern in set(manifests) - names:
            ending = pattern.rpartition("*")[2]
            folders.update(path.rpartition("/")[0] or "." for path in self.files if path.endswith(ending))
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
        return read_manifest(self.root / folder / name)

    def toml(self, folder: str, name: str) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text(folder, name))
        except tomllib.TOMLDecodeError:
            return {}

    def absent_program(self, command_line: str, folder: str, python_environment: str = "") -> str:
        """The first program that the command is sure to need and that is not installed."""
        for link in links(command_line):
            command = self.toolbox.simple_command(link)
            program = next((word for word in command.words if "=" not in word), "") if command else ""
            if not re.fullmatch(r"[\w+-][\w.+-]*", program) or program in _SHELL_WORDS or "PATH=" in link:
                break  # from here on, only running it will tell
            if not self.which(program, folder, python_environment) and not shutil.which(
                program, path=os.defpath
            ):
                return program
        return ""

    @abstractmethod
    def which(self, program: str, folder: str, python_environment: str = "") -> str | None:
        """Where a check in this folder would find the program."""

    @abstractmethod
    def ask(self, question: list[str] | str, folder: str) -> str | None:
        """What a quick command prints, or None if it fails. It runs in the user's checkout, so only read."""

    @abstractmethod
    def ignored_among(self, paths: list[str]) -> set[str]:
        """Those of the paths that git ignores and does not track. They need not exist."""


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
        data = json.loads(read_manifest(path))
    except ValueError:
        return {}
    return data if isinstance(data, dict) else {}


def read_manifest(path: Path) -> str:
    """Empty for a file that is not there, or is too large to be one."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MANIFEST_LIMIT:
            return path.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def up_to_git_root(root: Path, folder: str) -> list[str]:
    """As `upwards`, and on to git's root if that lies higher. A workspace keeps its tools there."""
    for levels, above in enumerate([root, *root.parents]):
        if os.path.exists(above / ".git"):
            return [*upwards(folder), *("/".join([".."] * level) for level in range(1, levels + 1))]
    return upwards(folder)


def upwards(folder: str) -> list[str]:
    """The folder, then each one above it as far as the root."""
    return [folder, *map(Path.as_posix, Path(folder).parents)]
