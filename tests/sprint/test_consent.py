"""An approval counts only if the user gave it, however the command was spelled."""

import os
import subprocess

import pytest

from tests.support.calculator import QUICK_CHECK
from tests.support.model import bash

REFUSED = "Only the user can approve"


@pytest.fixture
def asking(quick, todori_on_path):
    """T1 waits for the user to allow a command."""

    def architect(job):
        yield bash(f"sh generate.sh {job.attempt}")
        yield "blocked: I need to run the generator."

    quick.team.investigator, quick.team.architect = "No match.", architect
    quick.execute()
    return quick


def in_shell(repo, command, **variables):
    """The shell outlives the command, as Claude Code's and a terminal's do."""
    options = {"cwd": repo.root, "env": {**os.environ, **variables}, "capture_output": True, "text": True}
    finished = subprocess.run(["bash", "-c", f"{command}; true"], **options)
    return finished.stdout + finished.stderr


def in_claude_code(repo, command):
    return in_shell(repo, command, CLAUDECODE="1", CLAUDE_CODE_SESSION_ID="one that has run no step")


def after_a_yes(conversation):
    """The command that the host runs once the user has answered its question."""
    asked = conversation.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori approve T1"})
    assert asked["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert "sh generate.sh" in asked["hookSpecificOutput"]["permissionDecisionReason"]
    return asked["hookSpecificOutput"]["updatedInput"]["command"]


def test_no_spelling_gets_past_the_question(asking, todori_on_path):
    asking.repo.write({"yes.sh": "todori approve T1\n"})
    for command in (
        "todori approve T1",
        "sh -c 'todori approve T1 --always'",
        "sh yes.sh",
        f"env -i {todori_on_path} approve T1",
        "env -u CLAUDECODE todori approve T1",
        "todori approve T1 --consent 00000000",
    ):
        assert REFUSED in in_claude_code(asking.repo, command), command
    assert asking.repo.tasks()["T1"]["status"] == "blocked"


def test_a_check_cannot_approve(asking, todori_on_path, tmp_path):
    repo, said, [(name, settings)] = asking.repo, tmp_path / "said", QUICK_CHECK.items()
    script = f"cd {repo.root}; env -i {todori_on_path} approve T1 2> {said}; true"
    repo.commit({"yes.sh": script, name: f"{settings}approving = 'sh yes.sh'\n"})
    repo.run("checks")
    assert REFUSED in said.read_text()
    assert repo.tasks()["T1"]["status"] == "blocked"


def test_a_code_is_good_once(asking):
    command = after_a_yes(asking)
    assert "T1 is approved: `sh generate.sh 0`" in in_claude_code(asking.repo, command)
    assert REFUSED in in_claude_code(asking.repo, f"{command} --always")


def test_a_code_holds_only_for_what_the_user_was_asked(asking):
    command = after_a_yes(asking)
    asking.repo.run("retry", "T1")
    asking.execute()
    assert REFUSED in in_claude_code(asking.repo, command)


def test_the_users_own_terminal_needs_no_code(asking):
    assert "T1 is approved" in in_shell(asking.repo, "todori approve T1")
    assert asking.repo.tasks()["T1"]["status"] == "pending"
