"""Reading users' files, and writing ours so that a crash leaves none half written."""

import errno
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from todori_core.errors import TodoriError
from todori_core.workspace.system import try_to_lock, unlock

PIECE = 65_536


def explain(error: OSError) -> TodoriError:
    """For a failure that nothing nearer has explained."""
    cause = error.strerror or str(error)
    # On a full disk, tempfile finds no folder in which it can write.
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "usable temporary directory" in cause
    advice = "The disk may be full. Free some space, also for temporary files," if full else "Mend that"
    where = f": {error.filename2 or error.filename}" if error.filename else ""
    return TodoriError(f"{cause}{where}.", f"{advice} and try again.")


def open_text(path: Path, limit: int, errors: str = "strict") -> TextIO:
    """A user's UTF-8 file of at most `limit` bytes, with or without a BOM, with any line ending."""
    try:
        if path.stat().st_size > limit:
            raise TodoriError(f"{path} is larger than {limit:,} bytes.", "Split it, or name another file.")
        return path.open(encoding="utf-8-sig", errors=errors)
    except OSError as error:
        raise TodoriError(f"{path} cannot be read: {error.strerror}.", "Check the path.") from None


def read_text(path: Path, limit: int) -> str:
    try:
        with open_text(path, limit) as file:
            return file.read()
    except UnicodeDecodeError:
        raise TodoriError(f"{path} is not UTF-8 text.", "Save it as UTF-8 and try again.") from None


def pieces(file: TextIO) -> Iterator[str]:
    """Of a file that may be too large to hold. Only a very long line is split between two of them."""
    while piece := file.read(PIECE):
        yield piece + file.readline(PIECE)


def content_of(path: Path) -> bytes | None:
    """A file's bytes, or where a symlink points."""
    if path.is_symlink():
        return os.fsencode(os.readlink(path))
    return path.read_bytes() if path.is_file() else None


def file_stamp(path: Path | str) -> str:
    """Differs whenever the file has changed. Empty if there is none."""
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}"


def write_atomically(path: Path, content: str | bytes | Iterable[bytes], mode: int = 0o666) -> None:
    """Replaces the name itself, so it never writes through a symlink."""
    content = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def scratch_folder(path: Path) -> Path:
    """Create a folder that keeps itself out of git."""
    path.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(path / ".gitignore"):
        write_atomically(path / ".gitignore", "*\n")
    return path


def from_root(path: Path, root: Path) -> str:
    """The real path as it is stored: relative to the root, or absolute if it lies outside."""
    path = path.resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def behind_symlink(path: Path, root: Path) -> bool:
    """Whether the path, or a folder between it and the root, is a symlink."""
    parts = path.relative_to(root).parts
    return any(root.joinpath(*parts[: depth + 1]).is_symlink() for depth in range(len(parts)))


@contextmanager
def locked(path: Path, wait: float = 10) -> Iterator[None]:
    """Hold a lock file. It is free again when its holder dies. Raises TimeoutError."""
    if path.is_symlink():
        raise TodoriError(f"The lock file {path} is a symlink.", "Remove it.")
    deadline = time.monotonic() + wait
    with open(path, "ab") as file:
        while not try_to_lock(file):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{path} is locked by another process")
            time.sleep(0.01)
        try:
            yield
        finally:
            unlock(file)
