"""Leaving a unit without a commit: keep its attempt, and say why."""

from todori_core.board import changes, queries
from todori_core.sprint import attempts, shelf, summary
from todori_core.sprint.stages import closing
from todori_core.sprint.stages.context import Context
from todori_core.workers.ticket import AUTHOR


def run(context: Context) -> None:
    board, unit, kind = context.board, context.unit, context.unit.parking.kind
    _keep_attempt(context)
    closing.put_away_workbench(context)
    attempts.release(context.git, unit.task, parked_too=False)
    goes_on_later = kind in ("shelved", "suspended")
    with closing.closed(context, "" if goes_on_later else "parked", summary.parked_line(unit)):
        if kind != "withdrawn":
            shelf.put(board, unit)
        if kind != "suspended" and (task := queries.lookup(board, unit.task)):
            if kind in ("failed", "question", "approval", "unproved"):
                changes.edit(board, task.number, status="blocked", assignee=None)
            elif task.assignee == unit.owner:
                status = "pending" if task.status == "in-progress" and not task.built else task.status
                changes.edit(board, task.number, status=status, assignee=None)
            if kind != "shelved":
                changes.comment(board, task.number, summary.parked_comment(unit), author=AUTHOR)


def _keep_attempt(context: Context) -> None:
    git, unit = context.git, context.unit
    # A finished attempt is in its last snapshot, which may be newer than the workbench's base.
    if not unit.attempt.finished and context.has_workbench():
        context.take_snapshot()
    if attempts.exists(git, unit.attempt.commit) and attempts.changed_paths(git, unit):
        unit.parking.ref = unit.parking.ref or attempts.free_parked_ref(git, unit.task)
        context.save()
        attempts.park(git, unit)
