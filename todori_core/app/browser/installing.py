"""Playwright, installed on first need into the user's cache and never into a project."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.text import one_line
from todori_core.workspace.system import INSTALLED_IN, cache_folder
from todori_core.workspace.temporary import digest

LOCK = Path(__file__).with_name("playwright.lock")
_BY_HAND = "Run once in a terminal, outside any sandbox: {} review --install-playwright"


def extra_path() -> list[str]:
    """What Python needs on its path to import Playwright."""
    return [] if find_spec("playwright") else [str(install())]


def install() -> Path:
    """The folder appears whole or not at all, so neither a kill nor a second run can spoil it."""
    base = Path(cache_folder())
    folder = base / f"playwright-{digest(LOCK.read_bytes(), sysconfig.get_config_var('SOABI'))}"
    if folder.is_dir():
        return folder
    try:
        base.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".playwright-", dir=base) as draft:
            _fill(Path(draft, "packages"))
            Path(draft, "packages").rename(folder)
    except OSError as error:
        if not folder.is_dir():
            raise TodoriError(
                f"Playwright cannot be installed from here ({error.strerror}).", _advice()
            ) from None
    return folder


def _fill(target: Path) -> None:
    installers = [["uv", "pip", "install", "--python", sys.executable]] if shutil.which("uv") else []
    installers += [[sys.executable, "-I", "-m", "pip", "install", "--no-user"]] if find_spec("pip") else []
    said = "neither uv nor pip is here"
    for installer in installers:
        done = subprocess.run(
            [
                *installer,
                "--quiet",
                "--require-hashes",
                "--no-deps",
                "--target",
                str(target),
                "-r",
                str(LOCK),
            ],
            cwd=os.sep,  # no project's settings for the installer lie above this
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode == 0:
            return
        shutil.rmtree(target, ignore_errors=True)
        said = f"{'uv' if installer[0] == 'uv' else 'pip'} ended with exit code {done.returncode}"
        print(one_line(done.stderr, 2000), file=sys.stderr)  # not for the ticket: it may name a private index
    raise TodoriError(f"Playwright could not be installed ({said}).", _advice())


def _advice() -> str:
    launcher = Path(INSTALLED_IN, "bin", "todori")
    return _BY_HAND.format(shlex.quote(str(launcher)) if launcher.exists() else "todori")
