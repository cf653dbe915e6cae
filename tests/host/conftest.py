import shutil
import subprocess
import sys

import pytest

from tests.support import calculator
from tests.support.host import Host
from tests.support.team import builds
from todori_core.claude.version import NEWEST_TESTED


@pytest.fixture
def version():
    """Of Claude Code. `@on_oldest_and_newest` runs a test on both ends of the supported range."""
    return NEWEST_TESTED


@pytest.fixture(params=["auto", "default"])
def mode(request):
    """For a test that nothing asks for permission: only default mode would ask."""
    return request.param


@pytest.fixture
def bare_host(version):
    """Claude Code without the plugin."""
    with Host(version=version) as host:
        yield host


@pytest.fixture
def host(version):
    """Claude Code with the plugin installed. Give it a script with `host.model.reply = …`."""
    with Host(version=version) as host:
        yield host.install()


@pytest.fixture
def sandbox(host):
    """Turns the host's sandbox on."""
    if sys.platform == "linux":
        tools = all(map(shutil.which, ("bwrap", "socat")))
        if not tools or subprocess.run(["bwrap", "--unshare-all", "--bind", "/", "/", "true"]).returncode:
            pytest.skip("the sandbox does not run here")
    host.settings(sandbox={"enabled": True, "allowUnsandboxedCommands": False})


@pytest.fixture
def shop(host):
    """The example application, as a git repository."""
    return host.example()


@pytest.fixture
def calc(host):
    """A tiny project with a quick check and one story in its sprint."""
    return calculator.create(host.root / "calc", calculator.QUICK_CHECK)


@pytest.fixture
def crew(host, calc):
    """Honest workers for it. Each story after the first gets a file of its own."""
    team = calculator.team_for(calc)
    team.builder = builds(
        lambda job: calculator.HONEST if job.task == "T1" else {f"{job.task}.txt": job.title}
    )
    host.model.reply = team.reply
    return team


@pytest.fixture(params=["skill", "run"])
def driver(request):
    return request.param


@pytest.fixture
def sprint(host, driver):
    """Runs a project's sprint under the driver, and returns what that says."""

    def run(repo, mode="auto"):
        if driver == "skill":
            return host.run("/todoist-execute", "--permission-mode", mode, cwd=repo.root).stdout
        host.permissions(defaultMode=mode)
        return host.todori("run", cwd=repo.root, code=None).stdout

    return run
