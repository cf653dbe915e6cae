"""The builder or the architect changes the code."""

from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import FIX_ROUNDS, Sprint
from todori_core.workers import briefs, reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError, Work


def run(context: Context) -> Turn | None:
    return context.delegate(lambda: _assign(context), lambda assignment: _receive(context, assignment))


def _assign(context: Context) -> Assignment:
    unit, boost = context.unit, (Sprint.load(context.home, context.board) or Sprint()).boost
    model = unit.model if unit.agent == roles.BUILDER else "opus" if boost else "sonnet"
    model = roles.stronger(model) if unit.round == FIX_ROUNDS else model
    brief = briefs.for_builder(context.project, context.ticket, unit, context.ledger.changed())
    return Assignment("execute", unit.task, unit.agent, model, brief)


def _receive(context: Context, assignment: Assignment) -> None:
    unit, ledger = context.unit, context.ledger
    work, problem = None, ""
    try:
        work = reports.work(context.project, assignment)
    except ReceiptError as error:
        problem = str(error)
    if work:
        unit.changes = list(dict.fromkeys(unit.changes + work.changes))
        unit.contracts = work.contracts or unit.contracts
    if ledger.wanted:
        context.park_for_users_files(ledger.wanted)
    elif unit.agent == roles.BUILDER and _too_big(context, work):
        unit.agent, unit.rerouted, ledger.overreached = roles.ARCHITECT, True, False
    elif work is None:
        unit.fail("the builder's receipt could not be read", f"The receipt could not be used: {problem}.")
    elif work.outcome == "too-small" and not (unit.rerouted or unit.round or ledger.changed()):
        unit.agent, unit.rerouted = roles.BUILDER, True
    elif work.outcome == "too-small":
        unit.fail(
            "the architect declined it", "It was declined as too-small. Nobody else can take it: build it."
        )
    elif work.outcome == "mismatch":
        unit.fail("the builder could not verify its edit", f"The edit was not as intended {work.detail}.")
    else:
        unit.stage = "check"


def _too_big(context: Context, work: Work | None) -> bool:
    if context.ledger.overreached or (work and work.outcome == "too-big"):
        return True
    return len(context.ledger.written_by_workers()) > roles.BUILDER_FILES
