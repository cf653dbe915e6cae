"""The builder or the architect changes the code, on the workbench."""

from todori_core.sprint import approvals, briefs
from todori_core.sprint.stages import uncommittable
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import FIX_ROUNDS, Sprint, Unit
from todori_core.sprint.transitions import Event, parked
from todori_core.text import one_line
from todori_core.workers import reports, roles
from todori_core.workers.assignment import Assignment, Permissions
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError, Work


def run(context: Context) -> Event | Turn:
    return context.delegate(lambda: _assign(context), lambda assignment: _receive(context, assignment))


def _assign(context: Context) -> Assignment:
    unit = context.unit
    assignment = Assignment(
        "execute", unit.task, unit.route.agent, _model(context), briefs.for_builder(context)
    )
    approved = approvals.given(context.board, unit.task).commands
    assignment.permissions = Permissions(unit.rules.checks, unit.rules.allowed_commands, approved)
    assignment.activity.written = unit.attempt.written
    return assignment


def _model(context: Context) -> str:
    unit, sprint = context.unit, Sprint.under_way(context.project, context.board)
    model = "opus" if sprint.boost else "sonnet"
    if unit.route.agent == roles.BUILDER:
        model = unit.route.model
    return roles.stronger(model) if unit.round == FIX_ROUNDS else model


def _receive(context: Context, assignment: Assignment) -> Event:
    unit, activity = context.unit, assignment.activity
    unit.attempt.written = activity.written
    unit.account.add(refused=activity.refused_commands)
    work, problem = None, ""
    try:
        work = reports.work(context.project, assignment)
        _take_account(unit, work)
    except ReceiptError as error:
        problem = str(error)
    if parking := uncommittable.among_refused_writes(context, activity, work):
        return parking
    if unit.route.agent == roles.BUILDER and (activity.overreached or (work and work.outcome == "too-big")):
        return _hand_to(unit, roles.ARCHITECT)
    if work is None:
        return _unreadable(unit, assignment, problem)
    return _outcome_of(unit, work)


def _outcome_of(unit: Unit, work: Work) -> Event:
    if work.outcome == "blocked":
        feedback = f"The last worker stopped, and asked: {work.detail}\n{unit.attempt.feedback}"
        return parked(work.detail, "question", feedback=feedback.strip())
    if work.outcome == "too-small":
        if not (unit.route.rerouted or unit.round or unit.attempt.written):
            return _hand_to(unit, roles.BUILDER)
        advice = "It was declined as too-small. Nobody else can take it: build it."
        return Event("failed", "the architect declined it", advice)
    if work.outcome == "mismatch":
        return Event(
            "failed", "the builder could not verify its edit", f"The edit was not as intended {work.detail}."
        )
    return Event("built")


def _unreadable(unit: Unit, assignment: Assignment, problem: str) -> Event:
    """It sent no receipt even when told how. Its own words are the best account of why."""
    said = one_line(assignment.message, 300)
    unit.route.agent, unit.route.rerouted = roles.ARCHITECT, True
    if not said:
        return Event("failed", "the builder ended with no receipt", "The last worker used up its turns.")
    return Event(
        "failed",
        f'the builder sent no receipt, and said: "{said}"',
        f"It said: {said}\nThat is no receipt: {problem}.",
    )


def _hand_to(unit: Unit, agent: str) -> Event:
    unit.route.agent, unit.route.rerouted = agent, True
    return Event("unbuilt")


def _take_account(unit: Unit, work: Work) -> None:
    account = unit.account
    account.add(work.changes, work.notes)
    account.contracts = work.contracts or account.contracts
    account.summary = account.summary or work.summary  # a fix round's tells only of the fix
