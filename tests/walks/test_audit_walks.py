"""Walks in the audit, in a real browser."""

import re

import pytest

from tests.audit.helpers import brief, by_hand, columns
from tests.audit.web_apps import configure
from tests.support.team import builds
from tests.walks.apps import (
    ADDING,
    DEAD_BUTTON,
    LIVE_BUTTON,
    SAVING_SERVER,
    grades,
    saving,
    with_page,
    with_server,
)


def work_by_hand(repo, page, title="Add a book", **details):
    task = by_hand(repo, title, **details)
    repo.commit({"index.html": page}, f"{title} ({task})")
    return task


@pytest.mark.thorough
def test_a_dead_button_fails_its_ticket_with_no_reviewer_and_a_live_one_is_seen(quick):
    repo = with_page(quick, walks=[])
    task = work_by_hand(
        repo, DEAD_BUTTON, walks=[ADDING, {**ADDING, "steps": [*ADDING["steps"], {"at": "/"}]}]
    )
    assert 'The walk for criterion 1 fails at step 4, see "Read"' in quick.review()
    assert not quick.team.jobs_of("ae-reviewer", task)
    repo.commit({"index.html": LIVE_BUTTON}, f"Mend the button ({task})")
    assert f"{task} passed" in quick.review() and grades(repo, task) == ["seen"]
    told = brief(quick, task)
    assert "at desktop width, after the walk" in told and "at phone width, after the walk" in told
    images = [(repo.root / path).read_bytes() for path in re.findall(r"- (\S+\.png)", told)]
    assert len(set(images)) == len(images) == 2
    assert repo.read(".review-artifacts/report.html").count("data:image/png") == len(images)


@pytest.mark.thorough
def test_pictures_that_the_sprints_reviewer_passed_are_not_sent_again(quick):
    repo = with_page(quick, walks=[ADDING, {"criterion": 2, "steps": [{"see": "Name"}]}])
    quick.team.builder = builds({"index.html": LIVE_BUTTON})
    quick.execute()
    assert "Walked criteria 1, 2. Nothing was left to judge." in quick.review()
    assert grades(repo) == ["seen", "seen"]


@pytest.mark.thorough
def test_the_story_that_breaks_a_finished_storys_walk_must_answer_for_it(quick):
    repo = with_page(quick, LIVE_BUTTON, walks=[])
    finished = by_hand(repo, "Add a book", "Done", walks=[ADDING], files=["index.html"])
    harmless = work_by_hand(repo, LIVE_BUTTON + "<p>Footer</p>", "Add a footer")
    breaking = work_by_hand(repo, DEAD_BUTTON + "<p>Footer</p>", "Tidy the scripts")
    assert f"See: todori walk {finished}" in quick.review()
    assert f"C1: this work breaks the finished story {finished}" in brief(quick, breaking)
    assert "C1:" not in brief(quick, harmless)


def test_set_up_trouble_leaves_a_walked_ticket_not_verified(quick):
    repo = with_page(quick, walks=[])
    configure(repo, browser="/nowhere/chrome")
    task = work_by_hand(repo, DEAD_BUTTON, walks=[ADDING])
    assert "UI not verified: there is no browser" in quick.review()
    assert columns(repo)[task] == "QA" and not quick.team.jobs_of("ae-reviewer", task)


@pytest.mark.thorough
def test_a_finished_storys_page_is_touched_through_its_script(quick):
    repo = with_page(quick, walks=[])
    script = LIVE_BUTTON.partition("<script>")[2].partition("</script>")[0]
    repo.commit({"books.html": f"{DEAD_BUTTON}<script src=shared.js></script>", "shared.js": script})
    walk = {"criterion": 1, "steps": [{"visit": "/books.html"}, *ADDING["steps"][1:]]}
    finished = by_hand(repo, "Add a book", "Done", walks=[walk], files=["books.html"])
    task = by_hand(repo, "Tidy the scripts")
    repo.commit({"shared.js": "// nothing\n"}, f"Tidy the scripts ({task})")
    quick.review()
    assert f"C1: this work breaks the finished story {finished}" in brief(quick, task)


@pytest.mark.thorough
def test_a_ticket_is_not_failed_for_a_later_commit_that_breaks_every_page(quick):
    repo = with_server(quick, [])
    task = by_hand(repo, "Save a note", walks=[{"criterion": 1, "steps": [{"see": "Password"}]}])
    repo.commit({"server.py": SAVING_SERVER}, f"Save a note ({task})")
    repo.commit({"server.py": SAVING_SERVER.replace("answer(200, LOGIN)", "answer(500)")})
    assert "UI not verified: its front page answers with status 500" in quick.review()


@pytest.mark.thorough
def test_a_missing_table_is_set_up_where_nothing_migrates(quick):
    repo = with_server(quick, [])
    task = by_hand(repo, "Save a note", walks=[saving(1, "Milk")])
    repo.commit({"server.py": SAVING_SERVER}, f"Save a note ({task})")
    said = quick.review()
    assert f"{task} NOT VERIFIED" in said and "no such table: note. Set migrate" in said
