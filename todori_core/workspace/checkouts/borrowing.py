"""Copying the user's ignored files into one of Todori's checkouts, so that no write there reaches theirs.

Nothing is linked: through a hard link or a symlink, a test could empty the user's database.
"""

import os
import re
import shutil
import stat
import sys
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from todori_core.workspace.checkouts.reading import is_cache


class Size(NamedTuple):
    bytes: int
    files: int


SMALL = Size(100_000_000, 10_000)  # quick to copy again, so no copy is kept between uses
LARGEST = Size(1_000_000_000, 100_000)  # installed packages are copied whatever their size
_NEIGHBOURS_LIMIT = 300
_TOOL_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
# Launchers and editable installs name the project by its absolute path.
_NAMING_THE_ROOT = re.compile(r"/(\.?bin/[^/]+|site-packages/([^/]+\.(pth|egg-link)|_+editable.+))$")
_FICLONE = 0x40049409


@dataclass(frozen=True)
class Relocation:
    """Folders of the user's, each with the folder that stands in for it."""

    folders: dict[str, str]

    def apply(self, text: str) -> str:
        """The text with every path into one of those folders turned to its stand-in."""
        names = "|".join(map(re.escape, sorted(self.folders, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.-])(?:{names})(?![^/:;'\"\s])", lambda found: self.folders[found[0]], text)

    def including(self, theirs: Path, ours: Path) -> "Relocation":
        return Relocation({**self.folders, str(theirs): str(ours)})


def holds_packages(path: Path) -> bool:
    return path.name == "node_modules" or (path / "pyvenv.cfg").exists()


def is_build_folder(path: Path) -> bool:
    return path.name in (".tox", ".nox") or (path.name == "target" and path.with_name("Cargo.toml").exists())


def fits(path: Path, limit: Size) -> bool:
    if not path.is_dir():
        return not path.exists() or path.stat().st_size <= limit.bytes
    size = count = 0
    for folder, _, names in os.walk(path):
        count += len(names)
        for name in names:
            with suppress(OSError):
                size += os.lstat(os.path.join(folder, name)).st_size
        if size > limit.bytes or count > limit.files:
            return False
    return True


def borrow(theirs: Path, ours: Path, relocation: Relocation) -> None:
    """Make `ours` a copy of `theirs`. Only what differs is copied."""
    real = theirs.resolve()
    if real != theirs and relocation.apply(str(real)) == str(real):
        # A link out of the project, as to a shared .venv. What it leads to is the user's too.
        relocation = relocation.including(real, ours)
        theirs = real
    ours.parent.mkdir(parents=True, exist_ok=True)
    _mirror(str(theirs), str(ours), relocation, holds_packages(theirs) or ours.name == "node_modules")


def link_neighbours(source: Path, target: Path, copied: Container[str] = ()) -> None:
    """Keep path dependencies such as `../shared`, and a node_modules further up, within reach."""
    with suppress(OSError):
        folders = (path for path in source.parent.iterdir() if path.is_dir() and path.name[0] != ".")
        above = [folder / "node_modules" for folder in source.parents if (folder / "node_modules").is_dir()]
        for folder in [*islice(folders, _NEIGHBOURS_LIMIT), *above[:1]]:
            if folder.name != target.name and not target.is_relative_to(folder) and str(folder) not in copied:
                _link(str(folder), str(target.parent / folder.name))


def remove(path: Path | str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        try:
            shutil.rmtree(path)
        except PermissionError:  # a test or a package manager has left a read-only folder
            for folder, _, _ in os.walk(path):
                os.chmod(folder, 0o700)
            shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _mirror(theirs: str, ours: str, relocation: Relocation, installed: bool) -> None:
    with suppress(FileNotFoundError, PermissionError):  # it has just gone, or is not ours to read
        found = os.lstat(theirs)
        if stat.S_ISLNK(found.st_mode):
            _mirror_link(theirs, ours, relocation)
        elif stat.S_ISDIR(found.st_mode):
            _mirror_folder(theirs, ours, relocation, installed)
        elif stat.S_ISREG(found.st_mode) and not theirs.endswith("/.git"):  # that leads to their repository
            _mirror_file(theirs, ours, found, relocation if installed else None)


def _mirror_link(theirs: str, ours: str, relocation: Relocation) -> None:
    leads_to = os.path.normpath(os.path.join(os.path.dirname(theirs), os.readlink(theirs)))
    if relocation.apply(leads_to) == leads_to:
        leads_to = os.path.realpath(leads_to) if os.path.isdir(leads_to) else leads_to
    _link(relocation.apply(leads_to), ours)


def _mirror_folder(theirs: str, ours: str, relocation: Relocation, installed: bool) -> None:
    if os.path.islink(ours) or not os.path.isdir(ours):
        remove(ours)
        os.mkdir(ours)
    names = set(os.listdir(theirs))
    if theirs.endswith("/node_modules"):
        names.difference_update(_TOOL_CACHES)
    if not installed:
        names = {name for name in names if not is_cache(name)}
    for name in set(os.listdir(ours)) - names:
        remove(f"{ours}/{name}")
    for name in names:
        _mirror(f"{theirs}/{name}", f"{ours}/{name}", relocation, installed or name == "node_modules")


def _mirror_file(theirs: str, ours: str, found: os.stat_result, relocation: Relocation | None) -> None:
    may_name_root = relocation and found.st_size < 100_000 and _NAMING_THE_ROOT.search(theirs)
    with suppress(FileNotFoundError):
        held = os.lstat(ours)
        same_size = may_name_root or held.st_size == found.st_size
        if (held.st_mtime_ns, held.st_mode) == (found.st_mtime_ns, found.st_mode) and same_size:
            return
        remove(ours)
    if relocation and may_name_root and b"\0" not in (content := Path(theirs).read_bytes()):
        Path(ours).write_bytes(os.fsencode(relocation.apply(os.fsdecode(content))))
    elif found.st_size < 1_000_000 or not _clone(theirs, ours):
        shutil.copyfile(theirs, ours)
    os.chmod(ours, stat.S_IMODE(found.st_mode))
    os.utime(ours, ns=(found.st_atime_ns, found.st_mtime_ns))


def _clone(theirs: str, ours: str) -> bool:
    """Copy by sharing blocks until one side writes, which Btrfs and XFS can."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), open(theirs, "rb") as source, open(ours, "wb") as target:
            fcntl.ioctl(target, _FICLONE, source.fileno())
            return True
    return False


def _link(destination: str, name: str) -> None:
    if not os.path.islink(name) or os.readlink(name) != destination:
        remove(name)
        os.symlink(destination, name)
