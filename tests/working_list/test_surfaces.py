"""The MCP tool, the hooks, the feed and the Python API."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mcp.client import connect
from tests.working_list.hosting import TOOL
from todori_core import api
from todori_core.hooks.events import respond
from todori_core.memory.working_list import journal, places


def hook(here, event, **payload):
    payload = {"session_id": "talk", "cwd": str(here.root), **payload}
    return json.loads(respond(event, json.dumps(payload).encode()) or "{}")


def test_the_tool(here):
    with connect(here.root) as tools:

        def todo(action, **given):
            return tools.text("todo", {"action": action, **given})

        (tool,) = [tool for tool in tools.listed().tools if tool.name == "todo"]
        assert len(json.dumps(tool.model_dump(by_alias=True, exclude_none=True)).encode()) <= 1100
        todo("init", items=["A", {"title": "B", "details": "Mind the gap."}])
        assert todo("complete", id=1) == "Completed #1 (1/2).\nIn progress: #2 B\nMind the gap."
        todo("add", items=["C", "D"], before=2)
        assert todo("list", status="pending") == "○ #3 C\n○ #4 D"
        assert "update does not take parent" in tools.refusal("todo", action="update", id=3, parent=2)
        for naming_anothers_list in ("conversation", "agent"):
            assert naming_anothers_list in tools.refusal(
                "todo", action="clear", **{naming_anothers_list: "x"}
            )

    assert len(here.json("todo", "list")) == 4


def before_tool(here, call_id, **caller):
    answer = hook(here, "pre-tool-use", tool_name=TOOL, tool_input={}, tool_use_id=call_id, **caller)
    return answer["hookSpecificOutput"]


def notes():
    return list(Path(places.home()).glob(f"*{places.NOTE_SUFFIX}"))


def test_calls_that_overlap_each_reach_their_callers_list(here):
    callers = {
        "toolu_1": {"session_id": "cleared"},
        "toolu_2": {"agent_id": "a1"},
        "../../toolu/3": {"agent_id": "a2"},
    }
    for call_id, caller in callers.items():
        assert before_tool(here, call_id, **caller) == {
            "hookEventName": "PreToolUse",
            "permissionDecision": "allow",
        }
    assert len(notes()) == 3
    with connect(here.root) as tools:
        for call_id in [*reversed(callers), "unnoted"]:
            tools.text("todo", {"action": "add", "title": call_id}, meta={"claudecode/toolUseId": call_id})

    lists = {key: [item.title for item in journal.load(key).items.values()] for key in journal.stamps()}
    assert lists == {
        "cleared": ["toolu_1"], "agent-a1": ["toolu_2"], "agent-a2": ["../../toolu/3"], "talk": ["unnoted"],
    }  # fmt: skip
    assert notes() == []


def test_the_note_of_a_call_that_never_came_expires(here):
    before_tool(here, "refused")
    os.utime(*notes(), (0, 0))
    before_tool(here, "waiting")
    here.run("todo", "init", "A")
    assert [note.stem for note in notes()] == ["waiting"]


def test_a_call_whose_note_cannot_be_written_is_denied(here):
    Path(places.home(), f"blocked{places.NOTE_SUFFIX}").mkdir(parents=True)
    answer = before_tool(here, "blocked", agent_id="a1")
    assert answer["permissionDecision"] == "deny" and places.home() in answer["permissionDecisionReason"]


def before_subagents_command(here, command):
    answer = hook(here, "pre-tool-use", tool_name="Bash", tool_input={"command": command}, agent_id="a1")
    return answer.get("hookSpecificOutput", {})


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("todori todo add 'é; $(todori todo)'", "todori todo add --agent=a1 'é; $(todori todo)'"),
        ('todori todo update 2 --title="A b"', 'todori todo update --agent=a1 2 --title="A b"'),
        ("todori todo --json", "todori todo list --agent=a1 --json"),
    ],
)
def test_a_subagents_command_gets_its_own_list(here, command, expected):
    answer = before_subagents_command(here, command)
    assert (answer["permissionDecision"], answer["updatedInput"]["command"]) == ("allow", expected)


@pytest.mark.parametrize(
    "command",
    [
        "todori todo list && touch made",
        "todori todo list\ntouch made",
        "todori todo list > made",
        "todori todo list &",
        'todori todo add "$(touch made)"',
        "todori todo add `touch made`",
        "todori todo add $HOME",
        "todori todo add ../*",
        "PATH=. todori todo list",
        "bin/todori todo list",
        "echo $(todori todo)",
    ],
)
def test_nothing_else_is_allowed_along_with_it(here, command):
    answer = before_subagents_command(here, command)
    assert answer["permissionDecision"] == "deny" and "of its own" in answer["permissionDecisionReason"]


@pytest.mark.parametrize("command", ["cat <<E\ntodori todo list\nE", "grep todori todo notes"])
def test_a_mention_is_left_to_the_host(here, command):
    assert before_subagents_command(here, command) == {}


def test_session_start_brings_back_what_is_open_in_little_room(here):
    assert hook(here, "session-start", source="compact") == {}
    here.run("todo", "init", *(f"Step ``` {number} " + "長" * 50 for number in range(1, 300)))
    here.run("todo", "update", 250, "--status", "in_progress", "--details", "Mind the gap.")
    text = hook(here, "session-start", source="compact")["hookSpecificOutput"]["additionalContext"]
    assert "▶ #250" in text and "Mind the gap." in text and "more: see" in text and "````\n" in text
    assert len(text.encode()) <= 2500
    assert hook(here, "session-start", source="startup", session_id="new") == {}
    assert hook(here, "session-start", source="compact", agent_type="todori:ae-builder") == {}


def reply(tokens, **extra):
    usage = {"input_tokens": 5, "cache_read_input_tokens": tokens - 15, "output_tokens": 10}
    return {"type": "assistant", "message": {"usage": usage}, **extra}


@pytest.mark.parametrize(
    ("setting", "transcript", "told"),
    [
        ("none", [reply(900_000)], False),
        ("compact", [], True),
        ("compact>75K", [reply(75_000)], False),
        ("compact>75K", [reply(75_001), {"type": "user", "text": "x" * 300_000}], True),
        ("compact>125K", [reply(130_000), reply(900, isSidechain=True)], True),
        ("compact>200K", [reply(300_000), {"type": "system", "subtype": "compact_boundary"}], False),
        ("compact>500K", [reply(600_000), reply(40_000)], False),
    ],
)
def test_compaction_is_judged_on_the_real_size(here, tmp_path, setting, transcript, told):
    here.run("config", "set", "compact_after_complete", setting)
    (tmp_path / "talk.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in transcript))
    call = {"tool_name": TOOL, "tool_input": {}, "transcript_path": str(tmp_path / "talk.jsonl")}
    here.run("todo", "init", "A", "B")
    assert hook(here, "post-tool-use", **call) == {}
    here.run("todo", "complete")
    assert hook(here, "post-tool-use", **call, agent_id="a1") == {}
    assert ("/compact is safe" in hook(here, "post-tool-use", **call).get("systemMessage", "")) == told
    assert hook(here, "post-tool-use", **call) == {}


def test_events_tell_of_both_the_list_and_the_board(here):
    for arguments in ("init A B", "complete", "move 2 --before 1", "update 2 --label busy", "delete 2"):
        here.run("todo", *arguments.split())
    here.run("todo", "add", "Not ours", "--session", "other")
    here.run("add", "Sell tea")
    events = [json.loads(line) for line in here.run("events").stdout.splitlines()]
    assert [(event["event"], event["id"]) for event in events] == [
        ("added", 1), ("started", 1), ("added", 2), ("completed", 1), ("started", 2), ("moved", 2),
        ("updated", 2), ("deleted", 2), ("created", "T1"),
    ]  # fmt: skip
    assert (events[-1]["source"], events[-1]["title"]) == ("board", "Sell tea")


def test_following_from_outside_the_conversation(here):
    here.run("todo", "add", "First")
    outside = {name: value for name, value in os.environ.items() if name != "CLAUDE_CODE_SESSION_ID"}
    command = [sys.executable, "-m", "todori_core", "events", "--follow"]
    with subprocess.Popen(command, cwd=here.root, env=outside, stdout=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["title"] == "First"
            for arguments in (["add", "Sell tea"], ["todo", "add", "After /clear", "--session", "next"]):
                here.run(*arguments)
                assert json.loads(process.stdout.readline())["title"] in arguments
        finally:
            process.kill()


def test_the_python_api(here, monkeypatch):
    assert (api.in_progress(), api.last_completed(), api.all_done()) == (None, None, False)
    here.run("todo", "init", "A", "B", "C")
    here.run("todo", "complete", 3)
    here.run("todo", "complete", 1)
    assert (api.in_progress().title, api.last_completed().title, api.all_done()) == ("B", "A", False)
    here.run("todo", "complete")
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    with contextlib.chdir(here.root):
        assert api.all_done() and len(api.items()) == 3
    assert api.items() == [] and api.all_done("talk")


def test_json_may_be_asked_for_before_the_action(here):
    here.run("todo", "init", "Read")
    assert json.loads(here.run("todo", "--json", "list").stdout) == here.json("todo", "list")
