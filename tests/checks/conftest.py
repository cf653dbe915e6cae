import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.tools import search_path


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path_factory, monkeypatch):
    """Todori's checkouts end with the test, and the tools that develop Todori stand in for a user's."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{search_path()}")
