"""Who calls an MCP tool, and where: a note from the hook, which knows, to the MCP server, which does not.

The server outlives /clear, serves subagents too, and stays behind when a conversation enters a worktree.
The hook must not put this into the call's arguments: in auto mode, one rewritten call has the model retype
every other call of the same response.
"""

import json
import os
from typing import NamedTuple

from todori_core.memory.working_list import places


class Caller(NamedTuple):
    """Nothing is known of a client that runs no hook."""

    conversation: str | None = None
    agent: str | None = None
    folder: str | None = None


def leave_note(call_id: str, session: str, agent: str | None, folder: str | None = None) -> None:
    path = os.path.join(places.writable_folder(), places.file_name(call_id) + places.NOTE_SUFFIX)
    with open(path, "w", encoding="utf-8", opener=places.open_privately) as note:
        json.dump([session, agent, folder], note)


def take_note(call_id: str) -> Caller:
    for path in places.files_of(places.file_name(call_id), places.NOTE_SUFFIX):
        with open(path, encoding="utf-8") as note:
            caller = Caller(*json.load(note))
        os.unlink(path)
        return caller
    return Caller()
