"""The working list in the real Claude Code."""

import json
import re
import shutil
import time

import pytest

from tests.support import calculator
from tests.support.model import bash, call
from tests.support.team import builds
from tests.working_list.hosting import SUMMARY, converse, obedient, say, todo
from todori_core.claude.version import NEWEST_TESTED, OLDEST

EMPTY = "The working list is empty."
on_newest_and_oldest_if_thorough = pytest.mark.parametrize(
    "version", [pytest.param(OLDEST, marks=pytest.mark.thorough), NEWEST_TESTED]
)


@pytest.fixture(autouse=True)
def script(host):
    host.model.reply = obedient


def compactions(host):
    return sum(request.is_compacting for request in host.model.requests)


def restores(host):
    return sum(path.read_text().count('"restore"') for path in host.config.glob("todori/lists/*.jsonl"))


def rewind(host, terminal, prompts):
    def press(key):
        time.sleep(0.3)  # a dialogue that has just opened takes no keys
        screen = terminal.screen()
        terminal.press(key)
        terminal.wait_until(lambda: terminal.screen() != screen)

    before = restores(host)
    terminal.submit("/rewind")
    terminal.wait_for("(current)")
    for key in [*["Up"] * prompts, "Enter"]:
        press(key)
    terminal.wait_for("Restore conversation")
    press("Enter")
    if host.version != OLDEST:  # which follows at the next prompt
        terminal.wait_until(lambda: restores(host) > before)
    terminal.wait_for(re.compile(r"─\n❯\sdo "))  # the prompt is offered again
    press("C-u")


@on_newest_and_oldest_if_thorough
def test_it_outlasts_compaction_and_a_reload_but_not_clear(host):
    terminal = host.terminal("--permission-mode", "default")  # the tool asks for no permission
    assert "In progress: #1 Parse" in say(host, terminal, "do init Parse Render")
    assert "In progress: #2 Render" in say(host, terminal, "do complete")
    terminal.submit("/compact")
    terminal.wait_for("Compacted")
    say(host, terminal, "do get")
    assert "✓ #1 Parse\n▶ #2 Render" in host.model.requests[-2].text
    assert "In progress: #1" not in host.model.requests[-2].text
    terminal.submit("/reload-plugins")
    terminal.wait_for("Reloaded")
    assert say(host, terminal, "do list") == "✓ #1 Parse\n▶ #2 Render"
    terminal.submit("/clear")
    terminal.wait_until(lambda: "Answer" not in terminal.screen())
    assert say(host, terminal, "do list") == EMPTY
    assert not list((host.root / "empty").iterdir())


@on_newest_and_oldest_if_thorough
def test_it_follows_a_branch_and_a_rewind(host):
    terminal = host.terminal()
    say(host, terminal, "do list")
    say(host, terminal, "do init Parse Render")
    terminal.submit("/branch")
    terminal.wait_for("Branched")
    assert "In progress: #2 Render" in say(host, terminal, "do complete")
    rewind(host, terminal, 1)
    assert say(host, terminal, "do list") == "▶ #1 Parse\n○ #2 Render"
    rewind(host, terminal, 3)
    assert say(host, terminal, "do list") == EMPTY
    assert "#3 Again" in say(host, terminal, "do init Again")


@on_newest_and_oldest_if_thorough
def test_resume_fork_and_a_new_conversation(host):
    first, _ = converse(host, "do init Parse Render")
    fork, answer = converse(host, "do complete", "--resume", first, "--fork-session")
    assert "In progress: #2 Render" in answer
    assert converse(host, "do list", "--resume", fork)[1] == "✓ #1 Parse\n▶ #2 Render"
    converse(host, "hello", "--resume", first)
    assert "▶ #1 Parse\n○ #2 Render" in host.model.requests[-1].latest
    assert converse(host, "do list")[1] == EMPTY


@on_newest_and_oldest_if_thorough
@pytest.mark.parametrize("how", ["do", "sh"])
def test_a_subagent_has_its_own(host, how):
    def reply(request):
        if request.brief.strip() != "lead":
            return obedient(request)
        errand = {"subagent_type": "general-purpose", "description": "Help", "run_in_background": False}
        script = [
            todo("init", items=["Mine"]),
            call("Agent", prompt=f"{how} init Theirs", **errand),
            todo("list"),
        ]
        return script[request.turn] if request.turn < 3 else "Done."

    host.model.reply = reply
    assert converse(host, "lead")[1] == "▶ #1 Mine"
    assert any(each.result and "In progress: #1 Theirs" in each.result.text for each in host.model.requests)


def test_a_call_beside_the_tools_is_not_retyped(host):
    calls = [todo("init", items=["Parse"]), bash("python3 -c 'print(41+1)'")]
    host.model.reply = lambda request: "Done." if request.turn else calls
    host.run("go")
    _, after = host.model.requests
    assert "In progress: #1 Parse" in after.latest and "42" in after.latest
    assert not list(host.config.glob("todori/lists/*.call"))


def test_the_sandbox_shares_the_list_with_the_tool(host, sandbox):
    script = [
        bash("test ! -w ~/.claude && todori todo init Parse Render Ship"),
        todo("complete"),
        bash("todori todo complete"),
    ]
    host.model.reply = lambda request: script[request.turn] if request.turn < 3 else "Done."
    session, answer = converse(host, "go")
    assert "In progress: #3 Ship" in answer
    shutil.rmtree(host.root / "tmp")
    assert host.todori("todo", "get", "--session", session).stdout == "#3 Ship: in_progress\n"


def test_the_skill_shows_the_groups(host):
    session, _ = converse(host, "do init Parse Render")
    converse(host, "/todos pending", "--resume", session)
    assert "Pending (1)\n  #2 Render\nIn Progress (1)\n  #1 Parse" in host.model.requests[-1].latest


@on_newest_and_oldest_if_thorough
def test_completing_an_item_compacts_and_the_work_goes_on(host):
    host.todori("config", "set", "compact_after_complete", "compact", "--user")
    terminal = host.terminal()
    say(host, terminal, "do init Parse Render")
    terminal.submit("do complete")
    (resumed,) = terminal.wait_until(
        lambda: [each for each in host.model.requests if "Go on with" in each.latest]
    )
    assert "Nothing of note." in resumed.text and "▶ #2 Render" in resumed.text
    terminal.wait_for(f"Answer {resumed.turn}.")
    assert "/compact is safe" not in terminal.screen()
    terminal.submit("do complete")
    terminal.wait_until(lambda: compactions(host) == 2)
    # After the last item, the model ends its turn first.
    assert any(each.result and "All items" in each.result.text for each in host.model.requests)


@pytest.mark.parametrize(("setting", "told"), [("compact", True), ("compact>75K", False)])
def test_without_a_terminal_the_user_is_told(host, setting, told):
    host.todori("config", "set", "compact_after_complete", setting, "--user")
    session, _ = converse(host, "do init Parse Render")
    stream = host.run(
        "do complete", "--resume", session, "--output-format", "stream-json", "--verbose"
    ).stdout
    assert ("/compact is safe" in stream) == told
    assert json.loads(stream.splitlines()[-1])["result"].startswith("Answer")


@pytest.mark.thorough
def test_a_sprint_is_compacted_between_units(host):
    repo = calculator.create(host.root / "calc", calculator.QUICK_CHECK)
    repo.run("add", "Send a receipt", "--column", "Sprint")
    host.todori("config", "set", "compact_after_complete", "compact", "--user")
    team = calculator.team_for(repo)
    team.builder = builds(lambda job: {f"{job.task}.txt": "built\n"})

    def reply(request):
        if request.is_compacting:
            return SUMMARY
        if "Go on with the sprint" in request.latest:
            assert "NEXT agent=A prompt=P" in request.text  # the host brings the skill back
            return bash("todori step")
        if "Go on with the sprint" in request.text:
            request.messages.insert(0, {"role": "user", "content": "<command-name>/todori:todoist-execute"})
        return team.reply(request)

    host.model.reply = reply
    terminal = host.terminal(cwd=repo.root)
    terminal.submit("/todoist-execute")
    terminal.wait_for("2 built", 120)
    assert compactions(host) == 1
    assert {task["column"] for task in repo.tasks().values()} == {"QA"}
