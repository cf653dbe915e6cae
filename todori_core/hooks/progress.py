"""From the hooks module: the line that tells a person where the sprint stands."""

from todori_core.hooks.answers import Answer, Payload
from todori_core.sprint.progress import current_stage
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> Answer:
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        return {"progress": current_stage(project, board)}
