"""Before a call of one of the board's MCP tools: tell the server where the conversation now works."""

from contextlib import suppress

from todori_core.errors import TodoriError
from todori_core.hooks.answers import Payload
from todori_core.memory.working_list.callers import leave_note


def before_board_tool(payload: Payload) -> None:
    with suppress(OSError, TodoriError):  # the server then acts in the folder in which it was started
        leave_note(payload["tool_use_id"], payload["session_id"], payload.get("agent_id"), payload["cwd"])
