"""Putting back what a tool changed in the user's checkout, and nothing that the user did."""

import os
import re
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from todori_core.workspace.files import behind_symlink, content_of, write_atomically
from todori_core.workspace.git import EXECUTABLE, SUBMODULE, SYMLINK, Git, GitError

Changes = dict[str, bytes | None]  # new content by path; None for a deleted file

_VOLATILE = re.compile(rb"[\w-]*\d[\w-]*")  # times, counters and hashes


def restore(
    git: Git, files: dict[str, tuple[str, str]], seen: Changes, repeated: Changes, scratch: Path
) -> Iterator[str]:
    """Put back the commit's `files` that a tool changed, and name the new files that are the tool's."""
    created = {_shape(os.fsencode(path)) for path in repeated if path not in files}
    for path, now in seen.items() if repeated else ():
        file = git.root / path
        if content_of(file) != now or behind_symlink(file.parent, git.root):
            continue
        if path not in files:
            is_tools = path in repeated or (
                _shape(os.fsencode(path)) in created and _is_renamed(now, repeated)
            )
            if is_tools and now is not None:
                yield path
        elif path in repeated and files[path][0] != SUBMODULE and not file.is_dir():
            mode, blob = files[path]
            original = git.raw("cat-file", "--filters", f"--path={path}", blob)
            theirs = repeated[path]
            theirs = theirs and theirs.replace(os.fsencode(scratch), os.fsencode(git.root))
            if (restored := _without_the_tool(git, original, now, theirs)) is not None:
                _write(file, restored, mode)


def _shape(text: bytes) -> bytes:
    return _VOLATILE.sub(b"0", text)


def _is_renamed(now: bytes | None, repeated: Changes) -> bool:
    """Whether it is one of the tool's files under another number or hash."""
    return _shape(now or b"") in {_shape(other or b"") for other in repeated.values()}


def _without_the_tool(git: Git, original: bytes, now: bytes | None, tools: bytes | None) -> bytes | None:
    if now == tools:
        return original
    if now is None or tools is None:
        return None
    ours, theirs, before = now.splitlines(True), tools.splitlines(True), set(original.splitlines(True))
    # A line that the tool stamps differs from run to run.
    stamped = {_shape(line): line for line in ours if line not in before}
    tools = b"".join(
        line if line in before or line in now else stamped.get(_shape(line), line) for line in theirs
    )
    if now == tools:
        return original
    with tempfile.TemporaryDirectory(prefix="todori-") as folder:
        versions = [Path(folder, name) for name in ("now", "tools", "original")]
        for version, text in zip(versions, (now, tools, original), strict=True):
            version.write_bytes(text)
        try:
            return git.raw("merge-file", "--stdout", *map(str, versions))
        except GitError:  # both changed the same lines
            return None


def _write(file: Path, text: bytes, mode: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if mode == SYMLINK:
        file.unlink(missing_ok=True)
        file.symlink_to(os.fsdecode(text))
        return
    held = stat.S_IMODE(file.stat().st_mode) if file.is_file() and not file.is_symlink() else None
    executable = mode == EXECUTABLE
    write_atomically(file, text, 0o777 if executable else 0o666)
    if held is not None and bool(held & stat.S_IXUSR) == executable:
        file.chmod(held)
