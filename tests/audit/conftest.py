import tempfile

import pytest


@pytest.fixture(autouse=True)
def own_temporary_folder(monkeypatch):
    """Not pytest's: Chromium makes a socket in it, whose path must be short."""
    with tempfile.TemporaryDirectory(prefix="t-") as folder:
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", None)
        yield


@pytest.fixture
def in_qa(quick):
    """A slice that the pipeline has built."""
    quick.repo.run("add", "Write it", "--parent", "T1")
    quick.execute()
    quick.team.jobs.clear()
    return quick
