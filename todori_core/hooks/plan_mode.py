"""In plan mode no worker can change a file, so none is started, and none loses a round to it."""

from todori_core.board.store import Board
from todori_core.hooks.answers import Answer, Payload, decision, worker_of
from todori_core.workers import assignment as assignments
from todori_core.workers import roles
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project

_STOP = Turn(
    "stop", ["Plan mode lets no worker change a file. Leave it (shift+tab), then type the skill again."]
)


def refusal_in_plan_mode(payload: Payload) -> Answer | None:
    """For a call of the main thread's that would take the pipeline on."""
    return decision("deny", _STOP.text()) if _is_on(payload) else None


def dismiss_in_plan_mode(project: Project, board: Board, payload: Payload, agent: str) -> None:
    """The user has switched it on under a builder. Its edits so far stay, for the next one."""
    if not _is_on(payload) or agent not in roles.WRITERS:
        return
    if assignments.of_worker(project, board, agent, payload["session_id"], worker_of(payload)):
        assignments.interrupt(project, board)


def _is_on(payload: Payload) -> bool:
    return payload.get("permission_mode") == "plan"
