"""Whole units, from the ticket to the commit."""

from tests.support import calculator
from tests.support.calculator import DOUBLE, DOUBLE_TESTS, TESTS, assert_built, assert_parked
from tests.support.team import WRITERS, approves, builds
from todori_core.board import changes, new_tasks
from todori_core.board.new_tasks import NewTask
from todori_core.workers.ticket import Ticket

NEW_TEST = "tests/test_calc.py::test_double"


def comments(repo):
    return "\n".join(comment["text"] for comment in repo.tasks()["T1"]["comments"])


def test_a_reviewer_must_answer_each_concern_and_cannot_cite_a_red_test(tested):
    red = "\n\ndef test_red():\n    assert calc.add(1, 1) == 3\n"
    tested.repo.commit({"tests/test_calc.py": TESTS + red})
    tests = TESTS + red.replace("3", "4") + DOUBLE_TESTS.removeprefix(TESTS)
    tested.team.builder = builds({"calc.py": DOUBLE, "tests/test_calc.py": tests})
    answers, reasons = f"ok 1 calc.py:5 {NEW_TEST}\nok 2 calc.py:2", []

    def reviewer(job):
        assert job.concerns == ["tests/test_calc.py::test_red is red before and after the change"]
        assert "- tests/test_calc.py::test_red — is red" in job.brief
        if job.attempt == 0:
            reasons.append((yield answers))
            yield f"{answers}\nok 2 tests/test_calc.py:9\nok C1 it was red"
        else:
            reasons.append(job.brief)
            yield f"Here is my assessment:\n{answers} test_add\nok C1 it was red"

    tested.team.reviewer = reviewer
    tested.execute()
    assert_built(tested.repo)
    assert "concern C1 has neither" in reasons[0]
    assert "test_red, which is cited for criterion 2, is red" in reasons[1]
    evidence = tested.repo.json("show", "T1")["evidence"]
    assert [(entry["grade"], entry["test"]) for entry in evidence] == [
        ("proved", NEW_TEST),
        ("tested", "tests/test_calc.py::test_add"),
    ]
    assert "Here is my assessment:" in comments(tested.repo)


def test_a_bug_that_is_not_reproduced_waits_for_the_user(tested):
    repo, team = tested.repo, tested.team
    repo.run("edit", "T1", "--tag", "bug")
    passes_already = TESTS + "\n\ndef test_zero():\n    assert calc.add(0, 0) == 0\n"
    team.builder = builds(
        {"calc.py": calculator.CALC.replace("a + b", "b + a"), "tests/test_calc.py": passes_already}
    )
    tested.execute()
    assert_parked(repo, "could not be reproduced")
    assert [job.attempt for job in team.jobs if job.agent in WRITERS] == [0, 1]
    earlier = len(team.jobs)

    repo.run("approve", "T1")
    tested.execute()
    assert_built(repo)
    [review] = team.jobs[earlier:]
    assert review.concerns == ["the bug could not be reproduced, and the user has accepted the fix unproved"]
    assert {entry["grade"] for entry in repo.json("show", "T1")["evidence"]} == {"tested"}


def test_a_task_with_no_criteria_is_held_to_its_title_and_each_open_subtask(board):
    children = [NewTask(title, parent="story") for title in ("Add a button", "Done before", "Dropped")]
    story, _, done, dropped = new_tasks.create(board, [NewTask("Export the cart", key="story"), *children])
    changes.edit(board, done, status="done")
    changes.edit(board, dropped, status="cancelled")
    assert Ticket.of(board, story).criteria == ["Export the cart", "Add a button"]


def test_a_subtask_that_the_reviewer_leaves_out_is_not_built(quick):
    quick.repo.run("rm", "T1")
    quick.repo.run("add", "Double a number", "--column", "Sprint")
    quick.repo.run("add", "Triple it too", "--parent", "T2")
    quick.team.reviewer = lambda job: approves("calc.py")(job).replace("ok 2 calc.py:1\n", "")
    quick.execute()
    assert_parked(quick.repo, "criterion 2 has neither", task="T2")
    assert "Triple it too" in quick.team.jobs_of("ae-reviewer")[0].brief
    assert quick.repo.tasks()["T3"]["proof"] is None


def test_a_long_table_does_not_push_the_proving_test_out_of_the_brief(tested):
    table = '\n\n@pytest.mark.parametrize("n", range(70))\ndef test_n(n):\n    assert calc.add(n, 0) == n\n'
    tests = "import pytest\n" + TESTS + table + DOUBLE_TESTS.removeprefix(TESTS)
    tested.team.builder = builds({"calc.py": DOUBLE, "tests/test_calc.py": tests})
    tested.execute()
    [review] = tested.team.jobs_of("ae-reviewer")
    assert review.tests[0] == NEW_TEST and "- and 11 more" in review.brief
