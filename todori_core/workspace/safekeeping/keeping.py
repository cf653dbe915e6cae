"""Bringing the copies outside the repository up to date. With nothing new, it only looks at a few files."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from todori_core.board import backups
from todori_core.errors import TodoriError
from todori_core.workspace.files import file_stamp
from todori_core.workspace.per_checkout import load_entry, save_entry
from todori_core.workspace.project import Project

_FAILURES = (OSError, sqlite3.Error, TodoriError)


def catch_up(project: Project) -> list[str]:
    """Returns the plans and settings that have gone since the last time.

    It never fails. Where the data folder cannot be written, as in the sandbox, the next hook does the work.
    """
    gone: list[str] = []
    with suppress(*_FAILURES):
        if backups.is_due(project.board_path):
            backups.copy_in_background(project.board_path, lambda: folder_if_writable(project))
        newest = backups.existing(project.board_path)[:1]
        if not newest:
            return []
        files = stamps_of_files(project)
        state = {"backup": str(newest[0]), "files": files}
        before = load_entry(_memory_path(project), project.checkout) or {}
        if state != before:
            gone = [name for name in before.get("files", {}) if name not in files]
            copy_now(project, with_files=files != before.get("files"))
            save_entry(_memory_path(project), project.checkout, state)
    return gone


def copy_now(project: Project, *, with_files: bool = True) -> Path:
    """Returns the folder of the copies. The board must have a backup."""
    from todori_core.workspace.safekeeping import places

    folder = places.prepare_folder(project)
    backups.pass_on(project.board_path, folder)
    kept = places.files_folder(folder, project.checkout)
    if with_files or not kept.exists():
        _copy_files(project, kept)
    return folder


def folder_if_writable(project: Project) -> Path | None:
    from todori_core.workspace.safekeeping import places

    with suppress(*_FAILURES):
        if backups.existing(project.board_path):
            return places.prepare_folder(project)
    return None


def stamps_of_files(project: Project) -> dict[str, str]:
    """The settings and plans, by their paths in `.todori`. No symlink is followed."""
    own = os.path.join(project.root, ".todori")
    plans = os.path.join(own, "plans")
    if os.path.islink(own):
        return {}
    paths = [os.path.join(own, "config.toml")]
    if not os.path.islink(plans):
        for parent, _, names in os.walk(plans):
            paths += [os.path.join(parent, name) for name in names]
    stamps = {}
    for path in paths:
        if os.path.isfile(path) and not os.path.islink(path):
            stamps[path[len(own) + 1 :]] = file_stamp(path)
    return stamps


def _copy_files(project: Project, kept: Path) -> None:
    """The copy of a file that is gone stays: that is what it is for."""
    from todori_core.workspace.files import content_of, write_atomically

    kept.mkdir(parents=True, exist_ok=True)
    for name in stamps_of_files(project):
        content = (project.root / ".todori" / name).read_bytes()
        if content != content_of(kept / name):
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(kept / name, content)


def _memory_path(project: Project) -> Path:
    return backups.folder(project.board_path) / "copied-outside.json"
