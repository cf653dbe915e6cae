"""Running the project's commands: for a limited time, with none of our secrets, leaving nothing behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from todori_core.workspace import git
from todori_core.workspace.processes.ending import MARK, descendants, end_processes, new_mark
from todori_core.workspace.system import cache_folder, kill_group, launchable

OUTPUT_LIMIT = 8_000_000
NOT_FOUND = 127
_LONGEST_JOIN_SECONDS = 0.25
_WITHHELD = (
    "TODORI_",
    "ANTHROPIC_",
    "CLAUDE",
    "AWS_BEARER_TOKEN_BEDROCK",
    "FORCE_COLOR",
    "CLICOLOR",
)
_UNATTENDED = {"CI": "true", "NO_COLOR": "1", "TERM": "dumb", "GIT_TERMINAL_PROMPT": "0"}


@dataclass(frozen=True)
class Finished:
    code: int
    output: str  # stdout and stderr as they came; past the limit, the start and the end
    timed_out: bool = False


def environment() -> dict[str, str]:
    """The user's environment, without what belongs to Todori or its host."""
    kept = {
        name: value
        for name, value in git.environment().items()
        if not name.startswith(_WITHHELD) or name.startswith(MARK)
    }
    path = kept.get("PATH", os.defpath).split(os.pathsep)
    cache = Path(cache_folder())
    if Path(sys.prefix).resolve().is_relative_to(cache.resolve()):  # the environment that the launcher built
        path = [folder for folder in path if Path(folder).parent != Path(sys.prefix)]
        if kept.get("VIRTUAL_ENV") == sys.prefix:
            del kept["VIRTUAL_ENV"]
    return {**kept, **_UNATTENDED, "PATH": os.pathsep.join(path)}


class Running:
    """A started command."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self.family: set[psutil.Process] = set()
        self._head, self._tail, self._cut = bytearray(), bytearray(), False
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    @property
    def output(self) -> str:
        gap = b"\n[output cut]\n" if self._cut else b""
        return (self._head + gap + self._tail).decode(errors="replace")

    def wait(self, seconds: float) -> int | None:
        """The exit code, or None if it still runs."""
        deadline = time.monotonic() + seconds
        # Its output usually ends when it does. `Popen.wait` only looks now and then, and would be late.
        self.reader.join(min(seconds, _LONGEST_JOIN_SECONDS))
        try:
            return self.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            with suppress(psutil.Error):  # remembered in case one sheds both its parent and its environment
                self.family.update(descendants(psutil.Process(self.process.pid)))
            return None

    def _read(self) -> None:
        assert self.process.stdout
        half = OUTPUT_LIMIT // 2
        with self.process.stdout as pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                (self._head if len(self._head) < half else self._tail).extend(chunk)
                if len(self._tail) > half:
                    self._cut = True
                    del self._tail[:-half]


@contextmanager
def started(
    command: list[str] | str,
    cwd: Path,
    variables: dict[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    inherited: dict[str, str] | None = None,
) -> Iterator[Running]:
    """Start a command, a string through the shell. All its processes end with the block."""
    with unwinding_on_signals(), new_mark() as mark:
        arguments, settings = launchable(
            command, {**(inherited or environment()), "PWD": str(cwd), **(variables or {}), mark: "1"}
        )
        try:
            process = subprocess.Popen(
                arguments,
                cwd=cwd,
                env=settings,
                stdin=stdin or subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            running = Running(process)
        except (KeyboardInterrupt, SystemExit):  # it may have started already
            end_processes(mark)
            raise
        try:
            yield running
        finally:
            try:
                end_processes(mark, process.pid, running.family)
            finally:
                with suppress(OSError):
                    kill_group(process.pid)
            process.wait()
            running.reader.join(2)


def run_process(
    command: list[str] | str,
    cwd: Path,
    timeout: float,
    variables: dict[str, str] | None = None,
    cancel: threading.Event | None = None,
    *,
    stdin: IO[bytes] | None = None,
    inherited: dict[str, str] | None = None,
) -> Finished:
    """A program that cannot be started ends as it would in a shell. `cancel` raises CancelledError."""
    deadline, code = time.monotonic() + timeout, None
    try:
        with started(command, cwd, variables, stdin, inherited) as running:
            while code is None and (left := deadline - time.monotonic()) > 0:
                if cancel and cancel.is_set():
                    from concurrent.futures import CancelledError  # which would load all of `logging`

                    raise CancelledError
                code = running.wait(min(left, 0.25))
    except OSError as error:
        return Finished(NOT_FOUND if isinstance(error, FileNotFoundError) else 126, f"{error}\n")
    return Finished(running.process.returncode or int(code is None), running.output, code is None)


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Let SIGTERM and SIGHUP run `finally` blocks, as Ctrl-C does. Only the main thread gets signals."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [number for number in signal.Signals if number.name in names]
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, lambda received, frame: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
