"""What the judge decides, and what its parts share."""

import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class FileOperation:
    source: Path
    target: Path | None  # None for a deletion
    staged: bool  # made through git, so the index changes too


@dataclass(frozen=True)
class Ruling:
    refusal: str = ""  # empty if the command may run
    operations: list[FileOperation] = field(default_factory=list)
    contained: bool = False  # it reads only the repository, and of the project's code runs only a named check


class Refusal(Exception):
    """Why a command may not run, and what to use instead."""


def is_inside(path: Path, root: Path) -> bool:
    """Whether the path leads into the root, which is given with its symlinks resolved."""
    return Path(os.path.realpath(path)).is_relative_to(root)
