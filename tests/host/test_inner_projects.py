"""A sprint in a project below git's root, through the real Claude Code."""

import pytest

from tests.support import calculator
from tests.support.calculator import assert_built
from tests.support.model import bash, call
from tests.support.repository import Repository


@pytest.fixture
def web(host):
    files = {f"web/{path}": text for path, text in (calculator.FILES | calculator.QUICK_CHECK).items()}
    repo = Repository.create(host.root / "mono", {**files, "shared/units.txt": "two", "shared/key.txt": "k"})
    project = Repository(repo.root / "web")
    project.run("add", "Double a number", "--column", "Sprint")
    return project


def build_with_shared_code(host, web, sprint):
    def worker(job):
        shared = job.root.parent / "shared"
        assert "two" in (yield call("Read", file_path=str(shared / "units.txt"))).text
        assert (yield call("Read", file_path=str(shared / "key.txt"))).is_error
        assert (yield call("Write", file_path=str(shared / "scratch.txt"), content="")).is_error
        if job.agent == "ae-architect":
            assert "two" in (yield bash("cat ../shared/units.txt")).text
        yield from job.write(calculator.HONEST)
        if job.agent == "ae-architect":
            assert "checks pass" in (yield bash("todori checks")).text
        yield job.receipt(calculator.HONEST)

    team = calculator.team_for(web)
    team.builder = worker
    host.model.reply = team.reply
    host.permissions(deny=[f"Read(/{web.root.parent}/shared/key.txt)"])
    return team, lambda: sprint(web, mode="default")


@pytest.mark.thorough
def test_a_builder_reads_shared_code_within_the_users_rules(host, web, sprint):
    _, run = build_with_shared_code(host, web, sprint)
    run()
    assert_built(web)
    assert web.git("status", "--porcelain") == ""


@pytest.mark.thorough
def test_so_does_an_architect_in_the_sandbox(host, web, sandbox, sprint):
    team, run = build_with_shared_code(host, web, sprint)
    team.investigator = "No match."
    host.settings(sandbox={"enabled": True, "filesystem": {"allowWrite": [str(web.root.parent / ".git")]}})
    run()
    assert_built(web)


@pytest.mark.thorough
def test_the_sandbox_must_be_let_into_gits_directory(host, web, sandbox):
    host.model.reply = lambda request: "Stopped."
    host.run("/todoist-execute", cwd=web.root)
    assert "sandbox.filesystem.allowWrite" in host.model.requests[0].text


def test_no_model_is_asked_in_a_folder_of_several_repositories(host):
    for name in ("api", "web"):
        Repository.create(host.root / "code" / name, {"README.md": ""})
    said = host.run("/todoist-ticket a wishlist", cwd=host.root / "code", code=None)
    assert "several repositories" in said.stdout + said.stderr
    assert not host.model.requests
