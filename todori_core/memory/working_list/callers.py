"""Who makes a call of the `todo` tool: a note from the hook, which knows, to the MCP server, which does not.

The server outlives /clear and serves subagents too. The hook must not put this into the call's arguments:
in auto mode, one rewritten call has the model retype every other call of the same response.
"""

import json
import os

from todori_core.memory.working_list import places


def leave_note(call_id: str, session: str, agent: str | None) -> None:
    path = os.path.join(places.writable_folder(), places.file_name(call_id) + places.NOTE_SUFFIX)
    with open(path, "w", encoding="utf-8", opener=places.open_privately) as note:
        json.dump([session, agent], note)


def take_note(call_id: str) -> tuple[str | None, str | None]:
    """The caller's conversation and subagent. Neither is known of a client that runs no hook."""
    for path in places.files_of(places.file_name(call_id), places.NOTE_SUFFIX):
        with open(path, encoding="utf-8") as note:
            session, agent = json.load(note)
        os.unlink(path)
        return session, agent
    return None, None
