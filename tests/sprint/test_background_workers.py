"""In a terminal, Claude Code runs every subagent in the background."""

import pytest

from todori_core.workers import driver

INVESTIGATOR = {"agent_type": "todori:ae-investigator", "agent_id": "a1"}
LAUNCH = {"tool_name": "Agent", "tool_input": {"subagent_type": "todori:ae-investigator", "prompt": "T1"}}
NOTICE = "<task-notification>\n<task-id>a1</task-id>\n<status>completed</status>\n</task-notification>"
AGAIN = "NEXT agent=todori:ae-investigator prompt=T1\n"


@pytest.fixture
def running(quick, monkeypatch):
    monkeypatch.setenv("CLAUDE_PID", "1")
    quick.execute(until="ae-investigator")
    monkeypatch.setattr(driver, "PATIENCE_SECONDS", 0)
    quick.hook("pre-tool-use", **LAUNCH)
    answer = quick.hook("post-tool-use", **LAUNCH, tool_response={"isAsync": True, "agentId": "a1"})
    assert answer["hookSpecificOutput"]["additionalContext"] == "NEXT step"
    return quick


def test_a_step_waits_and_no_second_worker_starts(running):
    assert running.step() == "ae-investigator is still working.\nNEXT step\n"
    assert running.launch("ae-investigator", "T1").endswith("NEXT step")


def test_its_report_counts_after_clear_and_the_notice_is_hidden_once_acted_on(running):
    running.session = "after-clear"
    running.hook("subagent-stop", **INVESTIGATOR, last_assistant_message="No match.")
    assert running.hook("prompt-submit", prompt=NOTICE) == {}
    assert running.step() == "NEXT agent=todori:ae-architect prompt=T1\n"
    assert running.hook("prompt-submit", prompt=NOTICE)["decision"] == "block"
    assert running.hook("prompt-submit", prompt=NOTICE.replace("a1", "theirs")) == {}
    assert running.hook("prompt-submit", prompt=f"What is this? {NOTICE}") == {}


@pytest.mark.parametrize("end", ["service error", "stopped", "new process"])
def test_one_that_ends_without_a_report_is_started_again(running, monkeypatch, end):
    if end == "service error":
        running.hook("stop-failure", **INVESTIGATOR)
    elif end == "stopped":
        assert running.hook("prompt-submit", prompt=NOTICE.replace("completed", "killed")) == {}
    else:
        monkeypatch.setenv("CLAUDE_PID", "2")
    assert running.step() == AGAIN


def test_only_the_bare_step_of_a_sprint_that_the_user_started_needs_no_permission(quick):
    def allowed(command):
        answer = quick.hook("pre-tool-use", tool_name="Bash", tool_input={"command": command})
        return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "allow"

    assert not allowed("todori step")
    quick.execute(until="ae-builder")
    assert allowed("todori step")
    assert not any(
        map(allowed, ["todori step; rm a", "todori step --take-over", "todori review", "x todori step"])
    )
    quick.execute()
    assert not allowed("todori step")
