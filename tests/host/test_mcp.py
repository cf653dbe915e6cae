"""The plugin's MCP server in the real host."""

import json
from contextlib import suppress

import portalocker
import psutil
import pytest

from tests.support.host import Host
from tests.support.model import call, in_turn
from tests.support.repository import Repository

SERVER = "mcp__plugin_todori_board"
IDLE_BUDGET = 1_450


@pytest.fixture(scope="module")
def host():
    with Host() as host:
        yield host.install()


def use(host, calls, *flags, cwd):
    """Look the tools up as a model does, call them in turn, and return their results."""
    names = ",".join({f"{SERVER}__{name}" for name, _ in calls})
    host.model.requests.clear()
    host.model.reply = in_turn(
        call("ToolSearch", query=f"select:{names}"),
        *(call(f"{SERVER}__{name}", **given) for name, given in calls),
    )
    host.run("Go", *flags, cwd=cwd)
    return [request.result for request in host.model.requests[2:]]


def test_every_tool_works_from_a_folder_in_a_worktree(host, repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", tmp_path / "side tree")
    (folder := tmp_path / "side tree" / "src").mkdir()
    story = {
        "key": "a",
        "title": "Save",
        "role": "user",
        "goal": "to save",
        "benefit": "it stays",
        "criteria": ["x"],
    }
    calls = [
        ("create_tasks", {"tasks": [{"title": "Settings"}, {"title": "Dark", "after": ["Settings"]}]}),
        ("get_next_task", {"currentSessionId": "ann"}),
        ("update_task", {"id": "T1", "status": "in-progress", "assignee": {"sessionId": "ann"}}),
        ("update_task", {"id": "T1", "assignee": None}),
        ("claim_task", {}),
        ("store_plan", {"plan": json.dumps({"title": "Plan", "stories": [story]})}),
        ("list_tasks", {"blocked": True}),
        ("get_task", {"id": "T9"}),
    ]
    *answers, refused = use(host, calls, cwd=folder)
    assert [answer.text for answer in answers if answer.is_error] == []
    assert json.loads(answers[-1].text)["tasks"][0]["waits_on"] == ["T1"]
    assert refused.is_error
    assert 'no task "T9"' in refused.text
    tasks = repo.tasks()
    assert (tasks["T1"]["assignee"], tasks["T3"]["title"]) == ("side", "Save")


def test_the_owner_is_the_branch_of_a_worktree_that_the_host_makes(host, repo):
    repo.run("add", "Settings")
    use(host, [("claim_task", {})], "--worktree", "extra", cwd=repo.root)
    assert repo.tasks()["T1"]["assignee"].endswith("extra")


def test_an_idle_conversation_gets_only_names(host, bare_host, repo):
    host.model.reply = in_turn()
    bare_host.run("Hello", cwd=repo.root)
    for _ in range(10):  # on a busy machine the first request can leave before the server is up
        host.run("Hello", cwd=repo.root)
        if f"{SERVER}__get_next_task" in (request := host.model.requests[-1]).text:
            break
    assert f"{SERVER}__get_next_task" in request.text
    assert request.size - bare_host.model.requests[0].size <= IDLE_BUDGET
    assert not repo.project.state_dir.exists()


def test_a_conversation_does_not_wait_for_the_environment(repo):
    with Host(prebuilt=False) as host:
        host.install()
        (cache := host.home / ".cache" / "todori").mkdir()
        host.env |= {"MCP_TIMEOUT": "600000"}
        # The build's lock is held throughout, so a host that waited for the server would time out.
        with portalocker.Lock(cache / "build.lock"):
            assert "Done." in host.run("Hello", cwd=repo.root, timeout=60).stdout
            for process in psutil.process_iter(["cmdline"]):
                if any(str(host.root) in word for word in process.info["cmdline"] or []):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()  # a build that this host left waiting


@pytest.mark.thorough
def test_a_claim_belongs_to_the_worktree_that_the_conversation_has_entered(host, repo):
    repo.run("add", "Settings")
    host.model.reply = in_turn(
        call("ToolSearch", query=f"select:EnterWorktree,{SERVER}__claim_task"),
        call("EnterWorktree", name="extra"),
        call(f"{SERVER}__claim_task"),
    )
    host.run("Go", cwd=repo.root)
    assert repo.tasks()["T1"]["assignee"].endswith("extra")
    assert Repository(repo.root / ".claude/worktrees/extra").json("done")["id"] == "T1"
