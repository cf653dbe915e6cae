"""From the hooks module: the host's notice that a worker in the background has ended."""

import re

from todori_core.hooks.answers import Payload
from todori_core.workers import assignment as assignments
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> None:
    prompt, project = payload["prompt"], find_project(payload["cwd"])
    if not prompt.startswith("<task-notification>") or not project.board_path.exists():
        return
    out_of_turns = "<status>completed<" in prompt.partition("<result>")[0]
    with project.open_board(create=False) as board:
        for worker in re.findall(r"<task-id>(\w+)</task-id>", prompt):
            assignments.note_ended(project, board, worker, out_of_turns=out_of_turns)
