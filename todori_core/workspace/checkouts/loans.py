"""Which of the user's ignored paths a checkout gets, and for how long."""

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal, NamedTuple

from todori_core.workspace.checkouts.borrowing import holds_packages, is_worktree
from todori_core.workspace.checkouts.reading import instruction_paths, is_build_folder, is_cache
from todori_core.workspace.git import relative_path
from todori_core.workspace.project import Project

# A brief loan ends with each use of the checkout. A lasting one would be slow to copy again.
Loan = Literal["none", "brief", "lasting", "too large"]


class Size(NamedTuple):
    bytes: int
    files: int

    def exceeds(self, limit: "Size") -> bool:
        return self.bytes > limit.bytes or self.files > limit.files


SMALL = Size(100_000_000, 10_000)
LARGEST = Size(1_000_000_000, 100_000)  # but for installed packages, and what `worktree_files` names


def loan_of(project: Project, path: str) -> Loan:
    """`path` is from git's root."""
    theirs, patterns = project.top / path, project.settings.worktree_files
    if is_cache(path) or is_build_folder(theirs):
        return "none"
    if holds_packages(theirs):
        return "lasting"
    named = any(
        fnmatch(relative_path(path, project.prefix), pattern.strip("/")) for pattern in patterns or ()
    )
    if patterns is not None and not named and path not in instruction_paths(project.prefix):
        return "none"
    size = _measure(project.top, theirs, SMALL if named else LARGEST)
    if not size.exceeds(SMALL):
        return "brief"
    return "lasting" if named or not size.exceeds(LARGEST) else "too large"


def _measure(root: Path, path: Path, limit: Size) -> Size:
    """It stops once it is past the limit."""
    total = Size(0, 0)
    for size in _file_sizes(str(path), {root}):
        total = Size(total.bytes + size, total.files + 1)
        if total.exceeds(limit):
            break
    return total


def _file_sizes(path: str, counted: set[Path]) -> Iterator[int]:
    """A link counts as what it leads to, unless that is in or above a folder that is `counted`."""
    with suppress(OSError):
        if os.path.islink(path):
            real = Path(os.path.realpath(path))
            if any(real.is_relative_to(folder) or folder.is_relative_to(real) for folder in counted):
                return
            counted.add(real)
        if not os.path.isdir(path):
            yield os.path.getsize(path)
        elif not is_worktree(path):
            for entry in list(os.scandir(path)):
                if entry.is_file(follow_symlinks=False):
                    yield entry.stat().st_size
                else:
                    yield from _file_sizes(entry.path, counted)
