"""A worker has ended: its own last message is its report. In auto mode it has handed that back already."""

from todori_core.hooks.answers import Answer, Payload, decision, worker_of
from todori_core.hooks.plan_mode import dismiss_in_plan_mode
from todori_core.workers import assignment as assignments
from todori_core.workers import usage
from todori_core.workers.roles import worker_named
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> Answer | None:
    agent = worker_named(payload.get("agent_type"))
    if agent is None:
        return None
    objection = _take_report(payload, agent, payload.get("last_assistant_message") or "")
    return {"decision": "block", "reason": objection} if objection else None


def before_hand_back(payload: Payload, agent: str) -> Answer | None:
    """PreToolUse on SubagentHandback. Some releases leave this report out of SubagentStop."""
    objection = _take_report(payload, agent, str(payload["tool_input"].get("message", "")))
    return decision("deny", objection) if objection else None


def _take_report(payload: Payload, agent: str, message: str) -> str:
    """Returns the reason for which it goes back to the worker, if it does."""
    project, objection = find_project(payload["cwd"]), ""
    with project.open_board(create=False) as board, board.transaction():
        dismiss_in_plan_mode(project, board, payload, agent)
        worker = (agent, payload["session_id"], worker_of(payload))
        assignment = assignments.of_worker(project, board, *worker, reported=True)
        if assignment is None:
            return ""
        if assignment.state == "running":
            from todori_core.workers import reports  # not needed again after a hand-back

            assignment.folder, last_try = payload["cwd"], bool(payload.get("stop_hook_active"))
            objection = reports.take(project, board, assignment, message, last_try=last_try)
        if "tool_name" not in payload:
            transcript = payload.get("agent_transcript_path") or payload.get("transcript_path", "")
            usage.note_transcript(board, assignment, transcript)
    return objection
