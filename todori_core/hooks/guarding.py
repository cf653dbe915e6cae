"""A worker's own tool calls."""

from pathlib import Path

from todori_core.hooks.answers import Answer, Payload, decision, specific, worker_of
from todori_core.hooks.plan_mode import dismiss_in_plan_mode
from todori_core.workers import guard, roles
from todori_core.workers.paths import RefusedError
from todori_core.workspace.log import log_event
from todori_core.workspace.project import find_project


def before_call(payload: Payload, agent: str) -> Answer | None:
    project, call = find_project(payload["cwd"]), _call(payload, agent)
    try:
        # A builder's files are counted on the board, also outside a sprint.
        with project.open_board(create=agent == roles.BUILDER) as board:
            dismiss_in_plan_mode(project, board, payload, agent)
            covered = guard.permit(project, board, call)
    except RefusedError as refusal:
        log_event(project, agent, f"{call.tool} refused: {refusal}")
        return decision("deny", str(refusal))
    if not covered:
        return None
    # Never rewritten: in auto mode, the model would have to retype every other call of that reply.
    return decision("allow", "Within this worker's ceiling, in a run that you started.")


def before_prompt(payload: Payload, agent: str) -> Answer | None:
    """PermissionRequest: a sprint never waits for a person."""
    project, call = find_project(payload["cwd"]), _call(payload, agent)
    try:
        with project.open_board(create=False) as board:
            allowed = guard.answer_prompt(project, board, call)
    except RefusedError as refusal:
        log_event(
            project, agent, f"{call.tool} refused, since the host would have asked: {call.arguments}"[:500]
        )
        return specific("PermissionRequest", decision={"behavior": "deny", "message": str(refusal)})
    return specific("PermissionRequest", decision={"behavior": "allow"}) if allowed else None


def after_denial(payload: Payload, agent: str) -> None:
    """PermissionDenied: auto mode has refused the call, which the user may still approve."""
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        guard.remember_refusal(project, board, _call(payload, agent))


def _call(payload: Payload, agent: str) -> guard.Call:
    return guard.Call(
        agent=agent,
        session=payload["session_id"],
        worker=worker_of(payload),
        cwd=Path(payload["cwd"]),
        tool=payload["tool_name"],
        arguments=payload["tool_input"],
    )
