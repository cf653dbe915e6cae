"""The end of a unit, however it ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from todori_core.clock import now
from todori_core.memory import builds
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Sprint, Unit
from todori_core.workers import assignment as assignments
from todori_core.workers.citations import KnownTests
from todori_core.workers.news import News
from todori_core.workers.ticket import AUTHOR

FAILURE_LENGTH = 4000


def put_away_workbench(context: Context) -> None:
    # In Claude Code's sandbox, one that was made in a terminal is read-only. Its next user clears it.
    if context.unit.workbench and os.access(context.workbench.top.parent, os.W_OK):
        context.workbench.close()


@contextmanager
def closed(context: Context, outcome: builds.Outcome, news: str) -> Iterator[builds.Build]:
    """One transaction for the unit's record, the sprint's, and the caller's changes to the ticket."""
    project, board, unit = context.project, context.board, context.unit
    has_failed = outcome == "parked" and not unit.parking.waits_for_user
    with board.transaction(AUTHOR):
        sprint = Sprint.under_way(project, board)
        build = builds.load(board, unit.task) or builds.Build(unit.task)
        build.outcome, build.rounds, build.finished = outcome, unit.round, now()
        build.checks, build.reason, build.attempt = unit.gate.statuses, unit.parking.reason, unit.parking.ref
        build.failure = unit.attempt.feedback[:FAILURE_LENGTH] if has_failed else ""
        build.summary, build.notes = unit.account.summary, unit.account.notes
        build.remarks = unit.review.remarks
        if outcome:
            sprint.finished = [*(task for task in sprint.finished if task != unit.task), unit.task]
            sprint.summed_up = [task for task in sprint.summed_up if task != unit.task]
        if outcome == "built":
            sprint.parked_in_a_row = 0
        elif unit.parking.kind == "failed":
            sprint.parked_in_a_row += 1
        yield build
        builds.save(board, build)
        sprint.save(project, board)
        News.tell(project, board, news)
        assignments.close(project, board)
        KnownTests.remove(project, board)
        Unit.remove(project, board)
