"""`todori do` and /todori-do in the real Claude Code."""

import json

import pytest

from tests.support import calculator
from tests.support.calculator import DOUBLE, HONEST, assert_built
from tests.support.model import ServiceError, bash
from tests.support.team import builds

WISH = """It's wrong: $(touch owned) `touch owned` !`touch owned` "$HOME" $1
  at calc.py:2"""


def subjects(repo):
    return repo.git("log", "--format=%s").splitlines()


def test_the_skill_builds_the_wish_as_typed_with_its_own_criteria(host, calc, crew):
    def reply(request):
        if request.agent == "main" and request.turn == 0:
            assert "NEXT agent=A prompt=P" in request.text  # the relay of /todoist-execute
            return [bash("todori do --kind chore --title 'Note it' -c 'it is noted'"), bash("todori step")]
        return crew.reply(request)

    host.model.reply = reply
    said = host.run(f"/todori-do {WISH}", "--permission-mode", "default", cwd=calc.root).stdout
    assert subjects(calc) == ["Note it (T2)", "Start"] and "todori undo T2" in said
    assert calc.tasks()["T2"]["description"] == WISH and calc.git("status", "--porcelain") == ""
    assert calc.tasks()["T1"]["status"] == "pending"
    assert len(host.model.requests) <= 12


@pytest.mark.thorough
def test_the_skill_revises_a_built_story(host, calc, crew):
    host.run("/todoist-execute", cwd=calc.root)
    crew.builder = builds({"calc.py": DOUBLE.replace("2 * a", "a * 2")})
    host.run("/todori-do T1 Put the factor last", cwd=calc.root)
    assert subjects(calc)[0] == "Put the factor last (T1)"


@pytest.mark.thorough
def test_the_skill_works_in_the_sandbox_while_a_story_is_in_mid_build(host, calc, crew, sandbox):
    host.model.reply = lambda request: (
        ServiceError(400, "down") if request.agent == "ae-reviewer" else crew.reply(request)
    )
    host.todori("run", cwd=calc.root, code=1)
    host.model.reply = crew.reply
    said = host.run("/todori-do Note it", cwd=calc.root).stdout
    assert subjects(calc) == ["Note it (T2)", "Start"], said
    host.run("/todoist-execute", cwd=calc.root)
    assert_built(calc)


@pytest.mark.thorough
def test_a_piped_bug_is_reproduced_and_then_revised(host):
    repo = calculator.create(host.root / "calc", {"calc.py": DOUBLE.replace("2 * a", "3 * a")})
    crew = calculator.team_for(repo)
    host.model.reply = crew.reply
    said = host.todori("do", "--bug", cwd=repo.root, typed="Traceback:\r\n  calc.py\r\nWrong: 6\r\n").stdout
    assert "1 of 1 criterion proved" in said and "proved: tests/test_calc.py::test_double" in said
    assert len(host.model.requests) <= 7
    more = HONEST["tests/test_calc.py"] + "\n\ndef test_text():\n    assert calc.double('2') == 4\n"
    crew.builder = builds({"calc.py": DOUBLE.replace("2 * a", "2 * int(a)"), "tests/test_calc.py": more})
    host.todori("revise", "T2", "Take text too", cwd=repo.root)
    host.todori("do", "T2", cwd=repo.root)
    assert subjects(repo) == ["Take text too (T2)", "Wrong: 6 (T2)", "Start"]


@pytest.mark.thorough
def test_it_goes_on_after_an_outage_and_so_does_the_sprint_that_it_interrupted(host, calc, crew):
    host.model.reply = lambda request: (
        ServiceError(400, "down") if request.agent == "ae-reviewer" else crew.reply(request)
    )
    host.todori("run", cwd=calc.root, code=1)
    host.todori("do", "--verbose is noted", cwd=calc.root, code=1)
    host.model.reply = crew.reply
    lines = host.todori("do", "--verbose is noted", "--json", cwd=calc.root).stdout.splitlines()
    assert json.loads(lines[-1])["passed"] and subjects(calc) == ["--verbose is noted (T2)", "Start"]
    host.todori("run", cwd=calc.root)
    assert_built(calc)
    assert len(crew.jobs_of("ae-builder", "T1")) == 1
