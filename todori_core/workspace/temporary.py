"""Todori's corner of the system's temporary folder, which a sandboxed command may write."""

import stat
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.system import is_private, user_id


def private_folder(*names: str) -> Path:
    """A folder that outlives this process and that no other user can read."""
    import tempfile  # like hashlib, it is slow to load and most steps do without

    base = Path(tempfile.gettempdir()).resolve() / f"todori-{user_id()}"
    base.mkdir(mode=0o700, exist_ok=True)
    found = base.lstat()
    if not stat.S_ISDIR(found.st_mode) or not is_private(found):
        raise TodoriError(f"{base} is not a folder of yours alone.", "Remove it, or set TMPDIR to another.")
    folder = base.joinpath(*names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(*parts: object) -> str:
    """A short file name that stands for these values."""
    import hashlib

    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
