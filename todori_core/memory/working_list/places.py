"""Where lists are kept. SessionStart looks here in every conversation, so this imports next to nothing."""

import os
from contextlib import suppress

from todori_core.errors import TodoriError
from todori_core.workspace.system import config_folder, user_id

SUFFIX = ".jsonl"
NOTE_SUFFIX = ".call"  # see `callers`


def home() -> str:
    """Beside the host's transcripts, so that a list lasts as long as its conversation."""
    return os.path.join(config_folder(), "todori", "lists")


def refuges() -> list[str]:
    """Where a sandboxed command, which cannot write `home`, leaves its changes. It writes the first.

    In the sandbox the temporary folder is the host's own; from outside, that is a folder in the usual one.
    """
    own = f"claude-{user_id()}"
    bases = (os.environ.get("CLAUDE_CODE_TMPDIR"), os.environ.get("TMPDIR"), "/tmp")
    folders = [os.path.normpath(base) for base in bases if base]
    user = f"todori-lists-{int.from_bytes(os.fsencode(home())) % (2**61 - 1):x}"
    inside = (folder if os.path.basename(folder) == own else os.path.join(folder, own) for folder in folders)
    return [os.path.join(folder, user) for folder in dict.fromkeys(inside)]


def writable_folder() -> str:
    for folder in (home(), refuges()[0]):
        with suppress(OSError):
            os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
            os.makedirs(folder, mode=0o700, exist_ok=True)
            # On macOS the sandbox refuses a write that `os.access` allows.
            os.close(os.open(os.path.join(folder, ".writable"), os.O_WRONLY | os.O_CREAT, 0o600))
            if folder == home() or is_ours(folder):
                return folder
    raise TodoriError(
        f"The working list cannot be written to {home()} or to the temporary folder.",
        "Make one of them writable.",
    )


def key_of(session: str, agent: str | None = None) -> str:
    """Names a conversation's list, or a subagent's. A subagent outlives /clear, and so does its list."""
    return file_name(f"agent-{agent}" if agent else session)


def file_name(name: str) -> str:
    """Any text as a plain name, which cannot lead out of a folder."""
    return "".join(c if c.isascii() and (c.isalnum() or c == "-") else f"_{ord(c):x}_" for c in name)[:200]


def files_of(key: str, suffix: str = SUFFIX) -> list[str]:
    paths = (os.path.join(folder, key + suffix) for folder in (home(), *refuges()))
    return [path for path in paths if is_ours(path)]


def open_privately(path: str, flags: int) -> int:
    """An opener that follows no link, and makes a file that only the user can read."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)


def is_ours(path: str) -> bool:
    try:
        return os.lstat(path).st_uid == user_id()
    except OSError:
        return False
