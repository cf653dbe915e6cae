"""Landing the very tree that was checked and reviewed, once."""

from todori_core.sprint import attempts, git_hooks, messages
from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event, parked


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
    return finish_message(context) or destination.publish(context.board, unit)


def finish_message(context: Context) -> Event | None:
    """Put the message through the user's hooks. The gate tries that too, before a reviewer is paid."""
    project, unit = context.project, context.unit
    unit.account.changes = messages.about(unit.account.changes, attempts.changed_paths(context.git, unit))
    walks = [result["walk"] for result in unit.gate.walks]
    message = messages.commit_message(project, context.ticket, unit.account.changes, unit.review, walks)
    outcome, unit.gate.message = git_hooks.finish_message(project, unit.attempt.commit, message)
    if outcome.refused:  # no builder can mend this
        reason = "your commit-msg hook refuses the message. Set commit_subject in .todori/config.toml"
        return parked(reason, feedback=outcome.output)
    return None
