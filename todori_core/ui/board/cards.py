"""The board as cards: as little of each unit as a column shows, so that 10,000 are read in a moment."""

from sys import intern
from typing import NamedTuple

from todori_core.board import columns, queries, standing
from todori_core.board.store import Board
from todori_core.board.task import Proof, Standing


class Card(NamedTuple):
    status: str
    number: int
    title: str
    priority: int
    waiting: bool
    built: bool
    proof: Proof
    standing: Standing
    grades: str
    assignee: str | None
    subtasks: int
    subtasks_done: int


def stamp(board: Board) -> tuple[object, ...]:
    """Differs whenever something that the screen shows may."""
    newest = "(SELECT max(sequence) || at FROM events), (SELECT max(rowid) FROM records)"
    return (*board.db.execute(f"SELECT {newest}").fetchone(), *columns.names(board))


def by_column(board: Board) -> dict[str, list[Card]]:
    """The best first; closed ones follow, the latest first."""
    rows = board.db.execute(
        f"""SELECT column_name, status, number, title, effective_priority, waiting AND live, built, proof,
            {standing.STANDING}, {standing.GRADES}, assignee, coalesce(total, 0), coalesce(closed, 0)
        FROM tasks LEFT JOIN (
            SELECT root AS unit, count(*) AS total, sum(status IN ('done', 'cancelled')) AS closed
            FROM tasks WHERE parent IS NOT NULL AND deleted IS NULL GROUP BY root) ON unit = number
        WHERE +parent IS NULL AND deleted IS NULL
        ORDER BY completed IS NOT NULL, completed DESC, {queries.BEST_FIRST}"""
    )
    cards: dict[str, list[Card]] = {name: [] for name in columns.names(board)}
    for column, status, *facts in rows:
        cards.setdefault(column, []).append(Card(intern(status), *facts))
    return cards
