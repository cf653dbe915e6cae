"""The one log of hooks, commands, jobs and workers: bounded, without secrets, and never a cause of failure.

An entry is a line `TIME LEVEL SOURCE[PROCESS]: TEXT`, and any further lines of it are indented.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from todori_core.clock import now
from todori_core.errors import TodoriError
from todori_core.text import one_line, printable
from todori_core.workspace.files import scratch_folder
from todori_core.workspace.system import cache_folder

if TYPE_CHECKING:
    from todori_core.workspace.project import Project

FILE_BYTES = 500_000  # a full file becomes todori.log.1, in place of the one before
ENTRY_CHARACTERS = 16_000
_NAME = "todori.log"
_FAILED = "FAILED"
_OPEN_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)


def log_path(project: "Project | None") -> Path:
    """In the project's state folder, or in Todori's cache if there is none that can be written."""
    if project and os.path.isdir(project.state_dir) and os.access(project.state_dir, os.W_OK):
        return project.state_dir / "logs" / _NAME
    return Path(cache_folder(), "logs", _NAME)


def log_event(project: "Project | None", source: str, text: str) -> None:
    with suppress(Exception):
        _append(project, "event", source, text)


def log_failure(project: "Project | None", source: str, error: BaseException) -> Path | None:
    """Log the error with its traceback. Returns the log, or `None` if it cannot be written."""
    import traceback

    with suppress(Exception):
        trace = "".join(traceback.format_exception(error))
        return _append(project, _FAILED, source, f"{_summary(project, error)}\n{trace}")
    return None


def report_unexpected(source: str, error: BaseException, folder: str | None = None) -> TodoriError:
    """Log an unexplained error in the project around `folder`, and return what to tell the user."""
    project = None
    with suppress(Exception):  # finding the project may be the very thing that failed
        from todori_core.workspace.project import find_project

        project = find_project(folder)
    path = log_failure(project, source, error)
    details = f"The details are in {path}." if path else f"The log, {log_path(project)}, cannot be written."
    return TodoriError(
        f"Todori failed unexpectedly ({_summary(project, error)}).", f"{details} Run: todori doctor"
    )


def last_failure(project: "Project | None") -> str | None:
    """The time, source and summary of the newest failure in the log."""
    path = log_path(project)
    for file in (path, _older(path)):
        with suppress(OSError):
            for line in reversed(file.read_text(encoding="utf-8", errors="replace").split("\n")):
                time, _, rest = line.partition(" ")
                if time and rest.startswith(f"{_FAILED} "):
                    return f"{time}{rest.removeprefix(_FAILED)}"
    return None


def _summary(project: "Project | None", error: BaseException) -> str:
    said = type(error).__name__
    with suppress(Exception):
        said = f"{said}: {_without_secrets(project, str(error))}".removesuffix(": ")
    return one_line(said, 200)


def _without_secrets(project: "Project | None", text: str) -> str:
    from todori_core.workspace.redaction import hide_secrets  # most who import the log never write to it

    return hide_secrets(text, {project.root, project.top, project.repository} if project else ())


def _append(project: "Project | None", level: str, source: str, text: str) -> Path:
    text = printable(_without_secrets(project, f"{one_line(source)}[{os.getpid()}]: {text}")).rstrip()
    text = text.replace("\n", "\n    ")
    if len(text) > ENTRY_CHARACTERS:  # only now, since half a secret would not be found
        text = f"{text[: ENTRY_CHARACTERS // 2]} [cut] {text[-ENTRY_CHARACTERS // 2 :]}"
    entry = f"{now()} {level} {text}\n".encode()
    path = log_path(project)
    scratch_folder(path.parent)
    descriptor = os.open(path, _OPEN_FLAGS, 0o600)
    try:
        os.write(descriptor, entry)  # in one piece, so that entries never mix
        end = os.lseek(descriptor, 0, os.SEEK_CUR)
    finally:
        os.close(descriptor)
    # Only one writer's entry crosses the limit, so no lock is needed. If it dies here, a later one steps in.
    if (end - len(entry)) // FILE_BYTES < end // FILE_BYTES:
        with suppress(OSError):
            os.replace(path, _older(path))
            os.close(os.open(path, _OPEN_FLAGS, 0o600))
            return _older(path)
    return path


def _older(path: Path) -> Path:
    return path.with_name(f"{path.name}.1")
