"""Pointing the four roles at columns."""

import json
import sqlite3
from collections.abc import Mapping

from todori_core.board.task import Role
from todori_core.text import folded


def store_roles(db: sqlite3.Connection, before: Mapping[Role, str], roles: Mapping[Role, str]) -> None:
    """Inside the caller's transaction. A role that gets a new name takes its column along."""
    for role, name in roles.items():
        existing = {folded(column): column for column in column_names(db)}
        current = existing.get(folded(name))
        if current is None and before.get(role) not in roles.values():
            current = before.get(role)
        if current is None:
            add_column(db, name)
        elif current != name:
            db.execute("UPDATE columns SET name = ? WHERE name = ?", (name, current))
    db.execute("INSERT OR REPLACE INTO records VALUES ('board', 'roles', ?)", (json.dumps(roles),))


def column_names(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM columns ORDER BY position")]


def add_column(db: sqlite3.Connection, name: str) -> None:
    db.execute("INSERT OR IGNORE INTO columns SELECT ?, coalesce(max(position), 0) + 1 FROM columns", (name,))
