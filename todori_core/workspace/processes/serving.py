"""A server that lives for one block, on loopback and a free port."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from todori_core.workspace.processes import Running, started

HOST = "127.0.0.1"


class ServerError(Exception):
    def __init__(self, cause: str, output: str = "") -> None:
        super().__init__(cause)
        self.output = output


def free_port() -> int:
    try:
        with socket.create_server((HOST, 0)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ServerError(f"no port can be opened ({error.strerror})") from None


@contextmanager
def serving(
    command: str, cwd: Path, variables: dict[str, str], timeout: float, port: int = 0
) -> Iterator[tuple[int, Running]]:
    """The port, once something answers on it. The command finds it in $PORT."""
    port = port or free_port()
    deadline = time.monotonic() + timeout
    with started(command, cwd, {**variables, "HOST": HOST, "PORT": str(port), "BROWSER": "none"}) as server:
        while not _answers(port):
            if code := server.wait(0.1):  # with 0, it may have left the server in the background
                server.reader.join(1)
                raise ServerError(f"the dev server ended with exit code {code}", server.output)
            if time.monotonic() > deadline:
                raise ServerError(f"the dev server did not answer on $PORT in {timeout} s", server.output)
            time.sleep(0.02)
        yield port, server


def _answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), 1):
        return True
    return False
