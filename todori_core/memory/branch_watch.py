"""Noticing that a unit's commit may have left the branch, or come back, without starting git."""

import os
import sqlite3
from contextlib import suppress

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.workspace.project import Project

_ANY_FINISHED = "SELECT 1 FROM tasks WHERE column_name IN (?, ?) LIMIT 1"


def catch_up(project: Project, board: Board) -> None:
    """Call it before saying what is built or ready. After a failure, the next call tries again."""
    finished = (board.roles["qa"], board.roles["done"])
    if project.common_dir is None or not board.db.execute(_ANY_FINISHED, finished).fetchone():
        return
    stamp = _stamp(str(project.common_dir))
    if stamp != records.load(board, "branch-watch", "stamp"):
        from todori_core.memory import off_branch

        with suppress(TodoriError, sqlite3.OperationalError):
            off_branch.mark_units(project, board)
            records.save(board, "branch-watch", "stamp", stamp)


def _stamp(common_dir: str) -> list[str]:
    """Differs whenever a checkout's tip has moved, also if it has moved back since."""
    folders, files = [common_dir], [f"{common_dir}/packed-refs"]
    with suppress(OSError):
        folders += sorted(entry.path for entry in os.scandir(f"{common_dir}/worktrees"))
    for folder in folders:
        files += [f"{folder}/HEAD", f"{folder}/reftable/tables.list"]
        with suppress(OSError), open(f"{folder}/HEAD", "rb") as head:
            files.append(f"{common_dir}/{os.fsdecode(head.read()).removeprefix('ref: ').strip()}")
    stamp = []
    for path in files:
        with suppress(OSError, ValueError):
            found = os.stat(path)
            stamp.append(f"{found.st_ino} {found.st_mtime_ns}")
    return stamp
