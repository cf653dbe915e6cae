"""Whether the project's tasks.yaml and the board have drifted apart.

The two are compared once for each version of the file. Nothing is merged unasked, since the file also changes
with the branch.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import TypedDict, cast

from todori_core.board import backups
from todori_core.errors import TodoriError
from todori_core.text import counted, one_line
from todori_core.workspace.files import file_stamp
from todori_core.workspace.per_checkout import load_entry, save_entry
from todori_core.workspace.project import Project

_NAME = ".todori/tasks.yaml"
_FAILURES = (OSError, sqlite3.Error, TodoriError)  # a command that needs the board reports them itself


class Comparison(TypedDict):
    file: str  # its stamp
    last_event: int  # of the board
    waiting: str  # what the user is told of the file's changes; empty if the board has them all
    is_behind: bool


def waiting_notes(project: Project) -> list[str]:
    """A line if the file has changes that the board lacks."""
    with suppress(*_FAILURES):
        comparison = _comparison(project)
        if comparison and comparison["waiting"]:
            return [comparison["waiting"]]
    return []


def drift_notes(project: Project) -> list[str]:
    """A line if either side has changes that the other lacks."""
    with suppress(*_FAILURES):
        comparison = _comparison(project)
        if comparison is None:
            return []
        if comparison["waiting"]:
            return [comparison["waiting"]]
        if comparison["is_behind"] or comparison["last_event"] != _last_event(project):
            return [f"{_NAME} is behind the board. To bring it up to date: todori export"]
    return []


def note_exported(project: Project) -> None:
    """Spares the next command a comparison."""
    stamp = file_stamp(project.seed_path)
    _remember(project, Comparison(file=stamp, last_event=_last_event(project), waiting="", is_behind=False))


def forget_comparisons(project: Project) -> None:
    """Call it when the board may have taken in the file, or was replaced."""
    _memory_path(project).unlink(missing_ok=True)


def _comparison(project: Project) -> Comparison | None:
    stamp = file_stamp(project.seed_path)
    if not stamp or not project.board_path.exists():
        return None
    known = load_entry(_memory_path(project), project.checkout)
    if known and known["file"] == stamp:
        return cast(Comparison, known)
    comparison = _compare(project, stamp)
    _remember(project, comparison)
    return comparison


def _compare(project: Project, stamp: str) -> Comparison:
    """Rehearse an export, from a copy of the board to a copy of the file."""
    import shutil
    import tempfile

    from todori_core.board.store import Board
    from todori_core.formats import exporting, reading

    comparison = Comparison(file=stamp, last_event=_last_event(project), waiting="", is_behind=False)
    with Board(None) as board, tempfile.TemporaryDirectory() as folder:
        with closing(backups.connect(project.board_path)) as db:
            db.backup(board.db)
        board.prepare(project.roles)
        file = Path(folder, project.seed_path.name)
        try:
            reading.digest_of_file(project.seed_path)  # refuses a file that is too large to copy
            shutil.copyfile(project.seed_path, file)
            export = exporting.export(board, file)
        except TodoriError as error:
            fault = str(error).replace(str(file), _NAME).replace(str(project.seed_path), _NAME)
            comparison["waiting"] = one_line(f"Changes wait in a file that cannot be read: {fault}")
            return comparison
    merged = export.merged
    if changed := {*merged.added, *merged.updated, *merged.deleted}:
        comparison["waiting"] = (
            f"Changes to {counted(len(changed), 'task')} wait in {_NAME}. "
            f"To take them in: todori import {_NAME}"
        )
    comparison["is_behind"] = export.written
    return comparison


def _last_event(project: Project) -> int:
    with closing(backups.connect(project.board_path)) as db:
        return int(db.execute("SELECT coalesce(max(sequence), 0) FROM events").fetchone()[0])


def _memory_path(project: Project) -> Path:
    return backups.folder(project.board_path) / "tasks-file.json"


def _remember(project: Project, comparison: Comparison) -> None:
    with suppress(OSError):
        save_entry(_memory_path(project), project.checkout, comparison)
