"""Walks in the gate, in a real browser."""

import re
import struct
from pathlib import Path

import pytest

from tests.audit.web_apps import SEED, TEAS, configure, install_django, make_database
from tests.support.model import bash
from tests.support.repository import Repository
from tests.support.team import approves, builds
from tests.walks import apps
from tests.walks.apps import ADDING, DEAD_BUTTON, LIVE_BUTTON, grades, saving, with_page, with_server


def test_a_dead_button_costs_a_fix_round(quick):
    repo, pictures = with_page(quick), []

    def build(job):
        for path in re.findall(r"Screenshot at \w+ width: (.*)", job.brief):
            pictures.append(Path(path).read_bytes())
        return {"index.html": LIVE_BUTTON if job.attempt else DEAD_BUTTON}

    quick.team.builder = builds(build)
    said = quick.execute()
    assert "1 seen, 1 read" in said and "1 fix round" in said, said
    told = quick.team.jobs_of("ae-architect")[-1].brief
    assert 'fails at step 4, see "Read": the page does not show it' in told and 'button "Add"' in told
    [(width, height)] = [struct.unpack(">II", picture[16:24]) for picture in pictures]
    assert width <= 640 and height < 400  # the empty rest of the screen is cropped
    [review] = quick.team.jobs_of("ae-reviewer")
    assert "criterion 1 at desktop width" in review.brief and "criterion 1 at phone width" in review.brief
    assert review.brief.count(".png") == 2
    assert grades(repo) == ["seen", "read"]
    assert repo.git("show", "--name-only", "--format=").split() == ["index.html"]
    assert "\nTodori-Walk: " in repo.git("log", "-1", "--format=%B")


@pytest.mark.thorough
def test_a_form_behind_a_login_is_walked_on_fresh_data_and_reproduces_its_bug(quick):
    repo = with_server(quick, [saving(1, "Milk"), saving(2, "Tea")])
    users_data = make_database(repo.root / "db.sqlite3")
    repo.run("edit", "T1", "--tag", "bug")
    quick.team.builder = builds({"server.py": apps.SAVING_SERVER})
    said = quick.execute()
    assert "2 seen" in said and "1 fix round" not in said and "reproduced" not in said
    assert "T1 passed" in quick.review()
    assert grades(repo) == ["seen", "seen"]
    assert (repo.root / "db.sqlite3").read_bytes() == users_data


@pytest.mark.thorough
def test_a_walk_that_passes_on_the_base_reproduces_nothing(quick):
    repo = with_page(quick, LIVE_BUTTON)
    repo.run("edit", "T1", "--tag", "bug")
    quick.team.builder = builds({"index.html": LIVE_BUTTON + "<p>Mended</p>"})
    assert "the bug could not be reproduced" in quick.execute()


@pytest.mark.thorough
def test_the_architect_tries_and_mends_a_walk_and_the_reviewer_must_accept_that(quick):
    repo, outputs = with_page(quick), []
    quick.team.investigator = "No match."

    def architect(job):
        files = {"index.html": LIVE_BUTTON.replace(">Add<", ">Keep<")}
        yield from job.write(files)
        for command in (
            "todori walk",
            "todori walk --criterion 1 --steps '[{fill: Name, with: Read}, {click: Keep}, {see: Read}]'",
            "todori walk --criterion 2 --steps '[{see: Nothing}]'",
            "todori walk --criterion 2 --steps '[{see: Reading list}]'",
        ):
            outputs.append((yield bash(command)).text)
        yield job.receipt(files)

    quick.team.builder = architect
    assert "2 seen" in quick.execute()
    assert 'step 3, click "Add"' in outputs[0] and 'button "Keep"' in outputs[0]
    assert ["It is now the walk" in output for output in outputs] == [False, True, False, True]
    [concern] = [text for text in quick.team.jobs_of("ae-reviewer")[0].concerns if "walk" in text]
    assert concern.startswith("the walk for criterion 1 was changed") and 'click "Add"' in concern
    assert {"click": "Keep"} in repo.tasks()["T1"]["details"]["walks"][0]["steps"]


@pytest.mark.thorough
def test_a_dropped_walk_is_a_concern(quick):
    repo = with_page(quick)
    quick.team.investigator = "No match."

    def architect(job):
        yield from job.write({"index.html": DEAD_BUTTON})
        yield bash("todori walk --criterion 1 --drop")
        yield job.receipt(["index.html"])

    quick.team.builder = architect
    assert "the walk for criterion 1 was dropped" in quick.execute()
    assert grades(repo) == ["read", "read"]


def test_set_up_trouble_costs_no_fix_round(quick):
    repo = with_page(quick)
    configure(repo, browser="/nowhere/chrome")
    quick.team.builder = builds({"index.html": DEAD_BUTTON})
    said = quick.execute()
    assert "T1 built" in said and "NOT CHECKED in full" in said and "1 fix round" not in said
    assert "a walk was not taken: there is no browser" in repo.tasks()["T1"]["comments"][-1]["text"]
    assert grades(repo) == ["read", "read"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "fault", [("import os, sqlite3", "import os; os.environ['KEY']"), ("answer(200, LOGIN)", "answer(500)")]
)
def test_an_app_that_was_broken_before_the_story_costs_no_fix_round(quick, fault):
    repo = with_server(quick, [saving(1, "Milk")], apps.NOTES_SERVER.replace(*fault))
    quick.team.builder = builds({"server.py": apps.SAVING_SERVER.replace(*fault)})
    assert "T1 built" in quick.execute()
    assert repo.json("show", "T1")["build"]["rounds"] == 0 and grades(repo) == ["read", "read"]


@pytest.mark.thorough
def test_a_story_that_stops_the_app_is_sent_back(quick):
    repo = with_server(quick, [saving(1, "Milk")])
    make_database(repo.root / "db.sqlite3")
    quick.team.builder = builds(
        lambda job: {"server.py": apps.SAVING_SERVER if job.attempt else "import nil"}
    )
    assert "1 seen, 1 read" in quick.execute()
    assert "No module named 'nil'" in quick.team.jobs_of("ae-architect")[-1].brief


@pytest.mark.thorough
def test_without_a_yes_nothing_is_clicked_in_an_app_that_gets_the_env(quick):
    looking = {"criterion": 2, "steps": [{"visit": "/"}, {"see": "Password"}]}
    repo = with_server(quick, [saving(1, "Milk"), looking], apps.SAVING_SERVER)
    make_database(repo.root / "db.sqlite3")
    repo.write({".env": "MAIL_KEY=real\n"})
    assert [result["status"] for result in repo.json("walk", "T1", code=1)] == ["not-taken", "passed"]
    repo.run("config", "set", "allow_clicks", "true")
    assert [result["status"] for result in repo.json("walk", "T1")] == ["passed", "passed"]


@pytest.mark.thorough
def test_verify_replays_a_commits_walks_with_no_board(quick, tmp_path):
    repo = with_page(quick, walks=[ADDING])
    quick.team.builder = builds({"index.html": LIVE_BUTTON})
    quick.execute()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone")
    assert "holds  criterion 1: its walk passes" in clone.run("verify").output
    assert not (clone.root / ".git/todori/board.db").exists()
    repo.commit({"index.html": DEAD_BUTTON}, repo.git("log", "-1", "--format=%B"))
    assert "its walk fails at step 4" in repo.run("verify", "HEAD", code=1).output


@pytest.mark.thorough
def test_a_django_story_is_walked_with_its_own_migration(quick):
    repo = quick.repo
    install_django(repo)
    users_data = make_database(repo.root / "db.sqlite3")
    configure(repo, seed=f"test ! -f shop/migrations/0001_tea.py || {SEED}")
    apps.give_walks(repo, [{"criterion": 1, "steps": [{"click": "Menu"}, {"see": "All our teas"}]}])
    quick.team.investigator, quick.team.builder = "No match.", builds(TEAS)
    quick.team.reviewer = approves("shop/urls.py")
    assert "1 seen, 1 read" in quick.execute()
    assert "teas: Sencha" in quick.team.jobs_of("ae-reviewer")[0].brief
    assert (repo.root / "db.sqlite3").read_bytes() == users_data


@pytest.mark.thorough
def test_a_mended_walk_answers_a_finding_although_no_file_changes(quick):
    repo = with_page(quick)
    quick.team.investigator = "No match."

    def builder(job):
        yield from job.write({"index.html": LIVE_BUTTON})
        if quick.team.jobs_of("ae-reviewer"):
            yield bash("todori walk --criterion 1 --drop")
        yield job.receipt(["index.html"])

    def reviewer(job):
        return approves("index.html")(job) if job.attempt else "index.html:1: 🔴 bug: its walk shows nothing."

    quick.team.builder, quick.team.reviewer = builder, reviewer
    said = quick.execute()
    assert "T1 built" in said and "overruled" not in said
    assert "No file has changed" not in quick.team.jobs_of("ae-reviewer")[-1].brief
    assert repo.tasks()["T1"]["proof"] == "built"
