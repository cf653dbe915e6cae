"""Finding the copies of this project's boards: of its own, and of those whose clone is gone."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from todori_core.board import backups, damage, recovery
from todori_core.board.recovery import Backup
from todori_core.text import one_line
from todori_core.workspace.project import Project
from todori_core.workspace.safekeeping import places
from todori_core.workspace.safekeeping.places import Label
from todori_core.workspace.system import boards_folder

OFFERED_FOR = timedelta(days=7)  # after another board was begun in a lost one's stead


class KeptBoard(NamedTuple):
    folder: Path
    label: Label
    copies: list[Path]  # the newest comes first

    @property
    def last_copied(self) -> str:
        """Sorts as the names of copies do."""
        return self.copies[0].name


def kept_boards(project: Project, *, copied_before: str | None = None) -> list[KeptBoard]:
    """The one that was copied last comes first. A board that lives on elsewhere is left out."""
    latest: dict[str, KeptBoard] = {}
    for kept in sorted(_all_kept_boards(), key=lambda kept: kept.last_copied, reverse=True):
        if kept.label.prefix == project.prefix:
            latest.setdefault(kept.label.begun, kept)  # one that was moved or recovered has several folders
    candidates = []
    for kept in latest.values():
        if copied_before and kept.last_copied >= copied_before:
            continue
        if kept.label.board == str(project.board_path) or not os.path.exists(kept.label.board):
            candidates.append(kept)
    return _of_this_repository(project, candidates)


def project_to_recover(project: Project) -> Project:
    """A folder below git's root may have been a project by a `.todori/` that was never committed."""
    if project.common_dir is None or project.started_in in (None, project.root):
        return project
    for prefix in sorted({kept.label.prefix for kept in _all_kept_boards()}, reverse=True):
        inner = replace(project, root=project.top / prefix, prefix=prefix)
        is_around = project.started_in and project.started_in.is_relative_to(inner.root)
        if is_around and len(prefix) > len(project.prefix) and lost_board(inner):
            return inner
    return project


def lost_board(project: Project) -> Backup | None:
    """The copy to offer to a project that has no board, or has only just begun one."""
    before = None
    if project.board_path.exists():
        begun = own_beginning(project)
        if not begun or datetime.now(UTC) - datetime.fromisoformat(begun) > OFFERED_FOR:
            return None
        before = begun.replace(":", "")
    found = []
    for kept in kept_boards(project, copied_before=before):
        backup = recovery.first_sound(kept.copies)
        if backup and backup.tasks:
            found.append(backup)
    # A board that only ever held what tasks.yaml gave it must not hide the one before it.
    worked_on = (backup for backup in found if recovery.was_worked_on(backup.path))
    return next(worked_on, found[0] if found else None)


def lost_board_notes(project: Project) -> list[str]:
    with suppress(OSError, sqlite3.Error):
        if backup := lost_board(project_to_recover(project)):
            label = places.read_label(backup.path.parent)
            origin = f" from {one_line(label.repository)}" if label else ""
            return [
                f"A copy of this project's earlier board{origin} exists ({backup.summary}). "
                "To bring it back: todori recover"
            ]
    return []


def own_beginning(project: Project) -> str | None:
    """When the project's board was made. None if it has none, or a damaged one."""
    with suppress(sqlite3.Error):
        damage.check_size(project.board_path)
        with closing(backups.connect(project.board_path)) as db:
            return backups.begun(db)
    return None


def _all_kept_boards() -> list[KeptBoard]:
    found = []
    with suppress(OSError):
        for folder in Path(boards_folder()).iterdir():
            label, copies = places.read_label(folder), backups.copies_in(folder)
            if label and copies:
                found.append(KeptBoard(folder, label, copies))
    return found


def _of_this_repository(project: Project, candidates: list[KeptBoard]) -> list[KeptBoard]:
    """A shallow clone lacks the old commit, and a repository with no commit is known by its place alone."""
    commits, remotes = set(), set()
    if project.common_dir and any(kept.label.commit or kept.label.remotes for kept in candidates):
        commits = _commits_here(project, [kept.label.commit for kept in candidates])
        remotes = set(places.remotes_of(project))
    found = []
    for kept in candidates:
        label = kept.label
        is_related = label.commit in commits or remotes.intersection(label.remotes)
        has_only_its_place = not (label.commit and project.common_dir)
        if is_related or (has_only_its_place and label.repository == str(project.repository)):
            found.append(kept)
    return found


def _commits_here(project: Project, commits: list[str]) -> set[str]:
    from todori_core.workspace.git import Git, GitError

    git = Git(project.root, {"GIT_NO_LAZY_FETCH": "1"})  # a partial clone would ask its remote
    with suppress(GitError):
        asked = "".join(f"{commit}\n" for commit in commits if commit)
        answers = git("cat-file", "--batch-check=%(objectname)", stdin=asked.encode())
        return set(answers.splitlines()).intersection(commits)
    return set()
