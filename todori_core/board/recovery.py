"""Putting a backup in the board's place. What was there is set aside, never deleted."""

import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from todori_core.board import backups, damage
from todori_core.text import counted

SIDE_FILES = ("-wal", "-shm", "-journal")


class Backup(NamedTuple):
    path: Path
    tasks: int
    last_change: str | None

    @property
    def summary(self) -> str:
        dated = f", last changed {self.last_change[:19].replace('T', ' ')} UTC" if self.last_change else ""
        return f"{counted(self.tasks, 'task')}{dated}"

    def __str__(self) -> str:
        return f"{self.summary}: {self.path}"

    def as_json(self) -> dict[str, object]:
        return {**self._asdict(), "path": str(self.path)}


def describe(path: Path) -> Backup | None:
    """None for a file that is not a sound board."""
    with suppress(sqlite3.Error):
        damage.check_file(path)
        with damage.open_copy(path) as db:
            query = "SELECT count(*) FILTER (WHERE deleted IS NULL), max(updated) FROM tasks"
            return Backup(path, *db.execute(query).fetchone())
    return None


def first_sound(paths: Iterable[Path]) -> Backup | None:
    return next(filter(None, map(describe, paths)), None)


def was_worked_on(path: Path) -> bool:
    """Whether a board or a copy holds more than what was imported."""
    with damage.open_copy(path) as db:
        return bool(db.execute("SELECT 1 FROM events WHERE actor <> 'import'").fetchone())


def put_in_place(board: Path, backup: Path) -> Path | None:
    """Returns where the replaced board now lies. The caller holds the lock."""
    draft = board.with_name(f"{board.name}-draft")
    try:
        draft.unlink(missing_ok=True)
        with damage.open_copy(backup) as db:
            backups.copy(db, draft)
        _carry_counters(board, draft)
        aside = set_aside(board)
        draft.replace(board)
    except sqlite3.Error as error:
        raise damage.explain(board, error) from error
    finally:
        draft.unlink(missing_ok=True)
    return aside


def set_aside(board: Path) -> Path | None:
    """Clear the board's name. A log that stayed behind would be played into the next board."""
    aside = backups.folder(board) / f"{backups.stamp()}.replaced" if board.exists() else None
    name = aside or backups.folder(board) / f"{backups.stamp()}.orphan"
    if aside:  # copied, since a command that found no board here would start a new one
        shutil.copyfile(board, aside)
    for suffix in SIDE_FILES:
        with suppress(FileNotFoundError):
            Path(f"{board}{suffix}").rename(f"{name}{suffix}")
    damage.mark(board).unlink(missing_ok=True)
    return aside


def _connect(board: Path) -> closing[sqlite3.Connection]:
    damage.check_size(board)
    return closing(backups.connect(board))


def is_sound(board: Path) -> bool:
    if not board.exists():
        return False
    try:
        with _connect(board) as db:
            damage.check(db)
    except sqlite3.Error as error:
        if not damage.is_damage(error):
            raise damage.explain(board, error) from error
        return False
    return True


def _carry_counters(board: Path, draft: Path) -> None:
    """Ids that were given out after the backup stay used, if the old board can still tell."""
    with suppress(sqlite3.Error), _connect(board) as old, _connect(draft) as new, new:
        counters = old.execute("SELECT seq, name FROM sqlite_sequence WHERE typeof(seq) = 'integer'")
        new.executemany("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", counters)
