"""A worker has ended on an error of the service, with no report."""

from todori_core.hooks.answers import Payload, worker_of
from todori_core.workers import assignment as assignments
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> None:
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        assignments.note_ended(project, board, worker_of(payload))
