"""Finding and ending all that a command started.

A daemon leaves its parent and its process group, but keeps its environment. So each run puts a mark
there, and holds a lock file of the same name: a mark whose file is unlocked belongs to a killed run.
"""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import psutil

from todori_core.workspace.files import locked
from todori_core.workspace.system import session_of
from todori_core.workspace.temporary import private_folder

MARK = "TODORI_RUN_"
GRACE_SECONDS = 2


@contextmanager
def new_mark() -> Iterator[str]:
    """The name of an environment variable that tells this run's processes from all others."""
    reap_leftovers()
    folder, mark = private_folder("runs"), MARK + os.urandom(8).hex().upper()  # Windows would raise its case
    # Locked before it gets its name, so that no other run can take it for abandoned and remove it.
    # Windows neither renames nor removes a file that is open.
    draft = folder / (mark if sys.platform == "win32" else f".{mark}")
    try:
        with locked(draft):
            if draft.name != mark:
                draft.rename(folder / mark)
            yield mark
    finally:
        with suppress(OSError):
            (folder / mark).unlink()


def reap_leftovers() -> None:
    for path in private_folder("runs").glob(MARK + "*"):
        if path.name not in os.environ:
            with suppress(OSError):  # TimeoutError above all: that run is alive
                with locked(path, wait=0):
                    end_processes(path.name)
                path.unlink()


def end_processes(mark: str, session: int | None = None, known: Iterable[psutil.Process] = ()) -> None:
    """Ask first, then kill, and look again for whatever was started meanwhile."""
    for end in (psutil.Process.terminate, *[psutil.Process.kill] * 3):
        found = {process for process in {*known, *_members(mark, session)} if _alive(process)}
        if not found:
            return
        for process in found | {child for parent in found for child in descendants(parent)}:
            with suppress(psutil.Error):
                end(process)
                found.add(process)
        _wait_for(found)


def sees_processes() -> bool:
    """The host's sandbox can show another namespace's /proc, where each number means another process."""
    try:
        return os.readlink("/proc/self") == str(os.getpid())
    except OSError:
        return sys.platform != "linux"


def descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True) if sees_processes() else []
    except (psutil.Error, OSError):
        return []


def _members(mark: str, session: int | None) -> Iterator[psutil.Process]:
    with suppress(OSError):  # a sandbox may hide the list of processes
        for pid in psutil.pids() if sees_processes() else ():
            with suppress(psutil.Error, OSError):
                if session_of(pid) == session or _has_mark(pid, mark):
                    yield psutil.Process(pid)


def _has_mark(pid: int, mark: str) -> bool:
    """Whether it is a process of this user's, with the mark in its environment."""
    if sys.platform == "linux":  # a quick look first: psutil would take ten times as long for each process
        with open(f"/proc/{pid}/environ", "rb", buffering=0) as variables:
            if mark.encode() not in variables.readall():
                return False
    process = psutil.Process(pid)
    is_ours = sys.platform == "win32" or process.uids().real == os.getuid()  # Windows shows no other's
    return is_ours and mark in process.environ()


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _wait_for(processes: set[psutil.Process]) -> None:
    # psutil's own wait would take the exit code away from subprocess, and never ends for an unreaped orphan.
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.01)
