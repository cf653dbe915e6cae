"""Walks as data: in a plan, on the board, in tasks.yaml, in Todoist's footer and in a commit."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.audit.web_apps import configure
from tests.walks.apps import ADDING, EMPTY_PAGE, give_walks
from todori_core.board.walks import read_walks
from todori_core.checks import trailers
from todori_core.todoist.footers import usable_details

PLAN = """\
title: Books
stories:
  - key: add
    title: Add a book
    role: reader
    goal: to add a book
    benefit: I remember it
    criteria:
      - Adding Read shows it
      - The list has a title
    walks:
      - criterion: 1
        steps:
          - visit: /
          - {fill: Name, with: Read}
          - click: Add
          - see: Read
"""


def store(repo, plan=PLAN, code=0):
    repo.write({"plan.yaml": plan})
    return repo.run("ticket", "plan.yaml", "--column", "Sprint", code=code).output


def walks_of(repo):
    return repo.tasks()["T1"]["details"]["walks"]


def test_a_plans_walks_reach_the_board_and_tasks_yaml(repo):
    store(
        repo,
        PLAN
        + "          - Not see: Order #5: paid\n          - reload\n          - {Fill: Age, with: 1.10}\n",
    )
    steps = [*ADDING["steps"], {"not_see": "Order #5: paid"}, {"reload": ""}, {"fill": "Age", "with": "1.10"}]
    assert walks_of(repo) == [{"criterion": 1, "steps": steps}]
    repo.run("export")
    exported = repo.read(".todori/tasks.yaml")
    repo.write({".todori/tasks.yaml": exported.replace("click: Add", "click: Keep")})
    repo.run("import", ".todori/tasks.yaml")
    assert walks_of(repo)[0]["steps"] == [*steps[:2], {"click": "Keep"}, *steps[3:]]
    repo.write({".todori/tasks.yaml": exported.replace("click: Add", "script: alert(1)")})
    assert "step 3 must have exactly one of" in repo.run("import", ".todori/tasks.yaml", code=1).output


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("visit: /", "visit: https://example.com/", "with no host"),
        ("visit: /", "visit: //example.com/", "with no host"),
        ("visit: /", "visit: javascript:alert(1)", "with no host"),
        ("click: Add", "evaluate: alert(1)", "must have exactly one of"),
        ("see: Read", "click: Read", "it checks nothing"),
        (", with: Read", "", "must say what to type"),
        ("criterion: 1", "criterion: 3", "the story's last is 2"),
    ],
)
def test_a_plan_with_a_faulty_walk_is_refused(repo, old, new, said):
    output = store(repo, PLAN.replace(old, new), code=1)
    assert said in output and "line 11" in output


def test_a_walk_follows_its_criterion(repo):
    store(repo)
    repo.run("edit", "T1", "-c", "First", "-c", "Adding Read shows it", "-c", "The list has a title")
    criteria = repo.tasks()["T1"]["criteria"]
    for _ in range(2):
        assert criteria[walks_of(repo)[0]["criterion"] - 1] == "Adding Read shows it"
        assert "the plan has" not in store(repo)


def test_a_footer_keeps_only_sound_walks():
    assert usable_details({"walks": [ADDING]}) == {"walks": [ADDING]}
    assert usable_details({"walks": [{"criterion": 1, "steps": [{"at": "http://example.com"}]}]}) == {}


def test_a_walk_that_cannot_be_read_is_a_concern(quick):
    give_walks(quick.repo, [{"criterion": 1, "steps": ["dance"]}])
    quick.execute()
    assert any("no walk is taken" in text for text in quick.team.jobs_of("ae-reviewer")[0].concerns)


NAMES = st.sampled_from(["criterion", "steps", "width", "see", "fill", "with", "visit", "in", "reload"])
ANYTHING = st.recursive(
    st.none() | st.integers(0, 3) | st.text(max_size=4) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
)


@given(ANYTHING)
def test_any_step_is_refused_or_has_one_spelling(step):
    try:
        walks = read_walks([{"criterion": 1, "steps": [step, {"see": "x"}]}])
    except ValueError as error:
        assert "step 1" in str(error)
    else:
        assert read_walks(json.loads(json.dumps(walks, sort_keys=True))) == walks


@given(st.text(max_size=300))
def test_a_commit_message_holds_any_walk(text):
    walk = {"criterion": 1, "steps": [{"fill": "Name", "with": text}, {"see": "it all " * 30}]}
    [carried] = trailers.walks_in(f"Subject\n\n{trailers.walk_line(walk)}\nTodori-Task: x\n")
    assert json.loads(carried) == walk


def test_only_a_project_with_pages_is_told_of_walks(quick):
    assert "walks:" not in quick.repo.run("plans", "--advice").output
    quick.repo.commit({"index.html": EMPTY_PAGE})
    assert "walks:" in quick.repo.run("plans", "--advice").output


def test_the_plan_asks_about_clicks_only_where_the_app_gets_the_env(repo):
    configure(repo, dev_command="serve")
    assert "todori approve" not in store(repo)
    repo.write({".env": "MAIL_KEY=real\n"})
    assert "todori approve plan.yaml" in store(repo)
    repo.run("config", "set", "allow_clicks", "false")
    assert "todori approve" not in store(repo)


def test_the_sprint_asks_once_and_only_the_user_can_say_yes(quick, monkeypatch):
    repo = quick.repo
    configure(repo, dev_command="serve")
    repo.write({".env": "MAIL_KEY=real\n"})
    give_walks(repo, [ADDING])
    assert ["todori approve walks" in repo.run("preflight").output for _ in range(2)] == [True, False]
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "Only the user can approve" in repo.run("approve", "walks", code=1).output
    asked = quick.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori approve walks"})
    answer = asked["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask" and "take a payment" in answer["permissionDecisionReason"]
    repo.run(*answer["updatedInput"]["command"].split()[1:])
    assert repo.project.settings.allow_clicks is True
