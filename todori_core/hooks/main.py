"""The entry for every hook event. It always exits 0, and costs other agents' calls next to nothing."""

import gc
import sys

# An event concerns Todori only if its payload holds one of these. Looking costs less than parsing it.
_SIGNS = {
    "session-start": (b"",),
    "session-end": (b"",),
    "prompt-expansion": (b"todori:todoist-", b"todori:todori-do"),
    "pre-tool-use": (b"todori:ae-", b"todori ", b"_todori_board__"),
    "post-tool-use": (b"todori:ae-", b"todori ", b"update-tasks", b"_board__todo"),
    "permission-request": (b"todori:ae-",),
    "permission-denied": (b"todori:ae-",),
    "subagent-stop": (b"todori:ae-",),
    "stop-failure": (b"todori:ae-",),
    # These come from the hooks module.
    "prompt-submit": (b"",),
    "agent-spawn": (b"",),
    "billed": (b"",),
    "progress": (b"",),
    "pauses": (b"",),
    "list-restore": (b"",),
}


def main(event: str) -> None:
    raw = sys.stdin.buffer.read()
    if any(sign in raw for sign in _SIGNS.get(event, ())):
        gc.set_threshold(20_000)  # looking for garbage, also at exit, would take an eighth of the time
        from todori_core.hooks.events import respond

        sys.stdout.write(respond(event, raw))
        gc.freeze()
