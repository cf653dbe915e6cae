"""From the hooks module: a worker's turn has ended, or that of the main thread which started it."""

from todori_core.hooks.answers import Answer, Payload
from todori_core.workers import usage
from todori_core.workers.assignment import Assignment
from todori_core.workspace.project import find_project


def handle(payload: Payload) -> Answer | None:
    """Answers with the worker's task and flow, which come back when the main thread's turn ends."""
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board, board.transaction():
        if "agent_id" not in payload:
            usage.note_relay(board, payload["task"], payload["flow"], payload["relay"])
            return None
        assignment = Assignment.load(project, board)
        if not assignment or assignment.worker not in ("", payload["agent_id"]):
            return None
        if payload.get("usage"):
            usage.note_bill(board, assignment, usage.bill_from_api(payload["usage"]))
        usage.note_relay(board, assignment.task, assignment.flow, payload["relay"])
    return {"task": assignment.task, "flow": assignment.flow}
