"""Bytes that reach the model, as the real Claude Code sends them."""

import pytest

from benchmarks.bill.prices import charges_for
from tests.support import calculator
from tests.support.model_request import byte_size
from tests.support.repository import PLUGIN_ROOT
from tests.support.team import builds, wait_for_closing

SKILLS = sorted(folder.name for folder in (PLUGIN_ROOT / "skills").iterdir())


def agent_prompt(agent):
    return (PLUGIN_ROOT / "agents" / f"{agent}.md").read_text().split("---\n", 2)[2]


def test_an_idle_conversation(bare_host):
    bare_host.run("hi")
    bare_host.install().run("hi")
    without, installed = bare_host.model.requests
    assert "todori:ae-builder" in installed.text
    assert installed.size - without.size <= 1450


@pytest.mark.thorough
def test_invoking_each_skill(host):
    repo = calculator.create(host.root / "calc")
    host.run("x", cwd=repo.root)
    idle = host.model.requests[-1].size
    for skill in SKILLS:
        host.run(f"/{skill}", cwd=repo.root)
        request = host.model.requests[-1]
        assert f"<command-name>/todori:{skill}<" in request.text
        assert request.size - idle <= (2500 if skill == "todoist-execute" else 4000), skill


@pytest.mark.parametrize("path", sorted((PLUGIN_ROOT / "agents").iterdir()), ids=lambda path: path.stem)
def test_an_agents_prompt(path):
    prompt = agent_prompt(path.stem)
    assert prompt.startswith(f"You are {path.stem}")
    assert max(byte_size(prompt), path.stat().st_size) <= 2500


@pytest.mark.parametrize("where", [pytest.param("headless", marks=pytest.mark.thorough), "terminal"])
def test_the_main_threads_growth_per_story(host, where):
    repo = calculator.create(host.root / "calc", calculator.QUICK_CHECK)
    for title in ("Show the total with tax and shipping on the checkout page", "Send a receipt", "Last"):
        repo.run("add", title, "--column", "Sprint")
    team = calculator.team_for(repo)
    team.investigator += "\nRefs:" + "\ncalc.py:1 — a long receipt must cost the main thread nothing" * 40
    team.builder = builds(lambda job: {f"{job.task}.txt": "built\n"})
    host.model.reply = team.reply
    if where == "headless":
        host.run("/todoist-execute", cwd=repo.root)
    else:
        terminal = host.terminal(cwd=repo.root)
        terminal.submit("/todoist-execute")
        wait_for_closing(host, terminal, "4 built", 180)
    opening, closing = host.model.requests_for("main")
    assert "haiku" in opening.model and "haiku" in closing.model
    assert (closing.size - opening.size) / 4 <= 5000


@pytest.mark.thorough
def test_a_workers_requests_start_alike_for_every_story(host, calc, crew, sprint):
    calc.commit({"CLAUDE.md": "Count in whole numbers.\n"})
    calc.run("add", "Halve a number", "--column", "Sprint")
    sprint(calc)
    charges = charges_for(host.model.exchanges)
    for agent in ("ae-builder", "ae-reviewer"):
        first, second = (each for each in charges if (each.request.agent, each.request.turn) == (agent, 0))
        assert second.read > byte_size(first.request.body["tools"]) / 4 + len(agent_prompt(agent)) / 4
        assert "Count in whole numbers." in second.request.text
        assert second.request.cwd == first.request.cwd != calc.root
        assert "Recent commits" not in second.request.text and "Co-Authored-By" not in second.request.text
