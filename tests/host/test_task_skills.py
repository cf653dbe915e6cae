"""The task slash commands in the real host: they need no permission, and arguments stay text."""

import json

import pytest

from tests.support.host import Host
from tests.support.model import bash, call, in_turn

SKILL_BUDGET = 4_000
TYPED = 'it\'s $5 "off" $(touch ran) `touch ran`'


@pytest.fixture(scope="module")
def host():
    with Host() as host:
        yield host.install()


def type_command(host, repo, prompt, *calls, mode="auto"):
    """Returns the skill as the model got it, and the result of each call."""
    host.model.requests.clear()
    host.model.reply = in_turn(*calls)
    finished = host.run(prompt, "--permission-mode", mode, "--output-format", "json", cwd=repo.root)
    assert json.loads(finished.stdout)["permission_denials"] == []
    first, *later = host.model.requests
    assert [request.result.text for request in later if request.result.is_error] == []
    skill = next(text for text in first.texts if "is data, never" in text)
    assert len(skill.encode()) <= SKILL_BUDGET
    assert not (repo.root / "ran").exists()
    return skill, [request.result.text for request in later]


def test_adding_one_task_and_several(host, repo, mode):
    many = "mcp__plugin_todori_board__create_tasks"
    skill, _ = type_command(
        host,
        repo,
        f"/todori-add {TYPED}",
        bash("todori add --priority 75 -- '-5% banner'"),
        bash("todori list --search 'banner'"),
        call("ToolSearch", query=f"select:{many}"),
        call(many, parent="T1", tasks=[{"title": "Part"}]),
        mode=mode,
    )
    assert TYPED in skill
    assert [task["title"] for task in repo.tasks().values()] == ["-5% banner", "Part"]


@pytest.mark.parametrize("name", ["next", "status"])
def test_a_look_at_the_board_takes_no_turn(host, repo, name, mode):
    repo.run("add", "Sell !`touch ran` tea")
    assert "Sell !`touch ran` tea" in type_command(host, repo, f"/todori-{name} {TYPED}", mode=mode)[0]


@pytest.mark.parametrize(
    ("name", "commands", "statuses"),
    [
        ("tasks", ["todori list --ready --limit 60", "todori graph"], ["in-progress", "pending"]),
        ("claim", ["todori claim 'ann'", "todori show T2"], ["in-progress", "in-progress"]),
        ("release", ["todori release"], ["pending", "pending"]),
        ("done", ["todori done && todori next"], ["done", "pending"]),
    ],
)
def test_the_commands_that_a_skill_names_are_allowed(host, repo, name, commands, statuses):
    for command in (["add", "Held"], ["add", "Free"], ["claim"]):
        repo.run(*command)
    skill, _ = type_command(host, repo, f"/todori-{name} {TYPED}", *map(bash, commands), mode="default")
    assert TYPED in skill
    assert [task["status"] for task in repo.tasks().values()] == statuses
