"""A front end that calls a server on this machine, as through Vite's proxy.

At that address the user's own server may be running, with their data.
"""

import errno
import re
import socket
from pathlib import Path

from todori_core.app import env_files
from todori_core.app.copied import CopiedApp
from todori_core.app.trouble import SETTINGS_FILE, SetUpError
from todori_core.languages.survey import read_manifest
from todori_core.languages.table import belongs_to_tests
from todori_core.workspace.processes.serving import HOST

_LOCAL_URL = re.compile(r"(?:(?<=http://)|(?<=ws://))(?:localhost|127\.0\.0\.1|0\.0\.0\.0):(\d{2,5})\b")
_FRONT_END_FILES = (
    ".js",
    ".mjs",
    ".cjs",
    ".jsx",
    ".ts",
    ".mts",
    ".tsx",
    ".vue",
    ".svelte",
    ".html",
    "package.json",
)
_BACK_END_FILES = (".py", ".js", ".mjs", ".ts", ".rb", ".php", ".exs")
_USUAL_PORTS = {"vite": {5173, 4173}, "react-scripts": {3000}, "expo": {8081, 19006}}


def own_ports(front_end: CopiedApp) -> set[int]:
    """Those on which the user would serve the front end itself."""
    ports = set(_USUAL_PORTS.get(front_end.app.framework, ()))
    for path in front_end.folder.glob("vite.config.*"):
        ports.update(map(int, re.findall(r"\bport: *(\d+)", read_manifest(path))))
    return ports


def called_ports(front_end: CopiedApp) -> set[int]:
    """The other ports of this machine that its code, its configuration or its `.env` names."""
    ports: set[int] = set()
    for path in _files_with_local_urls(front_end, _FRONT_END_FILES):
        ports.update(map(int, _LOCAL_URL.findall(read_manifest(path))))
    return {port for port in ports if port < 2**16} - own_ports(front_end)


def introduce(front_end: CopiedApp, front_port: int, back_end: CopiedApp, back_port: int) -> None:
    """Turn the addresses by which the two copies know each other to the ports that they now get."""
    called, own = called_ports(front_end), own_ports(front_end)
    _move_ports(front_end, _FRONT_END_FILES, called, back_port)
    _move_ports(back_end, _BACK_END_FILES, own, front_port)  # as in its list of allowed origins


def require_unused(ports: set[int]) -> None:
    for port in sorted(ports):
        if _is_in_use(port):
            raise SetUpError(
                f"the app calls localhost:{port}, where a server of yours is running, so it is not started.",
                f"Stop that server, or name a spare one's URL under [dev_variables] in {SETTINGS_FILE}.",
            )


def _files_with_local_urls(copy: CopiedApp, endings: tuple[str, ...]) -> list[Path]:
    checkout = copy.checkout
    question = ("grep", "-l", "-z", "-F", "-e", "://localhost:", "-e", "://127.0.0.1:", "-e", "://0.0.0.0:")
    found = checkout.git.raw(*question, "--", str(copy.folder), codes=(0, 1)).decode(errors="replace")
    paths = [path for path in found.split("\0") if path.endswith(endings) and not belongs_to_tests(path)]
    return [*(checkout.top / path for path in paths), *copy.env_files]


def _move_ports(copy: CopiedApp, endings: tuple[str, ...], old: set[int], new: int) -> None:
    def moved(address: re.Match[str]) -> str:
        return f"{HOST}:{new}" if int(address[1]) in old else address[0]

    for path in _files_with_local_urls(copy, endings):
        env_files.rewrite(path, lambda text: _LOCAL_URL.sub(moved, text))


def _is_in_use(port: int) -> bool:
    """Told by trying to bind it, so that nothing reaches that server."""
    for host, family in ((HOST, socket.AF_INET), ("::1", socket.AF_INET6), ("0.0.0.0", socket.AF_INET)):
        try:
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return True
    return False
