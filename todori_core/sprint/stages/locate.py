"""The plan says where the code is, or else the investigator finds it. That decides who builds."""

import posixpath
from pathlib import Path

from todori_core.languages.table import belongs_to_tests
from todori_core.memory.unit_commits import CLOCK_SKEW_SECONDS, seconds_of
from todori_core.sprint import briefs, routing
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Route
from todori_core.sprint.transitions import Event
from todori_core.workers import reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import Location, ReceiptError

MAX_LOCATIONS = 30


def run(context: Context) -> Event | Turn:
    def assign() -> Assignment:
        brief = briefs.for_investigator(context)
        return Assignment("execute", context.unit.task, roles.INVESTIGATOR, "haiku", brief)

    if not Assignment.load(context.project, context.board) and _is_located_by_plan(context):
        return _route(context, [])
    return context.delegate(assign, lambda assignment: _route(context, _locations(context, assignment)))


def _is_located_by_plan(context: Context) -> bool:
    """Whether the planned files give a builder a place to start, so that nobody need search first.

    One must be a tracked file that is no test. The others may be new, but not folders or files that are gone.
    """
    planned = {posixpath.normpath(path) for path in context.ticket.planned_files}
    if not planned:
        return False
    tracked = _tracked_files(context)
    if all(belongs_to_tests(path) for path in planned & tracked):
        return False
    missing = planned - tracked
    if any((Path(context.unit.workbench) / path).is_dir() for path in missing):
        return False
    return not missing or missing.isdisjoint(_files_removed_since_planning(context))


def _files_removed_since_planning(context: Context) -> list[str]:
    """A file that was renamed counts too."""
    since = seconds_of(context.ticket.task.created) - CLOCK_SKEW_SECONDS
    names_only = ("--format=", "--name-only", "-z", "--no-show-signature")
    removals = ("--diff-filter=D", "--no-renames", f"--max-age={since}")
    removed = context.git.fields("log", *names_only, *removals, context.unit.attempt.base, "--")
    return context.git.from_here(removed)


def _tracked_files(context: Context) -> set[str]:
    return set(context.git.fields("ls-tree", "-r", "-z", "--name-only", context.unit.attempt.base))


def _locations(context: Context, assignment: Assignment) -> list[Location]:
    """The places in the investigator's receipt that exist."""
    try:
        reported = reports.locations(context.project, assignment)
    except ReceiptError:
        return []  # the builder can search for itself
    if not reported:
        return []
    tracked = _tracked_files(context)
    return [location for location in reported if location.path in tracked][:MAX_LOCATIONS]


def _route(context: Context, found: list[Location]) -> Event:
    unit, ticket = context.unit, context.ticket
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
