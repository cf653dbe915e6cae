"""Keeping the derived columns true, at a cost that follows the change and not the board's size.

built     in QA, or done
live      still to be built: not built, cancelled or deleted
waiting   for a unit: a live member needs something outside the unit that is not built, or is off the branch
effective_priority   the highest priority among the task and all that waits on it
"""

import heapq
import json
import sqlite3
from collections.abc import Collection

from todori_core.board.standing import GIVEN_UP, IS_LACKING, OFF_BRANCH

_AMONG = "IN (SELECT value FROM json_each(:tasks))"

# Joins each dependency to both of its tasks. CROSS JOIN fixes the order, starting from the indexed side.
_FROM_WAITER = """tasks waiter CROSS JOIN dependencies ON task = waiter.number
    CROSS JOIN tasks needed ON needed.number = needs"""
_FROM_NEEDED = """tasks needed CROSS JOIN dependencies ON needs = needed.number
    CROSS JOIN tasks waiter ON waiter.number = task"""

# Priority passes along each dependency, and from unit to unit where any of their members are linked.
_HEIRS = f"""
    SELECT number, effective_priority, priority FROM tasks WHERE number IN (
        SELECT needs FROM dependencies WHERE task = :task
        UNION ALL SELECT needed.root FROM {_FROM_WAITER}
            WHERE waiter.root = :task AND needed.root <> :task AND (:all OR waiter.live AND needed.live)
    ) AND (:all OR live)"""
_INHERITED = f"""
    SELECT max(priority, coalesce((
        SELECT max(effective_priority) FROM tasks WHERE live AND number IN (
            SELECT task FROM dependencies WHERE needs = :task
            UNION ALL SELECT waiter.root FROM {_FROM_NEEDED}
                WHERE needed.root = :task AND waiter.root <> :task AND waiter.live AND needed.live
        )), 0))
    FROM tasks WHERE number = :task AND live"""


def refresh(db: sqlite3.Connection, touched: Collection[int], qa_column: str) -> None:
    values = {"tasks": json.dumps(list(touched)), "qa": qa_column}
    built = "(status = 'done' OR column_name = :qa AND status <> 'cancelled')"
    db.execute(
        f"""UPDATE tasks SET built = {built}, live = NOT {built} AND status <> 'cancelled' AND deleted IS NULL
            WHERE number {_AMONG}""",
        values,
    )
    db.execute(
        f"""UPDATE OR REPLACE records SET kind = '{GIVEN_UP}' WHERE kind = '{OFF_BRANCH}'
            AND NOT (SELECT built FROM tasks WHERE number = CAST(key AS INTEGER))"""
    )
    db.execute(
        f"""UPDATE tasks SET waiting = EXISTS (
                SELECT 1 FROM {_FROM_WAITER} WHERE waiter.root = tasks.number AND waiter.live
                AND needed.root <> waiter.root AND {IS_LACKING} AND needed.deleted IS NULL)
            WHERE number IN (
                SELECT root FROM tasks WHERE number {_AMONG}
                UNION SELECT waiter.root FROM {_FROM_NEEDED} WHERE needed.number {_AMONG})""",
        values,
    )
    roots = {root for (root,) in db.execute(f"SELECT root FROM tasks WHERE number {_AMONG}", values)}
    _inherit(db, _forget_inheritance(db, roots.union(touched)))


def _forget_inheritance(db: sqlite3.Connection, changed: set[int]) -> set[int]:
    """Reset each task that may owe its priority to a changed one."""
    pending = list(changed)
    while pending:
        for heir, effective, own in db.execute(_HEIRS, {"task": pending.pop(), "all": True}):
            if effective > own and heir not in changed:
                changed.add(heir)
                pending.append(heir)
    db.execute(
        f"UPDATE tasks SET effective_priority = priority WHERE number {_AMONG}",
        {"tasks": json.dumps(list(changed))},
    )
    return changed


def _inherit(db: sqlite3.Connection, changed: set[int]) -> None:
    """Spread the highest priorities first, so that each task is raised once."""
    queue = [(-best, task) for task in changed for (best,) in db.execute(_INHERITED, {"task": task})]
    heapq.heapify(queue)
    settled: set[int] = set()
    while queue:
        negated, task = heapq.heappop(queue)
        if task in settled:
            continue
        settled.add(task)
        db.execute(
            "UPDATE tasks SET effective_priority = :best WHERE number = :task AND effective_priority < :best",
            {"best": -negated, "task": task},
        )
        for heir, effective, _ in db.execute(_HEIRS, {"task": task, "all": False}):
            if effective < -negated:
                heapq.heappush(queue, (negated, heir))
