"""`todori walk`: taking a story's walks by hand, and on a workbench, amending them."""

import shutil
from typing import NamedTuple

import yaml

from todori_core.app import walking
from todori_core.app.walking import WalkResult
from todori_core.board import queries
from todori_core.board.walks import Walk, read_walk
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint.stages import dependencies, uncommittable
from todori_core.sprint.stages.walking import GateWalks
from todori_core.sprint.trial import trial_context
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.project import Project
from todori_core.yaml_text import Loader

_EXAMPLE = "--criterion 1 --steps '[{visit: /}, {click: Add}, {see: Added}]'"


class WalkRequest(NamedTuple):
    criterion: int | None  # else all of them
    steps: str  # YAML, in place of the criterion's own walks
    on_phone: bool


def walk_working_tree(project: Project, reference: str, request: WalkRequest) -> list[WalkResult]:
    with project.open_board(create=False) as board:
        ticket = Ticket.of(board, queries.find(board, reference).root)
        build = builds.load(board, ticket.task.number)
    walks = _chosen_walks(ticket, ticket.walks, request)
    app = walking.choose_app(project, build.files if build else ticket.planned_files)
    images = project.scratch("walks") / ticket.task.id
    shutil.rmtree(images, ignore_errors=True)
    return walking.take_walks(project, snapshot(project), app, walks, images)


def walk_workbench(project: Project, request: WalkRequest) -> list[WalkResult]:
    """Steps that pass become the criterion's walk."""
    with trial_context(project) as context:
        walks = _chosen_walks(context.ticket, context.walks, request)
        if objection := uncommittable.in_snapshot(context) or dependencies.install(context):
            raise TodoriError(f"No walk was taken: {objection.reason}.", "See: todori checks")
        results = GateWalks(context).take(walks)
        if request.steps and results[0].status == "passed":
            context.amend_walks(walks[0]["criterion"], walks)
    return results


def drop_walks(project: Project, criterion: int) -> None:
    with trial_context(project) as context:
        _chosen_walks(context.ticket, context.walks, WalkRequest(criterion, "", on_phone=False))
        context.amend_walks(criterion, [])


def _chosen_walks(ticket: Ticket, walks: list[Walk], request: WalkRequest) -> list[Walk]:
    name, last = ticket.task.id, len(ticket.criteria)
    if request.criterion and request.criterion > last:
        raise TodoriError(
            f"{name} has no criterion {request.criterion}: its last is {last}.", f"See: todori show {name}"
        )
    if request.steps:
        return [_typed_walk(request)]
    chosen = [walk for walk in walks if request.criterion in (None, walk["criterion"])]
    if not chosen:
        cause = f"{name} has no walk{f' for criterion {request.criterion}' if request.criterion else ''}"
        raise TodoriError("; ".join([cause, *ticket.unusable_walks]) + ".", f"Try one with: {_EXAMPLE}")
    return chosen


def _typed_walk(request: WalkRequest) -> Walk:
    try:
        steps = yaml.load(request.steps, Loader)
        width = "phone" if request.on_phone else "desktop"
        return read_walk({"criterion": request.criterion, "steps": steps, "width": width})
    except (yaml.YAMLError, ValueError) as error:
        problem = one_line(getattr(error, "problem", None) or str(error), 300)
        raise TodoriError(f"That is no walk: {problem}.", f"Write it like this: {_EXAMPLE}") from None
