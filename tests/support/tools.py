"""Programs that tests need, installed into the ignored `.tools/` on first use."""

import contextlib
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import portalocker

from tests.support.repository import PLUGIN_ROOT
from todori_core.claude.version import NEWEST_TESTED

TOOLS = PLUGIN_ROOT / ".tools"


@contextlib.contextmanager
def _only_installer(name):
    TOOLS.mkdir(exist_ok=True)
    with portalocker.Lock(TOOLS / f"{name}.lock", timeout=900):
        yield


def _install(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    if result.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")


def program(name):
    """The path of a system program that tests cannot do without."""
    if path := shutil.which(name):
        return Path(path)
    raise RuntimeError(f"{name} is not installed. Run scripts/test, which installs it or says how to.")


@functools.cache
def npm_tool(*packages):
    """Install pinned packages (`vite@7.1.0`) side by side, and return their `node_modules`.

    Their programs are in its `.bin`. All tests share the folder, so treat it as read-only.
    """
    name = "+".join(sorted(packages)).replace("/", "-").lstrip("@")
    folder = TOOLS / name
    with _only_installer(name):
        if not (folder / "installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            _install([program("npm"), "install", "--prefix", folder, "--no-audit", "--no-fund", *packages])
            (folder / "installed").touch()
    return folder / "node_modules"


@functools.cache
def pip_tool(package):
    """Install a pinned Python package (`django==5.2.7`), and return the folder for PYTHONPATH."""
    folder = TOOLS / package.replace("==", "@")
    with _only_installer(folder.name):
        if not (folder / "installed").exists():
            _install([sys.executable, "-m", "uv", "pip", "install", "--compile", "--target", folder, package])
            (folder / "installed").touch()
    return folder


@functools.cache
def conda_tool(*packages):
    """Install pinned packages of conda-forge (`deno=2.8.0`) side by side, and return their prefix."""
    folder = TOOLS.resolve() / "conda" / "+".join(packages).replace("=", "-")
    with _only_installer(f"conda-{folder.name}"):
        if not (folder / "installed").exists():
            _install([program("micromamba"), "create", "-qy", "-p", folder, "-c", "conda-forge", *packages])
            (folder / "installed").touch()
    return folder


def debian_packages(*packages):
    """Install those that are missing, which needs root."""
    with _only_installer("debian"):
        if subprocess.run([program("dpkg"), "--status", *packages], capture_output=True).returncode:
            _install(["apt-get", "update", "-qq"])
            command = ["apt-get", "install", "-qqy", "--no-install-recommends", *packages]
            _install(command, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})


def claude(version=NEWEST_TESTED):
    return npm_tool(f"@anthropic-ai/claude-code@{version}") / ".bin" / "claude"


@functools.cache
def built_environments():
    """The launcher's cache folder, with the environment for today's lock file in it."""
    cache = TOOLS / "cache"
    _install([PLUGIN_ROOT / "bin" / "todori", "--version"], env={**os.environ, "XDG_CACHE_HOME": str(cache)})
    return cache / "todori"


def playwright():
    """Put Playwright beside that environment, as the first audit of a UI would."""
    command = [PLUGIN_ROOT / "bin" / "todori", "review", "--install-playwright"]
    _install(command, env={**os.environ, "XDG_CACHE_HOME": str(TOOLS / "cache")})


def search_path():
    """PATH, and the compilers that scripts/test has installed, for a run of pytest by itself."""
    return os.pathsep.join([os.environ["PATH"], *map(str, sorted(TOOLS.glob("*/bin")))])
