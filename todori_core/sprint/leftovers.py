"""Taking over a unit that version 1 of the records left half built.

That version wrote in the user's checkout, or in a git worktree, and kept a ledger of the bytes that were the
unit's. Those bytes become the unit's attempt, and the user's files go back to what they were.
"""

import codecs
import hashlib
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.sprint import attempts, shelf
from todori_core.sprint.state import Unit
from todori_core.workers import assignment as assignments
from todori_core.workspace.checkouts.snapshots import commit_of
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

Entries = dict[str, dict[str, Any]]  # by path; `now` and `before` are "MODE BLOB", or empty for no file


def take_over_checkout(project: Project, board: Board) -> None:
    """Can be repeated after a crash."""
    ledger, unit = records.load(board, "ledger", project.checkout), Unit.load(project, board)
    git = Git(project.root)
    if ledger and unit and not (unit.commit and git.contains(unit.commit)):
        if not ledger.get("kept"):
            with board.transaction():
                assignments.close(project, board)
                ledger = {"entries": _changed(git, project.root, ledger), "kept": True}
                _keep(git, board, unit, ledger["entries"]).save(project, board)
                records.save(board, "ledger", project.checkout, ledger)
        for path, entry in ledger["entries"].items():
            _put_back(git, path, entry)
    records.remove(board, "ledger", project.checkout)


def take_over_worktrees(project: Project, board: Board) -> None:
    """Each worktree of a killed run is removed, and its unit is moved to a lane."""
    assert project.common_dir
    git, pattern = Git(project.root), f"worktrees/todori-lane-{digest(project.checkout)[:6]}-*"
    for git_dir in project.common_dir.glob(pattern):
        worktree, root = replace(project, git_dir=git_dir), _root_of(git_dir)
        lane = replace(project, lane=int(git_dir.name.rpartition("-")[2]))
        with board.transaction():
            if unit := Unit.load(worktree, board):
                ledger = records.load(board, "ledger", worktree.checkout) or {"entries": {}}
                _keep(git, board, unit, _changed(git, root, ledger)).save(lane, board)
            for kind in ("unit", "ledger", "assignment", "dismissed", "news"):
                records.remove(board, kind, worktree.checkout)
        shutil.rmtree(root, ignore_errors=True)
        shutil.rmtree(git_dir, ignore_errors=True)


def _root_of(git_dir: Path) -> Path:
    """A worktree's folder. Unless that still has the name that it was given, none of it is touched."""
    pointer = content_of(git_dir / "gitdir") or b""
    root = Path(os.fsdecode(pointer).strip()).parent
    return root if root.name == git_dir.name else git_dir


def _changed(git: Git, root: Path, ledger: dict[str, Any]) -> Entries:
    """The files that the unit changed. A write that was cut off counts if its bytes are there."""
    for path, entry in ledger["entries"].items():
        content = content_of(root / path) if entry["announced"] else None
        if content is not None and entry["announced"] == _as_announced(content):
            blob = git("hash-object", "-w", "--no-filters", "--stdin", stdin=content)
            entry["now"] = f"{entry['now'][:6] or '100644'} {blob}"
    return {path: entry for path, entry in ledger["entries"].items() if entry["now"] != entry["before"]}


def _as_announced(content: bytes) -> str:
    return hashlib.sha256(content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()


def _keep(git: Git, board: Board, unit: Unit, entries: Entries) -> Unit:
    """The unit, with these files as its attempt."""
    if not unit.route.agent:  # it had not yet taken up what it has on the shelf
        return shelf.take(git, board, unit)
    shelf.drop(board, unit.task)
    base = unit.attempt.base
    if not entries or not attempts.exists(git, base):
        return unit
    with git.with_own_index(base) as own:
        for path, entry in sorted(entries.items(), key=lambda item: bool(item[1]["now"])):  # deletions first
            mode, _, blob = entry["now"].partition(" ")
            if not blob:
                own("update-index", "--force-remove", "--", path)
            elif (content := _content(git, path, blob)) is not None:
                filtered = git("hash-object", "-w", "--stdin", "--path", path, stdin=content)
                own("update-index", "--add", "--replace", "--cacheinfo", mode, filtered, path)
        commit = commit_of(git, own("write-tree"), base)
    unit.attempt.written = sorted(entries)
    if unit.review.passed_commit:
        unit.review.passed_commit = commit
    attempts.keep(git, unit, base, commit)
    return unit


def _content(git: Git, path: str, blob: str) -> bytes | None:
    """The unit's bytes. Where `git gc` has pruned them, the file may still hold them."""
    if _holds(git, path, blob):
        return content_of(git.root / path)
    return git.raw("cat-file", "blob", blob) if attempts.exists(git, blob) else None


def _holds(git: Git, path: str, blob: str) -> bool:
    content = content_of(git.root / path)
    return blob == ("" if content is None else git("hash-object", "--no-filters", "--stdin", stdin=content))


def _put_back(git: Git, path: str, entry: dict[str, Any]) -> None:
    """Only if the file still holds the unit's bytes. What the user has changed since is theirs."""
    if not _holds(git, path, entry["now"].partition(" ")[2]):
        return
    if not git("diff", "--name-only", "--", path):  # the index has the unit's version too
        git.on_index("reset", "--quiet", "HEAD", "--", path)
    file = git.root / path
    if git.mode_at("HEAD", path):
        with git.with_own_index("HEAD") as own:
            own("checkout-index", "--force", "--", path)
        if entry["permissions"] and not file.is_symlink():
            file.chmod(entry["permissions"])
    else:
        file.unlink(missing_ok=True)
        for folder in file.parents[: entry["new_folders"]]:
            with suppress(OSError):  # not empty
                folder.rmdir()
