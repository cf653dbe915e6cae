"""Lending the project's ignored files to a scratch checkout, so that nothing in them leads back."""

import os
import re
import shutil
import stat
from contextlib import suppress
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from todori_core.workspace.checkouts.reading import is_cache

Roots = tuple[Path, Path]  # the user's checkout and the scratch one

COPY_LIMIT_BYTES = 100_000_000
COPY_LIMIT_FILES = 10_000
_NEIGHBOURS_LIMIT = 300
_TOOL_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
# Launchers and editable installs name the project by its absolute path.
_NAMING_THE_ROOT = re.compile(r"/(\.?bin/[^/]+|site-packages/([^/]+\.(pth|egg-link)|_+editable.+))$")
# Prisma's client and a package manager's records. Through a hard link, a write would reach the user's.
_WRITTEN_IN_PLACE = re.compile(r"/\.prisma/|/node_modules/(\.pnpm/)?[^/]+$")


def lend(source: Path, target: Path, paths: list[str], tracked: set[str], roots: Roots) -> None:
    """Packages are linked, small things copied so that no test writes to them, and the rest shared."""
    occupied = {parent for path in tracked for parent in _parents(path)}
    for path in paths:
        theirs, ours = source / path, target / path
        if path in occupied or tracked.intersection(_parents(path)) or _is_build(theirs):
            continue
        ours.parent.mkdir(parents=True, exist_ok=True)
        installed = theirs.name == "node_modules" or (theirs / "pyvenv.cfg").exists()
        with suppress(FileNotFoundError, PermissionError):
            if installed or _is_small(theirs):
                _mirror(str(theirs), str(ours), roots, installed)
            else:
                _link(str(theirs), str(ours))


def lend_neighbours(source: Path, target: Path) -> None:
    """Path dependencies such as `../shared`, and a node_modules further up, stay within reach."""
    with suppress(OSError):
        folders = (path for path in source.parent.iterdir() if path.is_dir() and path.name[0] != ".")
        above = [folder / "node_modules" for folder in source.parents if (folder / "node_modules").is_dir()]
        for folder in [*islice(folders, _NEIGHBOURS_LIMIT), *above[:1]]:
            if folder.name != target.name and not target.is_relative_to(folder):
                _link(str(folder), str(target.parent / folder.name))


def remove(path: Path | str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def relocated(text: str, roots: Roots) -> str:
    """The text with paths into the user's checkout turned to the scratch one."""
    return re.sub(rf"(?<![\w.-]){re.escape(str(roots[0]))}(?![^/:'\"\s])", lambda _: str(roots[1]), text)


def _parents(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/"]


def _is_build(path: Path) -> bool:
    return path.name in (".tox", ".nox") or (path.name == "target" and path.with_name("Cargo.toml").exists())


def _is_small(path: Path) -> bool:
    size, count = path.lstat().st_size, 0
    for folder, folders, files in () if path.is_symlink() else os.walk(path):
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in files)
        count += len(files)
        if size > COPY_LIMIT_BYTES or count > COPY_LIMIT_FILES or ".git" in (*folders, *files):
            return False
    return size <= COPY_LIMIT_BYTES


def _mirror(theirs: str, ours: str, roots: Roots, installed: bool) -> None:
    found = os.lstat(theirs)
    if stat.S_ISLNK(found.st_mode):
        leads_to = os.path.normpath(os.path.join(os.path.dirname(theirs), os.readlink(theirs)))
        inside = Path(leads_to).is_relative_to(roots[0])
        _link(relocated(os.readlink(theirs), roots) if inside else leads_to, ours)
    elif stat.S_ISREG(found.st_mode):
        _copy(theirs, ours, found, roots, installed)
    elif installed and fnmatch(os.path.dirname(theirs), "*/site-packages"):
        _link(theirs, ours)  # unlike Node, Python does not care where a package really lies
    elif stat.S_ISDIR(found.st_mode):
        if os.path.islink(ours) or not os.path.isdir(ours):
            remove(ours)
            os.mkdir(ours)
        skipped = _TOOL_CACHES if theirs.endswith("/node_modules") else ()
        names = {
            name for name in os.listdir(theirs) if name not in skipped and (installed or not is_cache(name))
        }
        for name in set(os.listdir(ours)) - names:
            remove(f"{ours}/{name}")
        for name in names:
            _mirror(f"{theirs}/{name}", f"{ours}/{name}", roots, installed or name == "node_modules")


def _copy(theirs: str, ours: str, found: os.stat_result, roots: Roots, installed: bool) -> None:
    rewritten = installed and found.st_size < 100_000 and _NAMING_THE_ROOT.search(theirs)
    with suppress(FileNotFoundError):
        held = os.lstat(ours)
        if held.st_mtime_ns == found.st_mtime_ns and (rewritten or held.st_size == found.st_size):
            return
        remove(ours)
    if rewritten and b"\0" not in (content := Path(theirs).read_bytes()):
        Path(ours).write_bytes(os.fsencode(relocated(os.fsdecode(content), roots)))
        shutil.copystat(theirs, ours)
        return
    if installed and not _WRITTEN_IN_PLACE.search(theirs):
        with suppress(OSError):  # another file system takes a copy
            os.link(theirs, ours)
            return
    shutil.copy2(theirs, ours)


def _link(destination: str, name: str) -> None:
    if not os.path.islink(name) or os.readlink(name) != destination:
        remove(name)
        os.symlink(destination, name)
