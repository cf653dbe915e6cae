"""Copying the user's ignored files into one of Todori's checkouts, so that no write there reaches theirs.

Nothing is shared: through a hard link or a symlink, a test could empty the user's database.
"""

import os
import re
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.checkouts.reading import is_cache, is_package_folder
from todori_core.workspace.checkouts.relocation import Relocation, destination

_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
_TOOL_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
# Launchers and editable installs name the project by its absolute path.
_NAMING_THE_ROOT = re.compile(r"/(\.?bin/[^/]+|site-packages/([^/]+\.(pth|egg-link)|_+editable.+))$")
_FICLONE = 0x40049409


def holds_packages(path: Path) -> bool:
    if path.name == "node_modules" or is_package_folder(path):
        return True
    return any(os.path.exists(path / sign) for sign in _ENVIRONMENT_SIGNS)


def is_worktree(folder: str) -> bool:
    """Whether the folder is a linked worktree, as people keep in an ignored folder. None is borrowed."""
    with suppress(OSError):
        return b"/worktrees/" in Path(folder, ".git").read_bytes()
    return False


def borrow(theirs: Path, ours: Path, relocation: Relocation) -> None:
    """Make `ours` a copy of `theirs` in which no path leads back. Only what differs is copied."""
    ours.parent.mkdir(parents=True, exist_ok=True)
    _mirror(str(theirs), str(ours), relocation, among_packages=False)


def duplicate(original: Path, copy: Path) -> None:
    """The same for what is Todori's own already, so links and launchers stay as they are."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    _mirror(str(original), str(copy), None, among_packages=True)


def link(name: Path | str, target: str) -> None:
    if not os.path.islink(name) or os.readlink(name) != target:
        remove(name)
        os.symlink(target, name)


def remove(path: Path | str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        try:
            shutil.rmtree(path)
        except PermissionError:  # a test or a package manager has left a read-only folder
            os.chmod(path, 0o700)
            for name in os.listdir(path):
                remove(os.path.join(path, name))
            os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _mirror(theirs: str, ours: str, relocation: Relocation | None, among_packages: bool) -> None:
    try:
        found = os.lstat(theirs)
        if stat.S_ISREG(found.st_mode):
            _mirror_file(theirs, ours, found, relocation if among_packages else None)
        elif stat.S_ISDIR(found.st_mode):
            _mirror_folder(theirs, ours, relocation, among_packages)
        elif stat.S_ISLNK(found.st_mode):
            _mirror_link(theirs, ours, relocation, among_packages)
    except (FileNotFoundError, PermissionError):  # it has just gone, or is not ours to read
        remove(ours)


def _mirror_link(theirs: str, ours: str, relocation: Relocation | None, among_packages: bool) -> None:
    target = os.readlink(theirs)
    if relocation is None:
        link(ours, target)
    elif moved := relocation.link_target(theirs, ours, target):
        link(ours, moved)
    elif among_packages or not _is_data(theirs):
        link(ours, destination(theirs, target))  # as to Python itself, or to a library beside the project
    else:
        real = os.path.realpath(theirs)
        if any(Path(folder).is_relative_to(real) for folder in (ours, *relocation.folders)):
            remove(ours)  # a folder above the project is the way back into it
        else:  # as to a shared .venv or uploads, which are the user's too
            _mirror(real, ours, relocation.including(real, ours), among_packages=False)


def _is_data(path: str) -> bool:
    """Not a program or a device, which work only where they are."""
    return os.path.isdir(path) or (os.path.isfile(path) and not os.access(path, os.X_OK))


def _mirror_folder(theirs: str, ours: str, relocation: Relocation | None, among_packages: bool) -> None:
    # Where the temporary folder lies in the project, a copy would have to hold itself.
    names = set() if ours.startswith(theirs + os.sep) else set(os.listdir(theirs))
    if ".git" in names and not os.path.isdir(f"{theirs}/.git"):  # such a file leads to their repository
        names = set() if is_worktree(theirs) else names - {".git"}
    if os.path.basename(ours) == "node_modules":
        names.difference_update(_TOOL_CACHES)
        among_packages = True
    elif not names.isdisjoint(_ENVIRONMENT_SIGNS):
        among_packages = True
    elif not among_packages:
        names = {name for name in names if not is_cache(name)}
    _make_folder(ours)
    for name in set(os.listdir(ours)) - names:
        remove(f"{ours}{os.sep}{name}")
    for name in names:
        _mirror(f"{theirs}{os.sep}{name}", f"{ours}{os.sep}{name}", relocation, among_packages)


def _make_folder(path: str) -> None:
    with suppress(FileNotFoundError):
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode):
            if mode & 0o700 != 0o700:
                os.chmod(path, 0o700)
            return
        os.unlink(path)
    os.mkdir(path)


def _mirror_file(theirs: str, ours: str, found: os.stat_result, relocation: Relocation | None) -> None:
    try:
        held = os.lstat(ours)
    except FileNotFoundError:
        pass
    else:
        # An installer may have put a hard link here, to a store that the user's packages share.
        alike = held.st_mtime_ns == found.st_mtime_ns and held.st_mode == found.st_mode and held.st_nlink == 1
        if alike and (held.st_size == found.st_size or (relocation and _may_name_root(ours, found))):
            return
        remove(ours)
    if relocation and _may_name_root(ours, found) and b"\0" not in (content := Path(theirs).read_bytes()):
        Path(ours).write_bytes(os.fsencode(relocation.apply(os.fsdecode(content))))
    else:
        _copy_content(theirs, ours, found.st_size)
    os.chmod(ours, stat.S_IMODE(found.st_mode))
    os.utime(ours, ns=(found.st_atime_ns, found.st_mtime_ns))


def _may_name_root(path: str, found: os.stat_result) -> bool:
    return found.st_size < 100_000 and bool(_NAMING_THE_ROOT.search(path))


def _copy_content(theirs: str, ours: str, size: int) -> None:
    if size < 1_000_000:  # shutil's precautions would take longer than the copy
        with open(theirs, "rb", buffering=0) as source, open(ours, "xb") as target:
            target.write(source.readall())
    elif not _clone(theirs, ours):
        shutil.copyfile(theirs, ours)


def _clone(theirs: str, ours: str) -> bool:
    """Copy by sharing blocks until one side writes, which Btrfs and XFS can."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), open(theirs, "rb") as source, open(ours, "wb") as target:
            fcntl.ioctl(target, _FICLONE, source.fileno())
            return True
    return False
