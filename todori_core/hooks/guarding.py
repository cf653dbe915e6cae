"""A worker's own tool calls."""

from pathlib import Path

from todori_core.hooks.answers import Answer, Payload, decision, worker_of
from todori_core.workers import guard, roles
from todori_core.workers.paths import RefusedError
from todori_core.workspace.project import find_project


def before_call(payload: Payload, agent: str) -> Answer | None:
    project = find_project(payload["cwd"])
    try:
        # A builder's files are counted on the board, also outside a sprint.
        with project.open_board(create=agent == roles.BUILDER) as board:
            covered = guard.permit(project, board, _call(payload, agent))
    except RefusedError as refusal:
        return decision("deny", str(refusal))
    if covered and payload.get("permission_mode") != "plan":
        return decision("allow", "Within this worker's ceiling, in a run that you started.")
    return None


def after_call(payload: Payload, agent: str) -> None:
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        guard.note_result(project, board, _call(payload, agent))


def after_batch(payload: Payload) -> None:
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        guard.note_batch_end(project, board, [call["tool_name"] for call in payload.get("tool_calls", [])])


def _call(payload: Payload, agent: str) -> guard.Call:
    return guard.Call(
        agent=agent,
        session=payload["session_id"],
        worker=worker_of(payload),
        cwd=Path(payload["cwd"]),
        tool=payload["tool_name"],
        arguments=payload["tool_input"],
    )
