"""SessionStart: tell a new conversation where the sprint and its working list stand."""

import os

from todori_core.hooks import list_start, plugin_root
from todori_core.workspace.system import boards_folder, move_log_path

HOST_LIMIT = 10_000  # characters


def handle(payload: dict[str, object]) -> dict[str, object] | None:
    agent = str(payload.get("agent_type") or "").rpartition(":")[2]
    if os.environ.get("TODORI_WORKER") or agent.startswith("ae-"):
        return None
    plugin_root.keep_current()
    folder = os.path.realpath(str(payload.get("cwd") or os.getcwd()))
    text = for_user = ""
    if not payload.get("agent_id") and _may_have_state(folder):
        from todori_core.hooks.sprint_state import describe

        text, for_user = describe(folder)
    text = "\n".join(filter(None, [text, list_start.reminder(payload, HOST_LIMIT - len(text))]))
    if not text:
        return None
    answer: dict[str, object] = {
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}
    }
    if for_user and payload.get("source") != "compact":  # a compaction is no coming back
        answer["systemMessage"] = for_user
    return answer


def _may_have_state(folder: str) -> bool:
    """A quick look, since most conversations start where Todori was never used."""
    signs = [move_log_path()]
    while True:
        signs += [os.path.join(folder, name) for name in (".git", ".git/todori/board.db", ".todori/board.db")]
        if os.path.isdir(os.path.join(folder, ".git/todori/projects")):
            return True
        if folder == os.path.dirname(folder):
            # .git is a file in a linked worktree. A new clone has no sign but a copy in the data folder.
            return any(map(os.path.isfile, signs)) or os.path.isdir(boards_folder())
        folder = os.path.dirname(folder)
