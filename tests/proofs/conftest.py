import functools
import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.proofs.gate import Gate
from tests.support.tools import search_path


@pytest.fixture(scope="session")
def shared_temporary_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="session")
def gates(tmp_path_factory):
    return functools.cache(lambda project: Gate(tmp_path_factory.mktemp(project.name), project))


@pytest.fixture
def gate_of(gates, shared_temporary_folder, monkeypatch):
    """Gives a project's gate, which is made on first use."""
    monkeypatch.setenv("TMPDIR", str(shared_temporary_folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{search_path()}")
    return gates
