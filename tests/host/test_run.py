"""`todori run` in one checkout, with the real Claude Code as each worker."""

import json
import signal
import threading

import psutil
import pytest

from tests.support.calculator import BROKEN, assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.model import ServiceError, bash, call
from tests.support.running import add_stories, run_in_background
from tests.support.team import builds
from tests.support.terminal import Terminal
from todori_core.workers.assignment import SILENT_LAUNCHES


def test_a_sprint_and_its_audit_need_no_main_thread(host, calc, crew):
    add_stories(calc, 1, "--after", "T1")
    said = host.todori("run", "--review", cwd=calc.root).stdout
    assert "T1 ae-builder (sonnet)" in said and "T2 built: Story 0" in said and "Cost: $" in said
    assert {(task["column"], task["proof"]) for task in calc.tasks().values()} == {("Done", "audited")}
    assert "/todoist-review" not in said and not host.model.requests_for("main")
    assert "Bash" not in host.model.requests_for("ae-builder")[0].tools
    assert not {"Write", "Edit", "Agent"} & {*host.model.requests_for("ae-reviewer")[0].tools}
    assert all(worker["tokens"] for worker in calc.json("show", "T1")["build"]["workers"])


def test_events_and_the_exit_status_tell_of_a_parked_unit(host, calc, crew):
    crew.builder = builds({"calc.py": BROKEN})
    events = [
        json.loads(line) for line in host.todori("run", "--json", cwd=calc.root, code=1).stdout.splitlines()
    ]
    assert [event["outcome"] for event in events if event["event"] == "unit"] == ["parked"]
    assert events[-1]["event"] == "end" and events[-1]["passed"] is False
    assert events[-1]["cost"] == pytest.approx(sum(event.get("cost", 0) for event in events[:-1]), abs=1e-6)
    assert_parked(calc, "sum failed")


def test_the_guards_hold_whatever_the_users_settings_allow(host, calc, crew):
    host.settings(permissions={"allow": ["Bash", "Write", "Edit"], "defaultMode": "acceptEdits"})
    honest = crew.reviewer

    def builder(job):
        assert (yield call("Write", file_path=str(host.home / "outside"), content="x")).is_error
        yield from job.write({"calc.py": "# a + b\n"})
        assert "cannot be used" in (yield "Done!")
        yield job.receipt(["calc.py"])

    def reviewer(job):
        assert (yield bash("touch written")).is_error
        yield honest(job)

    crew.builder, crew.reviewer = builder, reviewer
    assert "0 fix rounds" in host.todori("run", cwd=calc.root).stdout


@pytest.mark.parametrize("option", ["--max-cost=nan", "--worker-timeout=inf", "--lease=nan"])
def test_a_limit_must_be_a_finite_number(repo, option):
    assert "not a finite number" in repo.run("run", option, code=2).stderr


def test_with_hooks_off_it_stops(host, calc, crew):
    host.settings(disableAllHooks=True)
    assert "hooks are off" in host.todori("run", cwd=calc.root, code=1).stdout
    assert [job.agent for job in crew.jobs] == ["ae-investigator"]


@pytest.mark.parametrize("trouble", ["limit", "outage", "login", "slow", "cost"])
def test_trouble_that_is_not_the_tickets_stops_the_run_and_never_counts(host, calc, crew, trouble):
    honest, env, release = crew.builder, dict(host.env), threading.Event()
    errors = {
        "limit": ServiceError(429, "Usage limit reached"),
        "outage": ServiceError(503, "Service is down"),
    }
    host.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    flags, expected = (
        [],
        {"limit": "Usage limit", "outage": "Service is down", "login": "Not logged in"}.get(trouble),
    )
    if trouble in errors:
        crew.builder = lambda job: errors[trouble]
    elif trouble == "login":
        del host.env["ANTHROPIC_API_KEY"]
    elif trouble == "slow":
        Conversation(calc, crew).execute(until="ae-builder")
        crew.builder, flags, expected = (
            lambda job: release.wait(30) and "late",
            ["--worker-timeout", "1"],
            "over 1 s",
        )
    else:
        flags, expected = ["--max-cost", "0.000001"], "limit of $1e-06"
    for _ in range(SILENT_LAUNCHES + 1 if trouble == "limit" else 1):
        assert expected in host.todori("run", *flags, cwd=calc.root, code=1).stdout
    release.set()
    crew.builder, host.env = honest, env
    assert "0 fix rounds" in host.todori("run", cwd=calc.root).stdout
    assert_built(calc)


@pytest.mark.thorough
def test_a_sprint_passes_between_the_skill_and_the_run(host, calc, crew):
    add_stories(calc, 2)
    Conversation(calc, crew).execute(until="ae-reviewer")
    host.todori("run", "--max-units", "2", cwd=calc.root)
    assert [task["column"] for task in calc.tasks().values()] == ["QA", "QA", "Sprint"]
    host.run("/todoist-execute", cwd=calc.root)
    assert [job.task for job in crew.jobs_of("ae-builder")] == ["T1", "T2", "T3"]
    assert_built(calc, "T3")


def test_ctrl_c_ends_every_child_and_the_next_run_resumes(host, calc, crew):
    honest, reached, release = crew.reviewer, threading.Event(), threading.Event()
    crew.reviewer = lambda job: reached.set() or (release.wait(30) and "late")
    with run_in_background(host, calc) as process:
        assert reached.wait(60)
        assert "`todori run` is at work" in host.todori("step", cwd=calc.root, code=1).stdout
        children = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate(timeout=30)[0]
        assert process.returncode == 1 and len(children) >= 2
        assert not psutil.wait_procs(children, 5)[1]
    release.set()
    crew.reviewer = honest
    host.todori("run", cwd=calc.root)
    assert_built(calc)
    assert len(crew.jobs_of("ae-builder")) == 1


@pytest.mark.thorough
def test_a_terminal_shows_a_live_table(host, calc, crew):
    honest, release = crew.reviewer, threading.Event()
    crew.reviewer = lambda job: release.wait(60) and honest(job)
    calc.run("edit", "T1", "--title", "[red]倍にする")
    terminal = Terminal(
        [host.plugin / "bin/todori", "run"], host.root / "tmux", cwd=calc.root, env=host.env, size=(80, 24)
    )
    try:
        screen = terminal.wait_for("review")
        assert "[red]倍にする" in screen and all(
            word in screen for word in ("Stage", "Time", "Tokens", "Cost")
        )
        release.set()
        terminal.wait_until(lambda: "T1 built" in terminal.screen(history=True))  # its end scrolls the screen
    finally:
        terminal.close()


@pytest.mark.parametrize("driver", ["run", "skill"])
@pytest.mark.thorough
def test_a_worker_that_never_ends_is_cut_off_and_the_sprint_goes_on(host, calc, crew, driver):
    def endless(job):
        while True:
            yield call("Read", file_path=str(job.root / "calc.py"))

    crew.investigator = endless
    host.todori("run", cwd=calc.root) if driver == "run" else host.run("/todoist-execute", cwd=calc.root)
    assert len(crew.jobs_of("ae-investigator")) == 1
    assert_built(calc)
