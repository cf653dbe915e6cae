"""Taking over a unit that version 1 of the records left half built.

That version wrote in the user's checkout, or in a git worktree, and kept a ledger of the bytes that were the
unit's. Those bytes become the unit's attempt, and the user's files go back to what they were.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.sprint import attempts
from todori_core.sprint.state import Unit
from todori_core.workers import assignment as assignments
from todori_core.workspace.checkouts.snapshots import commit_of
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

Entries = dict[str, dict[str, Any]]  # by path; `now` and `before` are "MODE BLOB", or empty for no file


def take_over_checkout(project: Project, board: Board) -> None:
    """Can be repeated after a crash."""
    ledger, unit = records.load(board, "ledger", project.checkout), Unit.load(project, board)
    git = Git(project.root)
    if ledger and unit and not (unit.commit and git.contains(unit.commit)):
        entries = _changed(ledger)
        if not ledger.get("kept"):
            assignments.close(project, board)
            _keep(
                git, unit, entries, git("rev-parse", "HEAD") if not unit.attempt.base else unit.attempt.base
            )
            with board.transaction():
                unit.save(project, board)
                records.save(board, "ledger", project.checkout, {**ledger, "kept": True})
        _put_back(git, entries)
    records.remove(board, "ledger", project.checkout)


def take_over_worktrees(project: Project, board: Board) -> None:
    """Each worktree of a killed run is removed, and its unit is moved to a lane."""
    assert project.common_dir
    for number, git_dir in enumerate(sorted(project.common_dir.glob("worktrees/todori-lane-*")), 1):
        worktree = replace(project, git_dir=git_dir)
        if unit := Unit.load(worktree, board):
            ledger = records.load(board, "ledger", worktree.checkout) or {"entries": {}}
            _keep(Git(project.root), unit, _changed(ledger), unit.attempt.base)
            with board.transaction():
                unit.save(replace(project, lane=number), board)
                for kind in ("unit", "ledger", "assignment"):
                    records.remove(board, kind, worktree.checkout)
        with suppress(OSError):
            folder = Path(os.fsdecode((git_dir / "gitdir").read_bytes()).strip()).parent
            if folder.name == git_dir.name:
                shutil.rmtree(folder)
        shutil.rmtree(git_dir, ignore_errors=True)


def _changed(ledger: dict[str, Any]) -> Entries:
    return {path: entry for path, entry in ledger["entries"].items() if entry["now"] != entry["before"]}


def _keep(git: Git, unit: Unit, entries: Entries, base: str) -> None:
    if not entries or not attempts.exists(git, base):
        return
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
    if unit.review.passed_commit == unit.attempt.commit != "":
        unit.review.passed_commit = commit
    attempts.keep(git, unit, base, commit)


def _content(git: Git, path: str, blob: str) -> bytes | None:
    """The unit's bytes. Where `git gc` has pruned them, the file may still hold them."""
    if _holds(git, path, blob):
        return content_of(git.root / path)
    return git.raw("cat-file", "blob", blob) if attempts.exists(git, blob) else None


def _holds(git: Git, path: str, blob: str) -> bool:
    content = content_of(git.root / path)
    return blob == ("" if content is None else git("hash-object", "--no-filters", "--stdin", stdin=content))


def _put_back(git: Git, entries: Entries) -> None:
    """Only files that still hold the unit's bytes. What the user has changed since is theirs."""
    for path, entry in entries.items():
        if not _holds(git, path, entry["now"].partition(" ")[2]):
            continue
        if entry["staged"]:
            git.on_index("reset", "--quiet", "HEAD", "--", path)
        if git.mode_at("HEAD", path):
            with git.with_own_index("HEAD") as own:
                own("checkout-index", "--force", "--", path)
        else:
            (git.root / path).unlink(missing_ok=True)
            for folder in (git.root / path).parents[: entry["new_folders"]]:
                with suppress(OSError):  # not empty
                    folder.rmdir()
