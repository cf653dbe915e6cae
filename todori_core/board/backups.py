"""Copies of the board. Each is checked before it gets its name, and none is ever written over."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from todori_core.board import damage
from todori_core.clock import now

SMALL_BYTES = 1_000_000  # copying and checking this much takes a few milliseconds
BULK_ROWS = 2_000  # whoever changes this many rows is no quick command
PAUSE_SECONDS = 30  # between copies that no change to a task calls for, and between slow ones in the sandbox
REST_SECONDS_PER_MB = 0.1  # between copies in the background, so that a burst of changes shares one
KEPT_NEWEST, KEPT_DAYS = 2, 5
MOST_BEFORE_BULK, FEWEST_BEFORE_BULK = 20, 3
BEFORE_BULK_BYTES = 200_000_000  # for all of them together
BEFORE_BULK = ".before-bulk-change.db"
_KEPT_FOR_GOOD = ".kept.db"
_STALE_DRAFT_SECONDS = 600
_LATE_COPIER_SECONDS = 30  # one that is this late was killed


def folder(board: Path) -> Path:
    return board.parent / "backups"


def existing(board: Path) -> list[Path]:
    """The newest comes first."""
    return copies_in(folder(board))


def copies_in(place: Path) -> list[Path]:
    """The newest comes first."""
    names = os.listdir(place) if place.is_dir() else []
    return [place / name for name in sorted(names, reverse=True) if name.endswith(".db")]


def stamp() -> str:
    """A file name that sorts by time."""
    return f"{now().replace(':', '')}-{os.urandom(2).hex()}"


def stamp_of(copy: Path) -> str:
    return copy.name[: len(stamp())]


def is_due(board: Path) -> bool:
    """Whether the newest copy lacks a change to a task."""
    return os.path.exists(_due_mark(board))


def after_writing(
    board: Path,
    db: sqlite3.Connection,
    rows: int,
    *,
    tasks_changed: bool,
    outside_folder: Callable[[], Path | None] | None,
) -> None:
    """A small board is copied at once, and a large one by a process that nobody waits for.

    A change is marked until it is copied, so that any later command or hook makes up for a missed copy.
    """
    with suppress(OSError, sqlite3.Error):  # the change itself is safe, and the next one tries again
        is_small = board.stat().st_size <= SMALL_BYTES
        if rows >= BULK_ROWS or (is_small and tasks_changed):
            make(board, db)
            return
        if tasks_changed:
            Path(_due_mark(board)).touch()
        if is_small or _is_in_sandbox():
            if _take_turn(board):
                make(board, db)
        elif outside_folder and (is_due(board) or _take_turn(board)):
            copy_in_background(board, outside_folder)


def copy_in_background(board: Path, outside_folder: Callable[[], Path | None]) -> None:
    if not _is_in_sandbox() and not _is_copier_waiting(board):
        _start_copier(board, outside_folder())


def make(board: Path, db: sqlite3.Connection) -> Path:
    """Raises sqlite3.DatabaseError for a damaged board, and leaves word of it for the next command."""
    Path(_due_mark(board)).unlink(missing_ok=True)
    return _make_checked(board, db, ".db", _prepared_folder(board))


def make_before_bulk_change(board: Path) -> None:
    """Call it before the change is committed, while a second connection still sees the board without it."""
    with suppress(OSError, sqlite3.Error), closing(connect(board)) as db:
        db.execute("BEGIN")
        if db.execute("SELECT 1 FROM tasks").fetchone():
            _make_checked(board, db, BEFORE_BULK, _prepared_folder(board))


def run_copier(board_path: str, outside_folder: str) -> None:
    """The work of the process in the background."""
    board = Path(board_path)
    if sys.platform != "win32":
        os.nice(10)
    damage.check_size(board)
    with closing(connect(board)) as held:
        held.execute("SELECT 1 FROM tasks LIMIT 1").fetchall()  # from now on it can read a deleted board
        with suppress(OSError, sqlite3.OperationalError):
            _rest(board)
            _copier_mark(board).unlink(missing_ok=True)  # a later change needs another copier
            with closing(connect(board)) as db:  # anew, since `recover` may have replaced the board
                make(board, db)
            if outside_folder:
                pass_on(board, Path(outside_folder))
        if outside_folder and not (board.exists() and existing(board)):  # the clone was deleted meanwhile
            _make_checked(board, held, ".db", Path(outside_folder))


def pass_on(board: Path, place: Path) -> None:
    """Give another folder the copies that it lacks. It thins them out by the same rules."""
    import shutil

    for backup in existing(board):
        if (place / backup.name).exists():
            continue
        draft = place / f"{stamp()}.draft"
        try:
            with suppress(FileNotFoundError):  # another process has thinned it out
                shutil.copyfile(backup, draft)
                draft.replace(place / backup.name)
        finally:
            draft.unlink(missing_ok=True)
    _thin_out(place)


def connect(board: Path) -> sqlite3.Connection:
    """To a board that exists, with no upgrade and no copy afterwards."""
    return sqlite3.connect(f"{board.absolute().as_uri()}?mode=rw", uri=True)


def begun(db: sqlite3.Connection) -> str:
    """When the board was made. All its copies say the same."""
    return str(db.execute("SELECT min(applied) FROM migrations").fetchone()[0])


def copy(db: sqlite3.Connection, target: Path) -> None:
    with closing(sqlite3.connect(target)) as written:
        written.execute("PRAGMA journal_mode = OFF")
        db.backup(written)


def keep_newest(board: Path) -> None:
    """Spare the last copy of a board that is gone, which its successor's copies would push out."""
    for newest in existing(board)[:1]:
        if not newest.name.endswith(_KEPT_FOR_GOOD):
            newest.rename(newest.with_suffix(_KEPT_FOR_GOOD))


def _due_mark(board: Path) -> str:
    return f"{board}-uncopied"


def _make_checked(board: Path, db: sqlite3.Connection, ending: str, place: Path) -> Path:
    name = stamp()
    draft, backup = place / f"{name}.draft", place / f"{name}{ending}"
    try:
        copy(db, draft)
        damage.check_file(draft)
        draft.rename(backup)
    except sqlite3.DatabaseError as error:
        if damage.is_damage(error):
            damage.mark(board).touch()
        raise
    finally:
        draft.unlink(missing_ok=True)
    _thin_out(place)
    return backup


def _prepared_folder(board: Path) -> Path:
    if not (ignore := folder(board) / ".gitignore").exists():
        folder(board).mkdir(exist_ok=True)
        ignore.write_text("*\n")
    return folder(board)


def _is_in_sandbox() -> bool:
    """Claude Code's sandbox ends a command's children with it."""
    return bool(os.environ.get("SANDBOX_RUNTIME"))


def _is_younger(file: Path, seconds: float) -> bool:
    with suppress(FileNotFoundError):
        return 0 <= time.time() - file.stat().st_mtime < seconds
    return False


def _take_turn(board: Path) -> bool:
    if _is_younger(folder(board) / "last-begun", PAUSE_SECONDS):
        return False
    (_prepared_folder(board) / "last-begun").touch()
    return True


def _rest_seconds(board: Path) -> float:
    return REST_SECONDS_PER_MB * board.stat().st_size / 1_000_000


def _rest(board: Path) -> None:
    """Only after a recent copy: a lone change is copied at once."""
    if any(_is_younger(newest, _rest_seconds(board)) for newest in existing(board)[:1]):
        time.sleep(_rest_seconds(board))


def _copier_mark(board: Path) -> Path:
    return folder(board) / "copier-waits"


def _is_copier_waiting(board: Path) -> bool:
    """Whether a process has yet to begin its copy, which will then hold all that is committed now."""
    return _is_younger(_copier_mark(board), _rest_seconds(board) + _LATE_COPIER_SECONDS)


def _start_copier(board: Path, outside_folder: Path | None) -> None:
    import subprocess

    _prepared_folder(board)
    _copier_mark(board).touch()
    program = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as b; b.run_copier(*sys.argv[2:])"
    arguments = [Path(__file__).parents[2], board.absolute(), outside_folder or ""]
    subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", program, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _thin_out(place: Path) -> None:
    copies = copies_in(place)
    before_bulk = [path for path in copies if path.name.endswith(BEFORE_BULK)]
    ordinary = [path for path in copies if not path.name.endswith((BEFORE_BULK, _KEPT_FOR_GOOD))]
    last_of_day = {path.name[:10]: path for path in reversed(ordinary)}
    for path in set(ordinary[KEPT_NEWEST:]) - set(sorted(last_of_day.values())[-KEPT_DAYS:]):
        path.unlink(missing_ok=True)
    with suppress(FileNotFoundError):  # another process is at it too
        for path in before_bulk[FEWEST_BEFORE_BULK:]:
            count = before_bulk.index(path) + 1
            if count > MOST_BEFORE_BULK or count * path.stat().st_size > BEFORE_BULK_BYTES:
                path.unlink()
        for name in os.listdir(place):  # a killed process leaves its draft
            if (
                name.endswith(".draft")
                and time.time() - (place / name).stat().st_mtime > _STALE_DRAFT_SECONDS
            ):
                (place / name).unlink()
