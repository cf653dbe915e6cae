"""What a user who comes back is told first: what waits for them, and the command to type next.

A new conversation asks too, so whatever is slow to import is loaded only when there is something to say.
"""

import os
import shlex
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from todori_core.board import queries, records
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.sprint import progress
from todori_core.sprint.state import Unit
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project

_ON_THE_SHELF = "SELECT CAST(key AS INTEGER) FROM records WHERE kind = 'shelf'"
_ANY_BUILD = "SELECT 1 FROM records WHERE kind = 'build' LIMIT 1"
_STORIES_IN = """SELECT count(*) FROM tasks WHERE column_name = ? AND +parent IS NULL AND deleted IS NULL
    AND status NOT IN ('done', 'cancelled')"""


class Need(NamedTuple):
    """Something that only the user can settle."""

    what: str
    lead_in: str  # the words before the command
    command: str

    def __str__(self) -> str:
        return f"{self.what} {self.lead_in} {self.command}"


class Waiting(NamedTuple):
    needs: list[Need]  # the most pressing comes first
    next_command: str  # empty if nothing waits and nothing is under way


def what_waits(project: Project, board: Board) -> Waiting:
    """Questions and approvals, then stories to audit, then branches to merge."""
    asked, finished = _of_blocked_stories(board), []
    if in_qa := _count_stories(board, board.roles["qa"]):
        what = f"{counted(in_qa, 'story', 'stories')} in {one_line(board.roles['qa'])}:"
        finished.append(Need(what, "audit with", "/todoist-review"))
    if board.db.execute(_ANY_BUILD).fetchone() and not Unit.load(project, board):
        finished += branches_to_merge(project, board)
    commands = [need.command for need in asked]
    commands.append(progress.resuming_command(project, board))
    commands += [need.command for need in finished]
    return Waiting(asked + finished, next(filter(None, commands), ""))


def starting_command(board: Board) -> str:
    """What to type when nothing waits and nothing is under way."""
    if queries.unit_numbers_in(board, board.roles["sprint"], "pending"):
        return "/todoist-execute"
    if queries.unit_numbers_in(board, board.roles["backlog"], "pending"):
        return "/todoist-sprint"
    return "todori do 'WISH' for one change, or /todoist-ticket SPEC for many"


def _count_stories(board: Board, column: str) -> int:
    count: int = board.db.execute(_STORIES_IN, (column,)).fetchone()[0]
    return count


def _of_blocked_stories(board: Board) -> list[Need]:
    numbers = {number for (number,) in board.db.execute(_ON_THE_SHELF)} | queries.unapproved_units(board)
    if not numbers:
        return []
    from todori_core.sprint import needs

    asked, failed = [], []
    for number in sorted(numbers):
        task = queries.lookup(board, number)
        if not task or not task.live or task.column != board.roles["sprint"]:
            continue
        if requests := needs.of_task(board, task):
            asked += requests
        elif task.status == "blocked":
            failed.append(needs.after_failure(board, task))
    return asked + failed


def branches_to_merge(project: Project, board: Board) -> list[Need]:
    needs = []
    for name, default, count in _unmerged_branches(project, board):
        stories = counted(count, "story", "stories")
        command = f"git switch {shlex.quote(default)} && git merge {shlex.quote(name)}"
        needs.append(Need(f"The branch {name} has {stories} that {default} lacks.", "To merge:", command))
    return needs


def _unmerged_branches(project: Project, board: Board) -> list[tuple[str, str, int]]:
    """Git is asked only if a branch or a task has changed since the last time."""
    if project.common_dir is None:
        return []
    [last_event] = board.db.execute("SELECT max(rowid) FROM events").fetchone()
    stamp = [last_event, *_stamp_of_branches(project.common_dir)]
    known = records.load(board, "unmerged-branches", "last")
    if known and known["stamp"] == stamp:
        return [(name, default, count) for name, default, count in known["branches"]]
    from todori_core.sprint.branches import unmerged_branches

    branches: list[tuple[str, str, int]] = list(unmerged_branches(project, board))
    with suppress(TodoriError, sqlite3.OperationalError):  # the board may be read-only
        records.save(board, "unmerged-branches", "last", {"stamp": stamp, "branches": branches})
    return branches


def _stamp_of_branches(common_dir: Path) -> list[str]:
    """Differs whenever a local branch, or one of the remote's, has moved."""
    paths = [common_dir / name for name in ("packed-refs", "reftable/tables.list", "refs/remotes/origin")]
    stamp = []
    for path in [*paths, *sorted((common_dir / "refs/heads").rglob("*"))]:
        with suppress(OSError):
            found = os.stat(path)
            stamp.append(f"{path.name} {found.st_ino} {found.st_mtime_ns}")
    return stamp
