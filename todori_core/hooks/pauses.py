"""After a call that finished an item or a sprint's unit: apply `compact_after_complete`.

The hooks module asks first, and compacts. Where it does not run, PostToolUse finds the pause still open and
tells the user.
"""

import re
from typing import NamedTuple

from todori_core.board import records
from todori_core.hooks.answers import Answer, Payload
from todori_core.memory import compaction
from todori_core.memory.working_list import journal, places
from todori_core.memory.working_list.preferences import preferences
from todori_core.workspace.project import Project, find_project


class Pause(NamedTuple):
    finished: str
    resume: str  # the prompt that takes the work up again; empty if none is left


def handle(payload: Payload) -> Answer | None:
    """For the hooks module."""
    pause = _due(payload)
    return {"resume": pause.resume} if pause else None


def after_call(payload: Payload) -> Answer | None:
    key = places.key_of(payload["session_id"], payload.get("agent_id"))
    journal.secure(key, find_project(payload["cwd"]).repository)
    line = advice(payload)
    return {"systemMessage": line} if line else None


def advice(payload: Payload) -> str | None:
    """The line for the user, once for each pause. `payload` is that of a PostToolUse."""
    pause = _due(payload)
    return pause and f"Todori: {pause.finished} is finished and its state is saved, so /compact is safe now."


def _due(payload: Payload) -> Pause | None:
    if payload.get("agent_id") or payload.get("agent_type", "").startswith("todori:ae-"):
        return None
    project = find_project(payload["cwd"])
    setting = preferences(project.root).compact_after_complete
    if setting == "none":
        return None
    command = payload["tool_input"].get("command", "")
    if payload["tool_name"].endswith("__todo") or re.search(r"\btodori\s+todo\b", command):
        pause = _after_item(project, payload)
    else:
        pause = _after_unit(project, payload) if re.search(r"\btodori\s+step\b", command) else None
    if pause is None:
        return None
    tokens = payload.get("context_tokens") or compaction.conversation_tokens(
        payload.get("transcript_path", "")
    )
    return pause if compaction.is_due(setting, tokens) else None


def _after_item(project: Project, payload: Payload) -> Pause | None:
    with journal.changing(places.key_of(payload["session_id"]), "pause", project.repository) as plan:
        at_pause, plan.at_pause = plan.at_pause, False
    if not (at_pause and plan.last_completed):
        return None
    resume = "" if plan.all_done else "Todori paused to compact. Go on with your working list."
    return Pause(f"item #{plan.last_completed[-1]}", resume)


def _after_unit(project: Project, payload: Payload) -> Pause | None:
    from todori_core.sprint.state import Sprint

    if not project.board_path.is_file() or "NEXT stop" in str(payload.get("tool_response")):
        return None
    with project.open_board(create=False) as board, board.transaction():
        sprint = Sprint.load(project, board)
        if (
            not sprint
            or not sprint.finished
            or sprint.finished == records.load(board, "pause", project.checkout)
        ):
            return None
        records.save(board, "pause", project.checkout, sprint.finished)
    resume = "Todori paused to compact. Go on with the sprint: run `todori step`, and obey its NEXT lines."
    return Pause(f"T{sprint.finished[-1]}", resume)
