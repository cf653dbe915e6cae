"""A worker has ended: its own last message is its report."""

from todori_core.hooks.answers import Answer, Payload, worker_of
from todori_core.workers import assignment as assignments
from todori_core.workers import reports, usage
from todori_core.workers.roles import worker_named
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> Answer | None:
    agent = worker_named(payload.get("agent_type"))
    if agent is None:
        return None
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board, board.transaction():
        assignment = assignments.of_worker(project, board, agent, payload["session_id"], worker_of(payload))
        if assignment is None:
            return None
        message, last_try = payload.get("last_assistant_message") or "", bool(payload.get("stop_hook_active"))
        assignment.folder = payload["cwd"]
        objection = reports.take(project, board, assignment, message, last_try=last_try)
        usage.note_transcript(
            board, assignment, payload.get("agent_transcript_path") or payload.get("transcript_path", "")
        )
    return {"decision": "block", "reason": objection} if objection else None
