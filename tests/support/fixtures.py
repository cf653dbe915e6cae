"""Fixtures for the tests of the pipeline and the review."""

import os
import shlex
import sys
import tempfile

import pytest

from tests.support import calculator
from tests.support.conversation import Conversation
from tests.support.repository import PLUGIN_ROOT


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


@pytest.fixture
def tested(tmp_path, in_process):
    """A conversation in a project that pytest checks."""
    repo = calculator.create(tmp_path / "calc")
    return Conversation(repo, calculator.team_for(repo))


@pytest.fixture
def quick(tmp_path, in_process):
    """The same, with a check that costs no time."""
    repo = calculator.create(tmp_path / "calc", calculator.QUICK_CHECK)
    return Conversation(repo, calculator.team_for(repo))
