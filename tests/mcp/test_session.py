"""A server lives long, and must notice what happens around it."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.mcp.client import connect
from tests.support.repository import Repository
from todori_core.board import backups, recovery
from todori_core.hooks import pre_tool_use
from todori_core.workspace.system import boards_folder


def best(tools):
    task = tools.call("get_next_task")["task"]
    return task and task["title"]


def test_it_sees_other_processes_settings_and_branches(tools, repo):
    assert best(tools) is None
    repo.run("add", "First")
    assert best(tools) == "First"
    repo.run("add", "Urgent", "-p", "90")
    assert best(tools) == "Urgent"
    repo.write({".todori/config.toml": '[columns]\nbacklog = "Ideas"\n'})
    assert tools.call("get_task", id="T1")["column"] == "Ideas"
    repo.write({".todori/config.toml": "[columns\n"})
    assert "not valid TOML" in tools.refusal("list_tasks")
    repo.write({".todori/config.toml": None})
    repo.git("switch", "-qc", "other")
    assert tools.call("claim_task")["task"]["assignee"]["sessionId"] == "other"
    with closing(sqlite3.connect(repo.project.board_path)) as db:
        db.execute("PRAGMA user_version = 999")
    assert "newer Todori" in tools.refusal("create_tasks", tasks=[{"title": "New"}])


@pytest.mark.parametrize("content", [b"", b"nonsense" * 1024])
def test_it_goes_on_with_a_recovered_board(tools, repo, content):
    tools.call("create_tasks", tasks=[{"title": "Kept"}])
    assert best(tools) == "Kept"
    repo.project.board_path.write_bytes(content)
    assert "todori recover" in tools.refusal("list_tasks")
    repo.run("recover")
    tools.call("create_tasks", tasks=[{"title": "Later"}])
    assert [task["title"] for task in repo.tasks().values()] == ["Kept", "Later"]


def test_it_follows_a_board_that_was_replaced_while_it_was_open(tools, repo):
    tools.call("create_tasks", tasks=[{"title": "Kept"}])
    earlier = repo.json("backup")[0]["path"]
    tools.call("create_tasks", tasks=[{"title": "Mistake", "priority": 99}])
    replaced = repo.json("recover", earlier, "--force")["replaced"]
    repo.run("add", "Typed")
    tools.call("create_tasks", tasks=[{"title": "Later"}])
    assert {name: x["title"] for name, x in repo.tasks().items()} == {
        "T1": "Kept",
        "T3": "Typed",
        "T4": "Later",
    }
    assert repo.json("recover", replaced, "--force")["tasks"] == 2
    assert best(tools) == "Mistake"


def test_it_follows_git_init(tmp_path):
    project = Repository(tmp_path)
    project.write({"go.mod": ""})
    with connect(tmp_path) as tools:
        tools.call("create_tasks", tasks=[{"title": "Early"}])
        project.git("init", "-q")
        project.run("add", "Typed")
        tools.call("create_tasks", tasks=[{"title": "Late"}])
    assert [task["title"] for task in project.tasks().values()] == ["Early", "Typed", "Late"]


def test_it_starts_a_fresh_clones_board_from_the_file(repo, tmp_path):
    repo.run("add", "Shared")
    repo.run("export")
    repo.commit({".todori/tasks.yaml": repo.read(".todori/tasks.yaml").encode()})
    repo.git("clone", "-q", ".", tmp_path / "clone")
    with connect(tmp_path / "clone") as tools:
        assert best(tools) == "Shared"


def test_a_client_may_send_much_before_it_reads(repo):
    """More than a pipe holds goes each way, so a server that blocked on a write would never read on."""
    repo.run("add", "Long", "-d", "x" * 1_500)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    call = {"name": "get_next_task", "arguments": {"currentSessionId": "x" * 1_000}}
    messages = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    messages += [{"id": number, "method": "tools/call", "params": call} for number in range(1, 201)]
    command = [sys.executable, "-m", "todori_core", "mcp"]
    with subprocess.Popen(command, cwd=repo.root, stdin=PIPE, stdout=PIPE, text=True) as server:
        watchdog = threading.Timer(120, server.kill)
        watchdog.start()
        try:
            server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
            server.stdin.flush()
            answers = [json.loads(server.stdout.readline()) for _ in range(201)]
        finally:
            watchdog.cancel()
    assert {answer["id"] for answer in answers if "result" in answer} == set(range(201))


def test_it_keeps_a_copy_outside_and_says_once_that_changes_wait_in_the_file(tools, repo):
    def blocks():
        return [block.text for block in tools.portal.call(tools.client.call_tool, "list_tasks", {}).content]

    tools.call("create_tasks", tasks=[{"title": "First"}])
    (folder,) = Path(boards_folder()).iterdir()
    assert recovery.first_sound(backups.copies_in(folder)).tasks == 1
    repo.run("export")
    repo.write({".todori/tasks.yaml": repo.read(".todori/tasks.yaml").replace("First", "Edited")})
    assert "todori import .todori/tasks.yaml" in blocks()[1]
    assert len(blocks()) == 1


def test_it_follows_its_caller_into_a_worktree_but_not_into_another_repository(tools, repo, tmp_path):
    def claim_from(folder):
        call = {"tool_name": "mcp__plugin_todori_board__claim_task", "tool_input": {}, "tool_use_id": "c1"}
        pre_tool_use.handle(call | {"session_id": "s", "cwd": str(folder)})
        answer = tools.text("claim_task", {}, meta={"claudecode/toolUseId": "c1"})
        return json.loads(answer)["task"]["assignee"]["sessionId"]

    tools.call("create_tasks", tasks=[{"title": "First"}, {"title": "Second"}])
    repo.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    assert claim_from(tmp_path / "side") == "side"
    assert claim_from(Repository.create(tmp_path / "other", {"a": ""}).root) == "main"
