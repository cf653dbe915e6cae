"""The connection to a board, and its transactions."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from todori_core.board import backups, damage, migrations
from todori_core.board.task import DEFAULT_COLUMNS, Role
from todori_core.errors import TodoriError

LOCK_WAIT_SECONDS = 60
BULK_TASKS = 10  # a change to this many, or to more than one top-level task, is a bulk change


class Board:
    """An open board. Leaving its `with` block closes it and explains a failure of the store."""

    def __init__(self, path: Path | None, roles: Mapping[Role, str] | None = None) -> None:
        """`path=None` is an empty, temporary board. `roles=None` keeps the roles that it has."""
        self.path = path
        self.actor = "user"  # named in the history of each change
        self.touched: set[int] = set()  # tasks whose derived columns may be out of date
        self.rewired: set[int] = set()  # tasks with a new dependency or parent
        self.tasks_changed = False  # since the last backup
        self.first_event: int | None = None  # that the open transaction has added to the history
        # Also gets the copies of a large board. One who only looks on leaves those to others.
        self.outside_folder: Callable[[], Path | None] | None = None
        self._rows_backed_up = 0
        try:
            if path:
                damage.check_size(path)
            self.db = sqlite3.connect(path or "", timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            self._file = _identity(path)
            with ExitStack() as on_failure:
                on_failure.callback(self.db.close)
                self.db.execute("PRAGMA foreign_keys = ON")
                self.prepare(roles)
                on_failure.pop_all()
        except sqlite3.Error as error:
            raise damage.explain(path, error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        failed = type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError)
        try:
            if not failed:
                self.back_up()
        finally:
            self.db.close()
        if failed:
            raise damage.explain(self.path, error) from error

    def back_up(self) -> None:
        """Closing does this. Whoever keeps a board open calls it after a change."""
        rows = self.db.total_changes - self._rows_backed_up
        if not self.path or not (rows or backups.is_due(self.path)):
            return
        if not self.db.in_transaction and self._file == _identity(self.path):
            backups.after_writing(
                self.path, self.db, rows, tasks_changed=self.tasks_changed, outside_folder=self.outside_folder
            )
            self._rows_backed_up, self.tasks_changed = self.db.total_changes, False

    @contextmanager
    def transaction(self, actor: str | None = None) -> Iterator[None]:
        """All or nothing. An inner transaction is part of the outer one."""
        outer_actor, self.actor = self.actor, actor or self.actor
        outermost = not self.db.in_transaction
        try:
            if outermost:
                self.db.execute("BEGIN IMMEDIATE")
                if self._file != _identity(self.path):
                    raise TodoriError("The board was replaced or moved meanwhile.", "Run the command again.")
            yield
            if outermost:
                self.settle()
                if self.path and self._is_bulk_change():
                    backups.make_before_bulk_change(self.path)
                self.db.commit()
        finally:
            self.actor = outer_actor
            if outermost:
                self.db.rollback()
                self.first_event = None
                self.touched.clear()
                self.rewired.clear()

    def settle(self, labels: Mapping[int, str] | None = None) -> None:
        """Refuse cycles, naming tasks by label or id, and bring readiness and priority up to date."""
        if self.touched:
            from todori_core.board import cycles, derived

            cycles.refuse_cycles(self.db, self.rewired, labels)
            derived.refresh(self.db, self.touched, self.roles["qa"])
            self.touched.clear()
            self.rewired.clear()

    def prepare(self, roles: Mapping[Role, str] | None) -> None:
        """Catch up with what other processes did: to the schema, to the roles, or by finding damage."""
        if self.path and os.path.exists(suspect := damage.mark(self.path)):
            damage.check(self.db)
            suspect.unlink(missing_ok=True)
        if not migrations.is_current(self.db):
            with self.transaction():
                migrations.migrate(self.db)
        self._use_write_ahead_log()
        facts = dict(self.db.execute("SELECT key, json(data) FROM records WHERE kind = 'board'"))
        self.awaits_seed = "awaits-seed" in facts
        stored = json.loads(facts.get("roles", "{}"))
        self.roles: dict[Role, str] = stored
        if not stored or (roles is not None and {**DEFAULT_COLUMNS, **roles} != stored):
            self.assign_roles({**DEFAULT_COLUMNS, **(roles or {})})

    def assign_roles(self, roles: dict[Role, str]) -> None:
        """Point the roles at these columns."""
        from todori_core.board.roles import store_roles

        with self.transaction():
            store_roles(self.db, self.roles, roles)
            self.roles = roles
            self.touched.update(number for (number,) in self.db.execute("SELECT number FROM tasks"))

    def _is_bulk_change(self) -> bool:
        if self.first_event is None:
            return False
        tasks, top_level = self.db.execute(
            """SELECT count(DISTINCT task), count(DISTINCT root)
                FROM events CROSS JOIN tasks ON number = task WHERE sequence >= ?""",
            (self.first_event,),
        ).fetchone()
        return bool(tasks >= BULK_TASKS or top_level > 1)

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for a lock on this statement. Whoever opens the board next tries again.
        for _ in range(20):
            try:
                self.db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.01)


def _identity(path: Path | None) -> int | None:
    try:
        return os.stat(path).st_ino if path else None
    except FileNotFoundError:
        return None
