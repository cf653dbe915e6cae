"""What the host can do to a sprint: send a worker to the background, switch to plan mode, or be too old."""

import pytest

from todori_core.claude.version import OLDEST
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
    quick.hook("agent-spawn", **LAUNCH["tool_input"])
    answer = quick.hook("post-tool-use", **LAUNCH, tool_response={"isAsync": True, "agentId": "a1"})
    assert answer["hookSpecificOutput"]["additionalContext"] == "NEXT step"
    return quick


def test_a_step_waits_and_no_second_worker_starts(running):
    assert running.step() == "ae-investigator is still working.\nNEXT step\n"
    assert running.launch("ae-investigator", "T1").endswith("NEXT step")


def test_its_report_counts_after_clear(running):
    running.session = "after-clear"
    running.hook("subagent-stop", **INVESTIGATOR, last_assistant_message="No match.")
    assert running.hook("prompt-submit", prompt=NOTICE) == {}
    assert running.step() == "NEXT agent=todori:ae-architect prompt=T1\n"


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


@pytest.mark.parametrize("event", ["pre-tool-use", "subagent-stop"])
def test_plan_mode_in_mid_build_stops_the_sprint_and_costs_no_round(quick, event):
    quick.execute(until="ae-builder")
    quick.hook("agent-spawn", subagent_type="todori:ae-builder", prompt="T1")
    builder = {"agent_type": "todori:ae-builder", "agent_id": "b1", "permission_mode": "plan"}
    write = {"tool_name": "Write", "tool_input": {"file_path": "calc.py"}}
    quick.hook(event, **builder, **write, last_assistant_message="blocked: I may only plan")
    step = {"tool_name": "Bash", "tool_input": {"command": "todori step"}}
    assert "Plan mode lets" in str(quick.hook("pre-tool-use", **step, permission_mode="plan"))
    assert "1 built, 0 blocked. " in (said := quick.execute()) and "0 fix rounds" in said


def test_a_release_that_is_too_old_is_refused_before_any_worker(quick, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("AI_AGENT", "claude-code_2-1-263_agent")
    assert f"needs Claude Code {OLDEST} or newer" in quick.execute()
    assert not quick.team.jobs
