"""Landing the very tree that was checked and reviewed, once."""

from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event


def run(context: Context) -> Event:
    unit, destination = context.unit, context.destination
    if context.has_landed():
        return Event("landed")
    if destination.tip() != unit.attempt.base:
        return Event("outdated")
    if (unit.review.passed_commit, unit.review.passed_wording) != (
        unit.attempt.commit,
        context.ticket.fingerprint,
    ):
        return Event("reworded")
    return destination.publish(context.board, unit)
