"""The end of a unit, however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from todori_core.clock import now
from todori_core.memory import builds
from todori_core.sprint import shelf
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import News, Sprint, Unit
from todori_core.workers import assignment as assignments
from todori_core.workers.ledger import Ledger
from todori_core.workers.ticket import AUTHOR

FAILURE_LENGTH = 4000


@contextmanager
def closed(context: Context, outcome: builds.Outcome, news: str) -> Iterator[builds.Build]:
    """One transaction for the unit's record, the sprint's, and the caller's changes to the ticket."""
    project, board, unit = context.project, context.board, context.unit
    with board.transaction(AUTHOR), Sprint.changing(context.home, board) as sprint:
        build = builds.load(board, unit.task) or builds.Build(unit.task)
        build.outcome, build.rounds, build.finished = outcome, unit.round, now()
        build.checks, build.reason, build.attempt = unit.check_statuses, unit.reason, unit.attempt
        build.failure = unit.feedback[:FAILURE_LENGTH] if outcome == "parked" else ""
        if outcome:
            shelf.drop(board, unit.task)
            sprint.finished = [*(task for task in sprint.finished if task != unit.task), unit.task]
        if outcome == "built":
            sprint.parked_in_a_row = 0
        elif unit.parking == "failed":
            sprint.parked_in_a_row += 1
        yield build
        builds.save(board, build)
        News.tell(project, board, news)
        assignments.close(project, board)
        Ledger.remove(project, board)
        Unit.remove(project, board)
