"""After a tool call: note a worker's return, or keep the move log."""

from todori_core.hooks.answers import Answer, Payload
from todori_core.workers.roles import worker_named


def handle(payload: Payload) -> Answer | None:
    tool, arguments = payload["tool_name"], payload["tool_input"]
    if worker_named(payload.get("agent_type")):
        return None
    if tool == "Agent" and (agent := worker_named(arguments.get("subagent_type"))):
        from todori_core.hooks.launching import after_return

        return after_return(payload, agent)
    if tool.endswith("__update-tasks") or (tool == "Bash" and "todori " in arguments.get("command", "")):
        from todori_core.hooks import moves

        moves.handle(payload)
    command = arguments.get("command", "") if tool == "Bash" else ""
    if tool.endswith("_todori_board__todo") or "todori todo" in command or "todori step" in command:
        from todori_core.hooks import pauses

        return pauses.after_call(payload)
    return None
