"""Who answers for the main thread while a skill runs: code, Haiku, or the user's own model."""

import threading

import pytest

from tests.support import calculator
from tests.support.host import on_oldest_and_newest
from tests.support.model import ServiceError, bash, in_turn
from tests.support.team import wait_for_closing

BUILT = "1 built"


def models_asked(host):
    return [request.model.split("-")[1] for request in host.model.requests_for("main")]


def hold_builder(host, crew):
    """Returns two events: the builder has begun, and it may go on."""
    has_begun, may_go_on = threading.Event(), threading.Event()

    def reply(request):
        if request.agent == "ae-builder":
            has_begun.set()
            may_go_on.wait(120)
        return crew.reply(request)

    host.model.reply = reply
    return has_begun, may_go_on


def send_to_background(terminal):
    terminal.wait_for("to run in background")
    terminal.press("C-b", "C-b")  # twice, under tmux


@pytest.mark.thorough
def test_haiku_opens_and_closes_a_sprint_and_code_relays_the_rest(host, calc, crew, mode):
    calc.run("add", "Halve a number", "--column", "Sprint")

    said = host.run("/todoist-execute", "--permission-mode", mode, cwd=calc.root).stdout

    assert "2 built" in said
    assert models_asked(host) == ["haiku", "haiku"]
    assert len(host.model.exchanges) == len(host.model.requests), "A safety check was paid for"
    closing = host.model.requests_for("main")[-1]
    replies = [str(message["content"]) for message in closing.messages if message["role"] == "assistant"]
    assert sum("T1 built: Double a number" in reply for reply in replies) == 1


@pytest.mark.thorough
@on_oldest_and_newest
def test_a_conversation_that_is_too_long_for_haiku_stays_whole(host, calc, crew):
    host.model.usage = lambda request: {"input_tokens": 300_000, "output_tokens": 20}
    host.model.reply = in_turn("Noted.")
    host.run("Remember the blue teapot", cwd=calc.root)

    def reply(request):
        if request.agent == "main" and "haiku" in request.model:
            return ServiceError(400, "prompt is too long: 300000 tokens > 200000 maximum")
        host.model.usage = lambda request: {"input_tokens": 100, "output_tokens": 20}
        return crew.reply(request)

    host.model.reply = reply
    said = host.run("/todoist-execute", "--continue", "--permission-mode", "default", cwd=calc.root).stdout

    assert BUILT in said
    assert models_asked(host) == ["opus", "haiku", "opus", "opus"]
    assert "blue teapot" in host.model.requests[-1].text


@pytest.mark.thorough
def test_a_refused_call_is_not_repeated(host, calc, crew):
    host.permissions(deny=["Agent(todori:ae-builder)"])

    def reply(request):
        if request.agent == "main" and request.result and request.result.is_error:
            return "The builder is forbidden."
        return crew.reply(request)

    host.model.reply = reply
    assert "The builder is forbidden." in host.run("/todoist-execute", cwd=calc.root).stdout
    assert str(host.model.requests[-1].messages).count("'subagent_type': 'todori:ae-builder'") == 1


@pytest.mark.thorough
def test_a_step_that_no_skill_asked_for_starts_no_worker(host, calc, crew):
    host.model.reply = in_turn(bash("todori step"), "It wants a worker.")
    assert "It wants a worker." in host.run("What would the next step be?", cwd=calc.root).stdout
    assert "NEXT agent=" in host.model.requests[-1].latest
    assert not crew.jobs


@pytest.mark.thorough
@on_oldest_and_newest
def test_a_message_in_mid_sprint_goes_to_the_users_own_model(host, calc, crew):
    has_begun, may_go_on = hold_builder(host, crew)
    terminal = host.terminal("--permission-mode", "default", cwd=calc.root)
    terminal.submit("/todoist-execute")
    terminal.wait_until(has_begun.is_set, 120)
    terminal.submit("Is it going well?")
    terminal.wait_for("queued")
    may_go_on.set()
    wait_for_closing(host, terminal, BUILT)

    assert models_asked(host) == ["haiku", "opus", "opus"]
    assert "Is it going well?" in host.model.requests_for("main")[1].latest
    calculator.assert_built(calc)


@pytest.mark.thorough
def test_a_worker_in_the_background_wakes_no_model(host, calc, crew):
    has_begun, may_go_on = hold_builder(host, crew)
    terminal = host.terminal(cwd=calc.root)
    terminal.submit("/todoist-execute")
    terminal.wait_until(has_begun.is_set, 120)
    send_to_background(terminal)
    terminal.wait_for("ae-builder is still working", 120)  # by now, one step has run out of patience
    may_go_on.set()
    wait_for_closing(host, terminal, BUILT)

    assert models_asked(host) == ["haiku", "haiku"]
    assert len(crew.jobs_of("ae-builder")) == 1


@pytest.mark.thorough
def test_a_step_in_the_background_is_waited_for(host):
    has_begun, may_end = host.root / "begun", host.root / "end"
    wait = f"touch {has_begun}; until [ -e {may_end} ]; do sleep 0.1; done"
    settings = f"[checks]\npytest = false\nslow = 'if grep -q double calc.py; then {wait}; fi'\n"
    repo = calculator.create(host.root / "calc", {".todori/config.toml": settings})
    host.model.reply = calculator.team_for(repo).reply
    terminal = host.terminal(cwd=repo.root)
    terminal.submit("/todoist-execute")
    terminal.wait_until(has_begun.exists, 120)
    send_to_background(terminal)
    terminal.wait_until(lambda: "to run in background" not in terminal.screen())
    may_end.touch()
    wait_for_closing(host, terminal, BUILT)

    assert models_asked(host) == ["haiku", "haiku"]
    assert "manually backgrounded" not in host.model.requests[-1].text


@pytest.mark.thorough
@pytest.mark.parametrize(("talk", "opener"), [(False, "haiku"), (True, "opus")])
def test_a_wishs_criteria_come_from_the_model_that_talked_it_over(host, calc, crew, talk, opener):
    flags = []
    if talk:
        host.model.reply = in_turn("Doubling would be useful.")
        host.run("What is missing here?", cwd=calc.root)
        host.model.requests.clear()
        flags = ["--continue"]
    host.model.reply = crew.reply

    host.run("/todori-do T1", *flags, cwd=calc.root)

    assert models_asked(host) == [opener, "haiku"]
    calculator.assert_built(calc)
