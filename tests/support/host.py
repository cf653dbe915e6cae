"""The real Claude Code CLI, with a throwaway home, a dummy key and a scripted model."""

import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import tools
from tests.support.model import ScriptedModel
from tests.support.repository import GIT_CONFIG, PLUGIN_ROOT, Repository
from tests.support.terminal import Terminal
from todori_core.claude.version import NEWEST_TESTED, OLDEST

API_KEY = "scripted"
NEVER_LOADED = ("tests/", "benchmarks/", "docs/")  # by the host or by Todori

on_oldest_and_newest = pytest.mark.parametrize("version", [OLDEST, NEWEST_TESTED])


def copy_tracked(source, target, without=()):
    """Copy a folder of this checkout as a clone would hold it, uncommitted work included."""
    listing = Repository(source).git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listing.split("\0"):
        if not name.startswith(without) and (source / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, target / name)
    return target


class Host:
    """Use it in a `with`. Change `env` before a run; with `prebuilt=False` the launcher starts cold."""

    def __init__(self, reply=None, *, prebuilt=True, version=NEWEST_TESTED):
        self.version, self.prebuilt = version, prebuilt
        self.claude = tools.claude(version)
        # Not pytest's folder: sockets are made in here, and their paths must be short.
        self.root = Path(tempfile.mkdtemp(prefix="todori-")).resolve()
        self.home = self.root / "home"
        self.config = self.home / ".claude"
        self.plugin = None  # the copy that the host runs, once installed
        self.model = ScriptedModel(reply)
        self._terminals, self._terminal_numbers = [], itertools.count()
        for folder in (self.config, self.home / ".cache", self.root / "tmp", self.root / "empty"):
            folder.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(GIT_CONFIG)
        if prebuilt:
            (self.home / ".cache" / "todori").symlink_to(tools.built_environments())
        self.env = self._environment()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for terminal in self._terminals:
            terminal.close()
        self.model.close()
        shutil.rmtree(self.root, ignore_errors=True)
        self.model.check()

    def cli(self, *arguments, cwd=None, code=0, timeout=120):
        """Run `claude` with these arguments, and return the finished process."""
        return self.execute(self.claude, *arguments, cwd=cwd, code=code, timeout=timeout)

    def run(self, prompt, *flags, cwd=None, code=0, timeout=120):
        """One conversation under `claude -p`, in auto mode unless the flags name another."""
        if "--permission-mode" not in flags:  # only some releases choose it without a terminal
            flags = ("--permission-mode", "auto", *flags)
        return self.cli("-p", prompt, *flags, cwd=cwd, code=code, timeout=timeout)

    def todori(self, *arguments, **options):
        """Run the plugin's launcher as this user, outside a conversation."""
        launcher = (self.plugin or PLUGIN_ROOT) / "bin" / "todori"
        return self.execute(launcher, *arguments, **options)

    def execute(self, *command, cwd=None, code=0, timeout=120, typed=""):
        """Run any program as this user. `code=None` accepts any exit status."""
        try:
            result = subprocess.run(
                list(map(str, command)), cwd=cwd or self.root / "empty", env=self.env, timeout=timeout,
                input=typed, capture_output=True, encoding="utf-8", errors="replace",
            )  # fmt: skip
        finally:
            self.model.check()
        assert code in (None, result.returncode), f"Exit {result.returncode}\n{result.stdout}{result.stderr}"
        return result

    def install(self):
        """Install the plugin as a user does, from a clean copy of the checkout."""
        self.plugin = copy_tracked(PLUGIN_ROOT, self.root / "marketplace", without=NEVER_LOADED)
        self.cli("plugin", "marketplace", "add", self.plugin)
        self.cli("plugin", "install", "todori@todori")
        if self.prebuilt:
            _copy_bytecode(self.plugin)
        return self

    def settings(self, **values):
        """Set keys of the user's settings.json."""
        _update(self.config / "settings.json", values)

    def permissions(self, **values):
        """Set keys of `permissions` in the user's settings.json."""
        self.settings(permissions=_read(self.config / "settings.json").get("permissions", {}) | values)

    def example(self):
        """A git repository that holds the example shop, and its spec as `wishlist.md`."""
        root = copy_tracked(PLUGIN_ROOT / "examples" / "shop", self.root / "shop")
        shutil.copy(PLUGIN_ROOT / "examples" / "wishlist.md", root)
        for arguments in (["init"], ["add", "."], ["commit", "-m", "Open the shop"]):
            self.execute("git", *arguments, cwd=root)
        return Repository(root)

    def terminal(self, *flags, cwd=None, rows=60):
        """An interactive conversation, past the first-run questions and ready for a prompt.

        Unless the flags name a mode, the host starts in its own default, which is auto mode.
        """
        cwd = Path(cwd or self.root / "empty").resolve()
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY], "rejected": []},
            "projects": {str(cwd): {"hasTrustDialogAccepted": True}},
        }
        for _ in range(3):  # a Claude Code that still runs may write its own version over these answers
            _update(self.config / ".claude.json", answered)
            socket = self.root / f"tmux-{next(self._terminal_numbers)}"
            terminal = Terminal(
                [self.claude, *flags], socket, cwd=cwd, env=self.env, check=self.model.check, size=(160, rows)
            )
            self._terminals.append(terminal)
            if "Trust this folder?" not in terminal.wait_for("❯"):
                return terminal
            self._terminals.pop().close()
        raise AssertionError(f"Claude Code does not take {cwd} as trusted.")

    def _environment(self):
        scratch = str(self.root / "tmp")
        return {
            "PATH": os.pathsep.join([str(self._programs()), "/usr/bin", "/bin"]),
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TMPDIR": scratch,
            "XDG_RUNTIME_DIR": scratch,
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # a project's pytest needs none of our plugins
            "GIT_CONFIG_NOSYSTEM": "1",
            "CLAUDE_CONFIG_DIR": str(self.config),
            "CLAUDE_CODE_TMPDIR": scratch,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",  # its ssh would pass the proxy by
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "HTTP_PROXY": self.model.url,
            "HTTPS_PROXY": self.model.url,
            "NO_PROXY": "127.0.0.1,localhost",
        }

    def _programs(self):
        """The development tools without their `todori`, so that the plugin's own is the one found."""
        folder = self.root / "bin"
        folder.mkdir()
        for name in ("git", "node", "npm", "npx", "pytest", "ruff", "mypy"):
            if path := shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name):
                (folder / name).symlink_to(path)
        (folder / "claude").symlink_to(self.claude)
        for name in ("python", "python3"):  # through a link, Python would lose its virtual environment
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
            (folder / name).chmod(0o755)
        return folder


def _copy_bytecode(plugin):
    """The launcher has compiled this checkout, and need not do so again for each test."""
    half_written = shutil.ignore_patterns("*.pyc.*")
    for cache in (PLUGIN_ROOT / "todori_core").rglob("__pycache__"):
        shutil.copytree(cache, plugin / cache.relative_to(PLUGIN_ROOT), ignore=half_written)


def _read(path):
    return json.loads(path.read_text()) if path.exists() else {}


def _update(path, values):
    path.write_text(json.dumps(_read(path) | values))
