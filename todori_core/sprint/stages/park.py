"""Leaving a unit without a commit: keep its attempt, put the tree back, and say why."""

from todori_core.board import changes, queries
from todori_core.board.task import task_id
from todori_core.sprint import shelf, summary
from todori_core.sprint.stages import closing
from todori_core.sprint.stages.context import Context
from todori_core.workers import assignment as assignments
from todori_core.workers.ticket import AUTHOR


def run(context: Context) -> None:
    board, unit = context.board, context.unit
    assignments.close(context.project, board)  # first, so that a worker that still runs writes no more
    if unit.carrying or context.ledger.changed():
        _keep_attempt(context)
    if not unit.lane_of:  # a lane's worktree is reset or removed
        context.ledger.restore(context.git)
    with closing.closed(context, "" if unit.parking == "shelved" else "parked", summary.parked_line(unit)):
        # One that had not yet taken up its earlier attempt leaves that on the shelf.
        if unit.parking in ("approval", "shelved") and unit.left_at != "prepare":
            shelf.put(board, unit)
        if task := queries.lookup(board, unit.task):
            if unit.parking in ("failed", "approval"):
                changes.edit(board, task.number, status="blocked", assignee=None)
            elif task.assignee == unit.owner:
                status = "pending" if task.status == "in-progress" and not task.built else task.status
                changes.edit(board, task.number, status=status, assignee=None)
            if unit.parking != "shelved":
                text = "\n".join([summary.parked_text(unit), *unit.notes])
                changes.comment(board, task.number, text, author=AUTHOR)


def _keep_attempt(context: Context) -> None:
    git, unit = context.git, context.unit
    if not unit.attempt:
        prefix = f"refs/todori/parked/{task_id(unit.task)}"
        taken = git("for-each-ref", "--format=%(refname)", f"{prefix}-*").split()
        unit.attempt = next(name for n in range(1, len(taken) + 2) if (name := f"{prefix}-{n}") not in taken)
        context.save()
    message = f"Parked attempt at {task_id(unit.task)}\n\n{unit.reason}\n"
    base = unit.base if unit.lane_of else git("rev-parse", "HEAD")
    git("update-ref", unit.attempt, unit.carrying or context.ledger.commit(git, base, message))
