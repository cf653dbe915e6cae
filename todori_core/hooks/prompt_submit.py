"""The host's notice that a worker in the background has ended."""

import re

from todori_core.hooks.answers import Answer, Payload, specific
from todori_core.workers import assignment as assignments
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> Answer | None:
    prompt = payload["prompt"]
    ended = (
        re.findall(r"<task-id>(\w+)</task-id>", prompt) if prompt.startswith("<task-notification>") else []
    )
    project = find_project(payload["cwd"])
    if not ended or not project.board_path.exists():
        return None
    with project.open_board(create=False) as board:
        for worker in ended:
            assignments.note_ended(
                project, board, worker, out_of_turns="<status>completed<" in prompt.partition("<result>")[0]
            )
        if not all(assignments.is_dismissed(project, board, worker) for worker in ended):
            return None
    # A step has acted on the report already, and the notice would cost the main thread 1,400 bytes.
    hidden = specific("UserPromptSubmit", suppressOriginalPrompt=True)
    return {
        "decision": "block",
        "reason": "Todori already has this worker's report, so all is well.",
        **hidden,
    }
