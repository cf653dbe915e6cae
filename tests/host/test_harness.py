"""What the other tests take for granted about the scripted model in the real host."""

import json
import shlex

import pytest

from tests.support.host import on_oldest_and_newest
from tests.support.model import FLAGGED, bash, call, dangerous, in_turn
from tests.support.team import Team

SUMS = "python3 -c 'print(6 * 7)'"  # default mode would ask first


def hook_before(host, tool, command):
    host.settings(
        hooks={"PreToolUse": [{"matcher": tool, "hooks": [{"type": "command", "command": command}]}]}
    )


@on_oldest_and_newest
def test_auto_mode_runs_a_call_unless_the_script_flags_it(bare_host):
    bare_host.model.reply = in_turn(bash(SUMS), dangerous(bash(SUMS)))
    bare_host.run("Go")
    first, ran, flagged = bare_host.model.requests
    assert first.cwd == bare_host.root / "empty"
    assert ran.result.text == "42"
    assert flagged.result.is_error and FLAGGED.rstrip(".") in flagged.result.text


@on_oldest_and_newest
def test_a_terminal_starts_in_auto_mode(bare_host):
    bare_host.model.reply = in_turn(bash(SUMS))
    terminal = bare_host.terminal()
    terminal.submit("Go")
    assert "auto mode on" in terminal.wait_for("Done.")
    assert bare_host.model.requests[1].result.text == "42"


def test_a_request_to_retype_a_call_fails_the_test(bare_host):
    answer = {"hookEventName": "PreToolUse", "updatedInput": {"command": f"{SUMS} again"}}
    hook_before(bare_host, "Bash", f"echo {shlex.quote(json.dumps({'hookSpecificOutput': answer}))}")
    bare_host.model.reply = in_turn(bash(SUMS))
    with pytest.raises(AssertionError, match="must retype"):
        bare_host.run("Go")


@on_oldest_and_newest
def test_a_worker_hands_its_receipt_back_and_hears_a_refusal(bare_host):
    heard = []

    def builder(job):
        heard.append((yield "a poor receipt"))
        yield "a good receipt"

    team = Team(bare_host.root, investigator=None, builder=builder, reviewer=None)
    agents = {"builder": {"description": "Builds.", "prompt": "You are ae-builder.", "model": "haiku"}}
    errand = {"subagent_type": "builder", "description": "Build", "run_in_background": False}
    main = in_turn(call("Agent", prompt="T1: Sell tea", **errand))
    bare_host.model.reply = lambda request: (main if request.agent == "main" else team.reply)(request)
    hook_before(
        bare_host, "SubagentHandback", "! grep -q 'poor receipt' || { echo 'Do better' >&2; exit 2; }"
    )
    bare_host.run("Go", "--agents", json.dumps(agents))
    assert len(heard) == 1 and "Do better" in heard[0]
    assert "a good receipt" in bare_host.model.requests_for("main")[-1].text
    assert bare_host.model.requests_for("ae-builder")[0].cwd == bare_host.root / "empty"
