"""The investigator finds the code, and that decides who builds."""

from pathlib import Path

from todori_core.sprint import briefs, routing
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Route
from todori_core.sprint.transitions import Event
from todori_core.workers import reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError

MAX_LOCATIONS = 30


def run(context: Context) -> Event | Turn:
    def assign() -> Assignment:
        brief = briefs.for_investigator(context)
        return Assignment("execute", context.unit.task, roles.INVESTIGATOR, "haiku", brief)

    return context.delegate(assign, lambda assignment: _route(context, assignment))


def _route(context: Context, assignment: Assignment) -> Event:
    unit, ticket = context.unit, context.ticket
    try:
        reported = reports.locations(context.project, assignment)
    except ReceiptError:
        reported = []  # the builder can search for itself
    tracked = (
        set(context.git.fields("ls-tree", "-r", "-z", "--name-only", unit.attempt.base))
        if reported
        else set()
    )
    found = [location for location in reported if location.path in tracked][:MAX_LOCATIONS]
    files = routing.files_to_change(ticket, [place.path for place in found if place.section == "Defs"])
    needs_commands = routing.needs_commands(ticket, files)
    unit.route = Route(
        locations=[f"{place.section}: {place.path}:{place.line} — {place.what}" for place in found],
        files=files,
        agent=roles.ARCHITECT if needs_commands else routing.agent_for(Path(unit.workbench), files),
        model=routing.builder_model(files),
        rerouted=needs_commands,
    )
    return Event("unbuilt")
