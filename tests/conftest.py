import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repository import GIT_CONFIG, Repository
from todori_core.board.store import Board

pytest.register_assert_rewrite("tests.support.calculator")
pytest_plugins = ["tests.support.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the slow cases")
    parser.addoption("--stacks", action="store_true", help="also run stories on each stack's real tools")
    parser.addoption("--record", action="store_true", help="with --stacks, record the tools' reports anew")


def pytest_configure(config):
    config.addinivalue_line("markers", "thorough: runs only with --thorough")
    config.addinivalue_line("markers", "stacks: runs only with --stacks")
    # A shell's background job ignores Ctrl-C, and so would the processes that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    for tier in ("thorough", "stacks"):
        if not config.getoption(tier):
            config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(tier)])
            items[:] = [item for item in items if not item.get_closest_marker(tier)]


@pytest.fixture(autouse=True, scope="session")
def isolated_data_folder(tmp_path_factory):
    """For the boards that fixtures of a module or a session make, before there is an `isolated_user`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def isolated_user(tmp_path_factory, monkeypatch):
    """No test sees the developer's own Claude Code, git, Todoist or Todori settings."""
    home = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "ANTHROPIC", "TODOIST_", "CCMANAGER_", "SANDBOX_RUNTIME", "COLUMNS")):
            monkeypatch.delenv(name)
    (home / "gitconfig").write_text(GIT_CONFIG)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # a project's pytest needs none of our plugins
    return home


@pytest.fixture
def board():
    with Board(None) as board:
        yield board


@pytest.fixture
def repo(tmp_path):
    """A git repository with one commit."""
    return Repository.create(tmp_path / "project", {"README.md": "# Project\n"})
