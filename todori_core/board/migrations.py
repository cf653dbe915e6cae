"""The board's schema, as named steps. A released step is never edited: add another."""

import sqlite3

from todori_core.clock import now
from todori_core.errors import TodoriError

MIGRATIONS: dict[str, list[str]] = {
    "tasks": [
        """CREATE TABLE columns (
            name TEXT PRIMARY KEY,
            position INTEGER NOT NULL
        )""",
        """CREATE TABLE tasks (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            uuid TEXT NOT NULL UNIQUE,
            title TEXT NOT NULL,
            description TEXT NOT NULL,
            criteria TEXT NOT NULL,
            status TEXT NOT NULL,
            column_name TEXT NOT NULL REFERENCES columns ON UPDATE CASCADE,
            priority INTEGER NOT NULL CHECK (priority BETWEEN 0 AND 100),
            tags TEXT NOT NULL,
            parent INTEGER REFERENCES tasks,
            root INTEGER NOT NULL,
            position INTEGER NOT NULL,
            assignee TEXT,
            assigned_at TEXT,
            details TEXT NOT NULL,
            proof TEXT NOT NULL DEFAULT '',
            created TEXT NOT NULL,
            updated TEXT NOT NULL,
            completed TEXT,
            deleted TEXT,
            -- Derived when a transaction ends, so that the next task is one index look-up.
            built INTEGER NOT NULL DEFAULT 0,
            live INTEGER NOT NULL DEFAULT 1,
            waiting INTEGER NOT NULL DEFAULT 0,
            effective_priority INTEGER NOT NULL
        )""",
        "CREATE INDEX tasks_by_parent ON tasks (parent, position)",
        "CREATE INDEX tasks_by_root ON tasks (root)",
        "CREATE INDEX tasks_by_column ON tasks (column_name)",
        "CREATE INDEX tasks_by_assignee ON tasks (assignee) WHERE assignee IS NOT NULL",
        """CREATE INDEX tasks_ready ON tasks (effective_priority DESC, number)
            WHERE parent IS NULL AND live AND NOT waiting AND status = 'pending'""",
        """CREATE TABLE dependencies (
            task INTEGER NOT NULL REFERENCES tasks,
            needs INTEGER NOT NULL REFERENCES tasks,
            PRIMARY KEY (task, needs)
        ) WITHOUT ROWID""",
        "CREATE INDEX dependencies_by_needs ON dependencies (needs, task)",
        """CREATE TABLE comments (
            uuid TEXT NOT NULL UNIQUE,
            task INTEGER NOT NULL REFERENCES tasks,
            author TEXT NOT NULL,
            text TEXT NOT NULL,
            created TEXT NOT NULL
        )""",
        "CREATE INDEX comments_by_task ON comments (task)",
    ],
    "history": [
        """CREATE TABLE events (
            sequence INTEGER PRIMARY KEY AUTOINCREMENT,
            task INTEGER NOT NULL REFERENCES tasks,
            kind TEXT NOT NULL,
            actor TEXT NOT NULL,
            data TEXT NOT NULL,
            at TEXT NOT NULL
        )""",
        "CREATE INDEX events_by_task ON events (task)",
    ],
    "records": [
        """CREATE TABLE records (
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (kind, key)
        )""",
    ],
    "todoist": [
        """CREATE TABLE todoist_pairs (
            task INTEGER PRIMARY KEY REFERENCES tasks,
            name TEXT NOT NULL UNIQUE,
            item TEXT UNIQUE,
            above TEXT,
            active INTEGER NOT NULL,
            data TEXT NOT NULL
        )""",
        "CREATE INDEX todoist_pairs_by_above ON todoist_pairs (above)",
        "CREATE TABLE todoist_comments (uuid TEXT PRIMARY KEY, digest TEXT NOT NULL)",
    ],
    # Records now state their version. The step itself keeps an older Todori from misreading them.
    "versioned-records": [],
}


def is_current(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == len(MIGRATIONS))


def migrate(db: sqlite3.Connection) -> None:
    """Apply the missing steps, inside the caller's transaction."""
    db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY, applied TEXT NOT NULL)")
    applied = {name for (name,) in db.execute("SELECT name FROM migrations")}
    if applied - MIGRATIONS.keys() or db.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
        raise TodoriError(
            "This board was written by a newer Todori, so it was left as it is.",
            "Update the plugin: claude plugin update todori@todori",
        )
    for name, statements in MIGRATIONS.items():
        if name not in applied:
            for statement in statements:
                db.execute(statement)
            db.execute("INSERT INTO migrations VALUES (?, ?)", (name, now()))
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
