"""Finding the user's ignored files under new names, as after `mv app shop` or `sed -i.bak … .env`."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.checkouts.inventory import Inventory
from todori_core.workspace.checkouts.reading import instruction_paths, is_own
from todori_core.workspace.git import relative_path
from todori_core.workspace.project import Project

_SMALLEST_BYTES = 6  # shorter files, such as `{}`, are alike by chance


def find_copies(project: Project, ours: Path, inventory: Inventory, new: list[str]) -> dict[str, str]:
    """Those of the new files that hold what a borrowed one does, each with that one's path."""
    theirs, by_size = project.top, defaultdict(list)
    for path in new:
        if not (ours / path).is_symlink() and (size := _size(ours / path)) >= _SMALLEST_BYTES:
            by_size[size].append(path)
    return {
        path: original
        for original in (_originals(project, ours, inventory) if by_size else ())
        for path in by_size.get(_size(theirs / original), ())
        if (ours / path).read_bytes() == (theirs / original).read_bytes()
    }


def _originals(project: Project, ours: Path, inventory: Inventory) -> Iterator[str]:
    """A folder counts only if it was moved. An ignored build is full of copies of honest source."""
    theirs = project.top
    for path in inventory.borrowed:
        if is_own(relative_path(path, project.prefix)) or path in instruction_paths(project.prefix):
            continue
        if not (theirs / path).is_dir():
            yield path
        elif not (ours / path).exists():
            for folder, _, names in os.walk(theirs / path):
                yield from (Path(folder, name).relative_to(theirs).as_posix() for name in names)


def _size(path: Path) -> int:
    """Zero for all but a file that can be read."""
    with suppress(OSError):
        if path.is_file() and os.access(path, os.R_OK):
            return path.stat().st_size
    return 0
