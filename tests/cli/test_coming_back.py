"""What a user who comes back is told, by `todori status` and by a new conversation."""

import pytest

from tests.support.calculator import BROKEN
from tests.support.team import builds
from todori_core.cli.help_text import OTHERS
from todori_core.hooks.session_start import handle
from todori_core.text import one_line


def test_a_bare_todori_says_how_to_begin_and_then_what_comes_next(repo):
    assert repo.run().stdout.startswith("Next: todori do")
    repo.run("add", "Save an item")
    assert repo.json()["next"] == "/todoist-sprint"
    repo.run("move", "T1", "Sprint")
    assert repo.json()["next"] == "/todoist-execute"
    repo.run("move", "T1", "QA")
    assert repo.run().stdout.splitlines()[:3] == [
        "Waiting for you",
        "  1 story in QA: audit with /todoist-review",
        "Next: /todoist-review",
    ]


def test_a_question_comes_first_in_the_status_and_in_a_new_conversation(quick):
    quick.repo.run("add", "List the items", "--column", "QA")
    quick.team.builder = "blocked: Floats too?"
    quick.execute()
    answer = "todori retry T1 --hint 'ANSWER'"
    assert quick.repo.run("status").stdout.splitlines()[:4] == [
        "Waiting for you",
        f"  T1 asks: Floats too? To answer: {answer}",
        "  1 story in QA: audit with /todoist-review",
        f"Next: {answer}",
    ]
    greeting = handle({"cwd": str(quick.repo.root), "source": "startup"})
    assert greeting["systemMessage"].splitlines()[1].startswith("- T1 asks: Floats too?")
    assert greeting["systemMessage"] in greeting["hookSpecificOutput"]["additionalContext"]
    assert "systemMessage" not in handle({"cwd": str(quick.repo.root), "source": "compact"})


@pytest.mark.thorough
def test_a_story_that_failed_is_called_blocked_everywhere(quick):
    quick.team.builder = builds({"calc.py": BROKEN})
    said = quick.execute() + quick.repo.run("status").stdout + quick.repo.run("show", "T1").stdout
    assert "T1 is blocked: after 2 fix rounds" in said
    assert "parked" not in said.lower().replace("refs/todori/parked/", "")


@pytest.mark.parametrize("merge", ["--squash", pytest.param("--no-ff", marks=pytest.mark.thorough)])
def test_a_branch_waits_until_it_is_merged(quick, merge):
    repo = quick.repo
    repo.git("switch", "-qc", "it's;new")
    quick.execute()
    repo.run("done", "T1")
    command = """git switch main && git merge 'it'"'"'s;new'"""
    assert repo.json("status")["next"] == command
    repo.git("switch", "-q", "main")
    assert "has 1 story that main lacks" in repo.run("status").stdout
    repo.git("merge", "-q", merge, "it's;new")
    repo.git("commit", "-q", "--allow-empty", "-m", "Take the work")
    assert repo.json("status")["waiting"] == []


def test_the_help_has_every_command_in_a_group_and_the_everyday_ones_first(repo):
    text = repo.run("--help").stdout
    assert text.partition("Every day:\n")[2].split()[0] == "do"
    assert f"{OTHERS}:" not in text, "Give the new command a group in cli/help_text.py."


def test_a_priority_may_be_a_word_as_in_a_plan(repo):
    assert repo.json("add", "Save an item", "--priority", "High")["priority"] == 75
    assert repo.json("edit", "T1", "--priority", "p0")["priority"] == 100
    assert "critical, high" in repo.run("add", "Other", "--priority", "soon", code=2).stderr


def test_todoist_is_mentioned_by_the_first_skill_only(repo):
    skills = (["plans", "--brief"], ["sprint", "--overview"], ["preflight"], ["plans", "--brief"])
    assert ["Todoist" in repo.run(*command).stdout for command in skills] == [True, False, False, False]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("text", "line"),
    [("the export is removed", "the export is…"), ("a tests/test_export.py", "a tests/test_ex…")],
)
def test_a_line_is_cut_after_a_whole_word_where_that_leaves_enough(text, line):
    assert one_line(text, 16) == line
