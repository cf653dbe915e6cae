"""A real git repository, and the command line inside it."""

import contextlib
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from click.testing import CliRunner

from todori_core.cli.main import todori
from todori_core.workspace.project import find_project

# Without upkeep, for which each commit would start another git.
GIT_CONFIG = """[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
"""
PLUGIN_ROOT = Path(__file__).resolve().parents[2]


class Repository:
    def __init__(self, root):
        self.root = Path(root).resolve()

    @classmethod
    def create(cls, root, files):
        root.mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        repo.git("init", "-q", "--template=")  # the sample hooks take longer than the rest
        (repo.root / ".git/hooks").mkdir(exist_ok=True)
        repo.write({".git/info/exclude": ""})
        repo.commit(files, "Start")
        return repo

    @property
    def project(self):
        return find_project(self.root)

    def git(self, *arguments):
        result = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.rstrip("\n")

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def read(self, name):
        return (self.root / name).read_text()

    def commit(self, files, message="Change"):
        self.write(files)
        self.git("add", "-A", "--", *files)
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, code=0, may_crash=False):
        """Run `todori` in this process and return click's result."""
        with contextlib.chdir(self.root):
            result = CliRunner().invoke(todori, [str(part) for part in arguments], catch_exceptions=False)
        assert code is None or result.exit_code == code, result.output
        assert may_crash or "Todori failed unexpectedly" not in result.output, result.output
        return result

    def process(self, *arguments, stdin=""):
        """Run `todori` as a process of its own."""
        command, variables = (
            [sys.executable, "-m", "todori_core", *arguments],
            {"PYTHONPATH": str(PLUGIN_ROOT)},
        )
        streams = {"input": stdin, "capture_output": True, "text": True}
        return subprocess.run(command, cwd=self.root, env=os.environ | variables, **streams)

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def tasks(self):
        return {task["id"]: task for task in self.json("list", "--all")}
