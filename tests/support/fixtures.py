"""Fixtures for the tests of the pipeline and the review."""

import os
import shlex
import shutil
import sys
import tempfile

import pytest

from tests.support import calculator
from tests.support.conversation import Conversation
from tests.support.repository import PLUGIN_ROOT
from todori_core.checks.detection import detect_checks
from todori_core.checks.running import run_checks
from todori_core.checks.sight.showing import require_sight


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setenv("SANDBOX_RUNTIME", "1")  # there, a step starts no job of its own
    monkeypatch.setenv("PATH", calculator.path_with_tools())


@pytest.fixture
def todori_on_path(in_process, tmp_path, monkeypatch):
    """A `todori` command of this very checkout, for a worker's or the user's shell."""
    script = tmp_path / "tools/todori"
    script.parent.mkdir()
    code = f"import sys; sys.path.insert(0, {str(PLUGIN_ROOT)!r}); import todori_core.__main__"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", "-c", code])} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent), prepend=os.pathsep)
    return script


@pytest.fixture
def temporary_folder(tmp_path, monkeypatch):
    """A system's temporary folder that is this test's alone."""
    folder = tmp_path / "tmp"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture(scope="session")
def first_look(tmp_path_factory):
    """Keeps what a first unit learns of the calculator: its results, and that its check has sight."""
    return tmp_path_factory.mktemp("first-look")


@pytest.fixture
def tested(tmp_path, in_process, first_look):
    """A conversation in a project that pytest checks, and whose base Todori has seen before."""
    repo = calculator.create(tmp_path / "calc")
    project = repo.project
    if any(first_look.iterdir()):
        shutil.copytree(first_look, project.state_dir, dirs_exist_ok=True)
    else:
        checks, base = detect_checks(project), repo.git("rev-parse", "HEAD")
        require_sight(project, checks, base, run_checks(project, checks, base))
        for name in ("checks", "sight"):
            shutil.copytree(project.state_dir / name, first_look / name)
    return Conversation(repo, calculator.team_for(repo))


@pytest.fixture
def quick(tmp_path, in_process):
    """The same, with a check that costs no time."""
    repo = calculator.create(tmp_path / "calc", calculator.QUICK_CHECK)
    return Conversation(repo, calculator.team_for(repo))
