"""What a worker may do, and what is left alone."""

import os
import subprocess
import sys

import pytest

from tests.support.calculator import DOUBLE, assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.model import bash, call
from tests.support.team import builds
from todori_core.workers import guard


def answer(conversation, agent, tool):
    worker = {"agent_type": agent, "agent_id": "a1"} if agent else {}
    reply = conversation.hook("pre-tool-use", **worker, tool_name=tool.name, tool_input=tool.input)
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")


def write(path):
    return call("Write", file_path=str(path), content="x")


def test_the_builders_third_file_is_refused_and_the_architect_takes_over(quick):
    def builder(job):
        results = yield from job.write({"calc.py": DOUBLE, "a.txt": "a", "b.txt": "b"})
        assert [result.is_error for result in results] == [False, False, True]
        yield job.receipt(["calc.py", "a.txt"])

    quick.team.builder, quick.team.architect = builder, builds({"b.txt": "b"})
    quick.execute()
    assert "yours to continue: a.txt, calc.py" in quick.team.jobs_of("ae-architect")[0].brief
    assert quick.repo.git("show", "--format=", "--name-only").split() == ["a.txt", "b.txt", "calc.py"]
    assert_built(quick.repo)


@pytest.mark.parametrize("found", ["No match.", "Defs:\ncalc.py:1 — add"])
def test_too_big_and_too_small_do_not_ping_pong(quick, found):
    quick.team.investigator = found
    quick.team.builder, quick.team.architect = "too-big. split: a, b, c", "too-small. use ae-builder"
    quick.execute()
    assert len(quick.team.jobs_of("ae-builder")) == 1
    assert_parked(quick.repo, "the architect declined")


@pytest.mark.parametrize("agent", ["todori:ae-builder", "todori:ae-architect"])
@pytest.mark.parametrize(
    "path",
    [
        "../outside.txt",
        "out/through-a-folder.txt",
        "link",
        "dangling",
        "tests/../../outside.txt",
        ".git/hooks/pre-commit",
        ".GIT/config",
        ".todori/config.toml",
        ".claude/settings.json",
        ".env",
        "nested/file.txt",
    ],
)
def test_no_worker_writes_where_it_should_not(quick, tmp_path, agent, path):
    root = quick.repo.root
    (tmp_path / "target").write_text("theirs")
    for name, target in {"out": tmp_path, "link": tmp_path / "target", "dangling": tmp_path / "new"}.items():
        (root / name).symlink_to(target)
    quick.repo.git("init", "-q", "nested")
    assert answer(quick, agent, write(root / path)) == "deny"


@pytest.mark.parametrize("agent", ["todori:ae-investigator", "todori:ae-reviewer"])
def test_readers_write_nothing(quick, agent):
    for tool in (write(quick.repo.root / "a.txt"), bash("echo a > a.txt"), bash("rm notes.txt")):
        assert answer(quick, agent, tool) == "deny"
    assert answer(quick, agent, bash("git log -S add | head")) is None


def test_the_architect_removes_only_what_git_can_bring_back(quick):
    quick.repo.write({"mine.txt": "mine", "calc.py": "edited"})
    for command in ("rm mine.txt", "rm calc.py", "mv notes.txt mine.txt", "rm -r tests", "mv notes.txt ../a"):
        assert answer(quick, "todori:ae-architect", bash(command)) == "deny", command
    assert answer(quick, "todori:ae-architect", bash("rm notes.txt")) is None


def test_a_builder_outside_a_sprint_has_the_same_ceiling_but_no_free_pass(quick):
    answers = [answer(quick, "todori:ae-builder", write(quick.repo.root / name)) for name in "abac"]
    assert answers == [None, None, None, "deny"]


@pytest.mark.parametrize("agent", [None, "general-purpose", "other:ae-builder"])
def test_everyone_else_is_left_alone(quick, agent):
    quick.execute(until="ae-builder")
    for tool in (write("/elsewhere/todori:ae-builder"), bash("rm -r build"), bash("todori list")):
        assert answer(quick, agent, tool) is None


def test_the_guard_denies_when_it_fails(quick, monkeypatch):
    monkeypatch.setattr(guard, "permit", lambda *_: 1 / 0)
    assert answer(quick, "todori:ae-builder", write(quick.repo.root / "a.txt")) == "deny"
    monkeypatch.undo()
    quick.repo.project.board_path.write_text("damaged" * 1000)
    assert answer(quick, "todori:ae-builder", write(quick.repo.root / "a.txt")) == "deny"


def test_two_conversations_cannot_drive_one_checkout(quick, monkeypatch):
    second = Conversation(quick.repo, quick.team)
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as first:
        monkeypatch.setenv("CLAUDE_PID", str(first.pid))
        assert answer(quick, None, bash("todori step")) is None
        quick.step()
        assert answer(second, None, bash("todori step")) is None  # the same window, after /clear
        monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))
        assert answer(second, None, bash("todori step")) == "deny"
        assert "Nothing waits" in second.launch("ae-investigator", "T1")
        first.kill()
    assert answer(second, None, bash("todori step")) is None
