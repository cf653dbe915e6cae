from dataclasses import dataclass
from typing import Any, Literal

from todori_core.board import claims
from todori_core.mcp import answers
from todori_core.mcp.session import Session
from todori_core.workspace.owner import current_holder


@dataclass
class Arguments:
    """Atomically claim the best ready task (default), or release or finish yours."""

    action: Literal["claim", "release", "done"] = "claim"
    id: str | None = None
    currentSessionId: str | None = None
    force: bool = False


def run(session: Session, arguments: Arguments) -> dict[str, Any]:
    project, conversation = session.project, session.caller.conversation
    with session.board() as board:
        owner = session.owner(arguments.currentSessionId)
        if arguments.action == "claim":
            task = claims.claim(
                board,
                owner,
                arguments.id,
                force=arguments.force,
                checkout=project.checkout,
                conversation=conversation,
            )
            return {"task": answers.first_page(board, task)}
        if arguments.id is None:
            owner = current_holder(project, board, arguments.currentSessionId, conversation)
        end = claims.release if arguments.action == "release" else claims.finish
        return {"task": answers.brief(end(board, owner, arguments.id, force=arguments.force))}
