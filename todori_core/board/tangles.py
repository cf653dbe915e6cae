"""Units that wait on each other although their subtasks do not: A1 needs B1, and B2 needs A2.

Neither can be taken whole, so their subtasks are offered one by one until one of the units is free.
"""

import json
from collections import defaultdict

from todori_core.board.standing import IS_LACKING
from todori_core.board.store import Board

_UNMET = f"""CROSS JOIN dependencies ON task = waiter.number CROSS JOIN tasks needed ON needed.number = needs
    WHERE waiter.live AND {IS_LACKING} AND needed.deleted IS NULL"""
_ACROSS = f"{_UNMET} AND needed.root <> waiter.root"
# Without a link to or from a subtask, a cycle of units would be one of tasks, and those are refused.
_UNIT_LINKS = f"""
    WITH RECURSIVE reached(unit) AS (
        SELECT waiter.root FROM tasks waiter INDEXED BY tasks_by_parent {_ACROSS} AND waiter.parent > 0
        UNION SELECT root FROM tasks INDEXED BY tasks_by_parent
            WHERE parent > 0 AND live AND EXISTS (SELECT 1 FROM dependencies WHERE needs = number)
        UNION SELECT needed.root FROM reached CROSS JOIN tasks waiter {_ACROSS} AND waiter.root = unit)
    SELECT DISTINCT unit, needed.root FROM reached CROSS JOIN tasks waiter {_ACROSS} AND waiter.root = unit"""
_STARTABLE = f"""
    WITH RECURSIVE startable(number, top) AS (
        SELECT NULL, value FROM json_each(:units)
        UNION ALL SELECT member.number, NULL FROM startable CROSS JOIN tasks member
        WHERE (member.number = top OR member.parent = startable.number)
            AND member.live AND member.status = 'pending' AND coalesce(member.assignee, :owner) IS :owner
            AND NOT EXISTS (SELECT 1 FROM tasks waiter {_UNMET} AND waiter.number = member.number))
    SELECT tasks.number FROM startable CROSS JOIN tasks USING (number)
        CROSS JOIN tasks unit ON unit.number = tasks.root
    WHERE tasks.parent IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM tasks child WHERE child.parent = tasks.number AND child.live)
    ORDER BY max(unit.effective_priority, tasks.effective_priority) DESC,
        EXISTS (SELECT 1 FROM dependencies WHERE needs = tasks.number) DESC, tasks.number"""


def tangled_units(board: Board) -> set[int]:
    links = board.db.execute(_UNIT_LINKS).fetchall()
    return _leading_to_a_cycle(links) & _leading_to_a_cycle([(needed, waiter) for waiter, needed in links])


def ready_subtasks(board: Board, owner: str | None, left_out: set[int]) -> list[int]:
    """The tangled units' subtasks that can be started and that nobody else holds, best first."""
    values = {"units": json.dumps(list(tangled_units(board) - left_out)), "owner": owner}
    return [number for (number,) in board.db.execute(_STARTABLE, values)]


def _leading_to_a_cycle(links: list[tuple[int, int]]) -> set[int]:
    """What is left when dead ends are taken away, again and again."""
    ways_out: dict[int, int] = defaultdict(int)
    sources = defaultdict(list)
    for source, target in links:
        ways_out[source] += 1
        sources[target].append(source)
    dead_ends = [unit for unit in sources if unit not in ways_out]
    while dead_ends:
        for source in sources[dead_ends.pop()]:
            ways_out[source] -= 1
            if not ways_out[source]:
                dead_ends.append(source)
    return {unit for unit, count in ways_out.items() if count}
