"""Reading the units that a sprint may take, in a few queries however long the backlog is."""

import json
from collections.abc import Collection

from todori_core.board.standing import IS_LACKING
from todori_core.board.store import Board
from todori_core.planning.score import Candidate
from todori_core.planning.sizing import Sizer
from todori_core.planning.stories import LAYERS, texts

_RANK = "CASE {} " + " ".join(f"WHEN '{layer}' THEN {rank}" for rank, layer in enumerate(LAYERS)) + " END"
_UNITS = """
    SELECT json_group_array(json_array(
        number, effective_priority, json_array_length(criteria),
        json_extract(details, '$.area', '$.files'), json(tags),
        (SELECT count(*) FROM tasks child WHERE child.root = tasks.number AND child.live) - 1))
    FROM tasks WHERE +parent IS NULL AND live AND (
        column_name = :target AND status IN ('pending', 'in-progress')
        OR (column_name = :source OR number IN (SELECT value FROM json_each(:pinned)))
            AND status = 'pending' AND assignee IS NULL)"""
_NEEDS = f"""
    SELECT DISTINCT waiter.root, needed.root FROM dependencies
        CROSS JOIN tasks needed ON needed.number = needs CROSS JOIN tasks waiter ON waiter.number = task
    WHERE {IS_LACKING} AND needed.deleted IS NULL AND waiter.live AND needed.root <> waiter.root"""
_FIRST_LAYER = f"""
    SELECT min({_RANK.format("json_extract(details, '$.layer')")}) FROM tasks WHERE root = ? AND live"""


def candidates(
    board: Board, sizer: Sizer, source: str, target: str, pinned: Collection[int] = ()
) -> dict[int, Candidate]:
    """What is free in the source column or pinned, and what is under way in the target."""
    needs: dict[int, list[int]] = {}
    for waiter, needed in board.db.execute(_NEEDS):
        needs.setdefault(waiter, []).append(needed)
    values = {"source": source, "target": target, "pinned": json.dumps(list(pinned))}
    rows = json.loads(board.db.execute(_UNITS, values).fetchone()[0])
    rows.sort(key=lambda row: row[0])
    found = {}
    for number, priority, criteria, (area, files), tags, subtasks in rows:
        files = texts(files)
        area = area if isinstance(area, str) else next((tag for tag in tags if tag not in LAYERS), "")
        size = sizer.size(files, subtasks, criteria)
        found[number] = Candidate(number, priority, size, area.casefold(), files, needs.get(number, ()))
    return found


def first_layer(board: Board, number: int, tags: list[str]) -> int:
    """The earliest layer of a unit's subtasks, else of its tags. Without either it ranks as api."""
    rank: int | None = board.db.execute(_FIRST_LAYER, (number,)).fetchone()[0]
    return min((LAYERS.index(tag) for tag in tags if tag in LAYERS), default=1) if rank is None else rank
