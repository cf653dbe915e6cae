"""What the tests of checks share."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from tests.support.tools import npm_tool
from todori_core.checks.comparison import regressions
from todori_core.checks.detection import detect_checks
from todori_core.checks.running import run_checks
from todori_core.checks.variables import tool_variables
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.checkouts.places import root_for
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.checkouts.workbench import Workbench
from todori_core.workspace.processes import run_process

NODE_TOOLS = (
    "@biomejs/biome@2.6.12", "bun@1.5.0", "eslint@9.39.5", "jest@29.7.0", "pnpm@9.15.9", "prettier@3.10.3",
    "typescript@5.9.3", "vite@6.4.6", "vitest@3.2.7", "yarn@1.22.22",
)  # fmt: skip


def settings(timeout=120, **checks):
    lines = "".join(f"{json.dumps(name)} = {json.dumps(command)}\n" for name, command in checks.items())
    return {".todori/config.toml": f"check_timeout = {timeout}\n[checks]\n{lines}"}


def package(scripts=None, **more):
    return json.dumps({"private": True, "type": "module", "scripts": scripts or {}, **more}, indent=2) + "\n"


def install_node_tools(repo):
    shutil.copytree(npm_tool(*NODE_TOOLS), repo.root / "node_modules", symlinks=True, copy_function=_linked)


def _linked(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def make_environment(folder, *, with_tools=True):
    """A virtual environment, and its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    if with_tools:
        (packages / "tools.pth").write_text(sysconfig.get_path("purelib") + "\n")
    return packages


def state(repo):
    """All that a check must leave as it found it."""
    files = {}
    for folder, folders, names in os.walk(repo.root):
        folders[:] = [name for name in folders if name not in (".git", "node_modules", ".todori")]
        for name in names:
            path = repo.root / folder / name
            files[str(path.relative_to(repo.root))] = (
                path.lstat().st_mode,
                path.is_file() and path.read_bytes(),
            )
    index = (repo.root / ".git/index").read_bytes()
    return files, index, repo.git("for-each-ref"), repo.git("worktree", "list")


def run_in(checkout, command, environment=""):
    """The output of a command that must succeed."""
    finished = run_process(command, checkout.root, 120, tool_variables(checkout, ".", environment))
    assert finished.code == 0, finished.output
    return finished.output


def shell(repo, command, commit="HEAD", environment="", **options):
    """The same, in the gate's checkout."""
    with gate_checkout(repo.project, commit, [environment], **options) as checkout:
        return run_in(checkout, command, environment)


def open_workbench(repo, attempt="", environment=""):
    workbench = Workbench(repo.project, root_for(repo.project, "bench"), [environment])
    workbench.open(1, repo.git("rev-parse", "HEAD"), attempt)
    return workbench


def copies_of(text, folder=None):
    """The files that hold this text, in the temporary folder unless another is given."""
    places = os.walk(folder or tempfile.gettempdir())
    files = (Path(place, name) for place, _, names in places for name in names)
    return [file for file in files if not file.is_symlink() and text.encode() in file.read_bytes()]


def found(repo):
    return {check.name: check for check in detect_checks(repo.project)}


def run(repo, commit=None, checks=None, **options):
    """The results by name, on the working tree unless a commit is given. The user's files must not change."""
    before, project = state(repo), repo.project
    results = run_checks(project, checks or detect_checks(project), commit or snapshot(project), **options)
    assert state(repo) == before
    return {result.name: result for result in results}


def statuses(results):
    return {name: result.status for name, result in results.items()}


def places(result):
    return [(failure.path, failure.line) for failure in result.failures]


def broken_by(repo, files, renamed=None):
    """What the gate would hold against this edit, which is then committed."""
    checks = detect_checks(repo.project)
    before = list(run(repo, "HEAD", checks).values())
    repo.commit(files)
    after = list(run(repo, "HEAD", checks, baseline=before).values())
    return regressions(before, after, renamed or {})


def summaries(found):
    return [regression.summary for regression in found]
