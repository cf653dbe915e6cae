"""The first board of a project below git's root.

An older Todori kept one board for a whole repository. A folder that had its own `.todori/` then starts with a
copy of the tasks that it shared, since nothing says which of them were its own.
"""

import json
import os
import shlex
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import unquote

from todori_core.board import backups, damage, queries
from todori_core.board.store import Board
from todori_core.text import counted, one_line
from todori_core.workspace import first_board
from todori_core.workspace.files import write_atomically
from todori_core.workspace.project import INNER_PROJECTS, Project

_SHARED_UNTIL = ".shared-until"  # when that Todori last wrote the board, in nanoseconds
# The other records hold paths from git's root, or work under way there, or the link to Todoist.
_INHERITED_RECORDS = ("board", "estimate", "move-log", "plan-file", queries.DOUBT)


def note_shared_board(common_dir: Path) -> None:
    """Keep the time of the older Todori's last write, before this one writes."""
    folder = common_dir / "todori" / INNER_PROJECTS
    with suppress(OSError):  # there is no board, or it is read-only
        last_write = (common_dir / "todori" / "board.db").stat().st_mtime_ns
        folder.mkdir()
        write_atomically(folder / _SHARED_UNTIL, str(last_write))


def inherit_tasks(project: Project) -> None:
    """Give the project a copy of the tasks, if it had a share in the repository's board."""
    assert project.common_dir
    shared = project.common_dir / "todori" / "board.db"
    if not _had_a_share(project) or not shared.is_file() or first_board.made_before_git([project.root]):
        return
    with first_board.replacing(project.board_path):
        if project.board_path.exists():
            return
        draft = project.board_path.with_name("board.db-inherited")
        draft.unlink(missing_ok=True)
        try:
            with Board(shared) as board:
                backups.copy(board.db, draft)
            tasks = _keep_only_tasks(draft, project.prefix)
        except sqlite3.Error as error:
            raise damage.explain(shared, error) from error
        draft.replace(project.board_path)
    notice = (
        f"{project.prefix} now has a board of its own, with a copy of the {counted(tasks, 'task')} that it "
        "shared with the repository. Remove those of other projects with `todori rm`. "
        f"The first board stays in {project.top}, with any unfinished attempt and its link to Todoist."
    )
    print(one_line(notice), file=sys.stderr)


def mention_boards_without_folder(project: Project) -> None:
    """To a project that has no board yet, since it may be one of those under a new name."""
    for board in sorted(project.state_dir.parent.glob("*/board.db")):
        if not os.path.isdir(project.top / (folder := unquote(board.parent.name))):
            notice = (
                f"If this project was {folder}/ before, take its board along: "
                f"{shlex.join(['mv', str(board.parent), str(project.state_dir)])}"
            )
            print(one_line(notice), file=sys.stderr)


def _had_a_share(project: Project) -> bool:
    """Whether its `.todori/` was there while the older Todori wrote the board."""
    own = project.root / ".todori"
    try:
        shared_until = int((project.state_dir.parent / _SHARED_UNTIL).read_bytes())
        oldest = min(os.lstat(path).st_mtime_ns for path in (own, *own.iterdir()))
    except (OSError, ValueError):
        return False
    return oldest < shared_until


def _keep_only_tasks(copy: Path, prefix: str) -> int:
    """Their planned files are named from the project's folder afterwards. Returns how many there are."""
    with closing(sqlite3.connect(copy)) as db:
        with db:
            db.execute("DELETE FROM todoist_pairs")
            db.execute("DELETE FROM todoist_comments")
            kinds = json.dumps(_INHERITED_RECORDS)
            db.execute("DELETE FROM records WHERE kind NOT IN (SELECT value FROM json_each(?))", (kinds,))
            for number, stored in db.execute("SELECT number, details FROM tasks").fetchall():
                details = json.loads(stored)
                if details.get("files"):
                    details["files"] = [path.removeprefix(prefix) for path in details["files"]]
                    db.execute("UPDATE tasks SET details = ? WHERE number = ?", (json.dumps(details), number))
        db.execute("PRAGMA journal_mode = WAL")
        return int(db.execute("SELECT count(*) FROM tasks WHERE deleted IS NULL").fetchone()[0])
