"""Units that left without a commit. Whoever claims one next goes on from its attempt."""

from dataclasses import replace

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.sprint import attempts
from todori_core.sprint.state import Attempt, Unit
from todori_core.workspace.git import Git


def put(board: Board, unit: Unit) -> None:
    records.save(board, "shelf", str(unit.task), unit.to_document())


def look(board: Board, task: int) -> Unit | None:
    document = records.load(board, "shelf", str(task))
    return Unit.from_document(document) if document else None


def drop(board: Board, task: int) -> None:
    records.remove(board, "shelf", str(task))


def take(git: Git, board: Board, fresh: Unit) -> Unit:
    """The newly claimed unit, with the attempt that was on the shelf and all that was learnt of it."""
    shelved = look(board, fresh.task)
    drop(board, fresh.task)
    if not shelved:
        return fresh
    ref = shelved.parking.ref
    if ref and not attempts.exists(git, ref):  # the user has dropped it
        return fresh
    # The user's word gives a unit that failed its fix rounds again.
    rounds = 0 if shelved.parking.kind == "failed" else shelved.round
    unit = replace(fresh, round=rounds, route=shelved.route)
    unit.account = replace(shelved.account, refused_commands=[])
    if ref:
        from todori_core.workspace.checkouts.snapshots import commit_of

        unit.attempt, unit.review = shelved.attempt, shelved.review
        base, tree = git("rev-parse", f"{ref}^", f"{ref}^{{tree}}").split()
        attempts.keep(git, unit, base, commit_of(git, tree, base))
    else:
        unit.attempt = Attempt(feedback=shelved.attempt.feedback)
    return unit
