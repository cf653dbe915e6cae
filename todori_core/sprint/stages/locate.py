"""The investigator finds the code, and that decides who builds."""

from todori_core.sprint import routing
from todori_core.sprint.stages.context import Context
from todori_core.workers import briefs, reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError

MAX_LOCATIONS = 30


def run(context: Context) -> Turn | None:
    def assign() -> Assignment:
        brief = briefs.for_investigator(context.project, context.ticket)
        return Assignment("execute", context.unit.task, roles.INVESTIGATOR, "haiku", brief)

    return context.delegate(assign, lambda assignment: _route(context, assignment))


def _route(context: Context, assignment: Assignment) -> None:
    unit, root = context.unit, context.project.root
    try:
        reported = reports.locations(context.project, assignment)
    except ReceiptError:
        reported = []  # the builder can search for itself
    tracked = set(context.git.fields("ls-tree", "-r", "-z", "--name-only", "HEAD")) if reported else set()
    found = [location for location in reported if location.path in tracked][:MAX_LOCATIONS]
    files = routing.files_to_change(
        context.ticket, [place.path for place in found if place.section == "Defs"]
    )
    unit.locations = [f"{place.section}: {place.path}:{place.line} — {place.what}" for place in found]
    unit.agent, unit.model = routing.agent_for(root, files), routing.builder_model(context.ticket, files)
    unit.files, unit.stage = files, "build"
