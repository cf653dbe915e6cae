"""What each surface says was established, and what it says once that no longer holds."""

from tests.audit.helpers import FINDING, brief, last_comment
from tests.support.calculator import DOUBLE_TESTS, HONEST
from tests.support.team import builds
from todori_core.board import queries
from todori_core.mcp import answers
from todori_core.memory import labels
from todori_core.ui.board import cards
from todori_core.ui.board.details import details

TEST = "tests/test_calc.py::test_double"
CITING = f"ok 1 calc.py:5 {TEST}\nok 2 calc.py:1\nNo issues."
SILENT = "All is well here.\nok 1 calc.py:5\nok 2 calc.py:1\nNo issues."
HALF = "1 of 2 criteria proved, 1 read"


def grades(repo):
    return [(entry["grade"], entry["test"]) for entry in repo.json("show", "T1")["evidence"]]


def test_a_proof_is_shown_everywhere_and_lasts_while_its_test_passes(tested):
    repo, tested.team.reviewer = tested.repo, CITING
    tested.execute()
    for command in (["list"], ["status"], ["show", "T1"]):
        assert f"({HALF}; passed checks and review)" in repo.run(*command).stdout
    assert f"proved: {TEST}" in repo.run("show", "T1").stdout
    with repo.project.open_board() as board:
        assert HALF in answers.brief(queries.get(board, 1))["evidence"]
        assert HALF in details(board, 1, None).plain
        [card] = cards.by_column(board)["QA"]
        assert labels.for_card(card.standing, card.proof, card.grades) == "✓ 1/2 proved"

    tested.team.reviewer = SILENT
    assert f"T1 passed: Double a number ({HALF}; passed checks and audit)" in tested.review()
    assert f"- {TEST} — passes, and fails when the new code does nothing" in brief(tested, "T1")
    assert grades(repo) == [("proved", TEST), ("read", None)]
    assert HALF in last_comment(repo, "T1") and "All is well here." in last_comment(repo, "T1")
    assert f"proved: <code>{TEST}</code>" in repo.read(".review-artifacts/report.html")

    repo.commit({"tests/test_calc.py": DOUBLE_TESTS.replace("test_double", "unused")})
    repo.run("move", "T1", "QA")
    assert grades(repo) == []
    tested.review()
    assert f"- {TEST} — is gone" in brief(tested, "T1")
    assert grades(repo) == [("read", None), ("read", None)]


def test_work_done_by_hand_is_tested_at_best(tested):
    tested.repo.write(HONEST)
    tested.repo.run("move", "T1", "QA")
    tested.team.reviewer = CITING
    assert "0 of 2 criteria proved, 1 tested, 1 read" in tested.review()
    assert grades(tested.repo) == [("tested", TEST), ("read", None)]


def test_a_unit_that_todori_built_is_never_by_hand(in_qa):
    repo, in_qa.team.reviewer = in_qa.repo, FINDING
    in_qa.review()
    for command in (["list"], ["edit", "T1", "-c", "other"], ["done", "T1"]):
        assert "(built by Todori, but no longer verified)" in repo.run(*command).stdout
    assert grades(repo) == []


def test_rewording_a_subtask_ends_the_evidence(in_qa):
    assert len(grades(in_qa.repo)) == 2
    in_qa.repo.run("edit", "T2", "-c", "it is capped")
    assert grades(in_qa.repo) == []


def test_a_sprint_does_not_build_on_a_commit_that_is_gone(in_qa):
    repo = in_qa.repo
    repo.run("add", "Quadruple", "--after", "T1", "--column", "Sprint")
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert "T3 was skipped: it waits on T1, whose commit is not on this branch" in in_qa.execute()
    assert in_qa.team.jobs == [] and grades(repo) == []

    repo.run("move", "T3", "Backlog")
    repo.run("move", "T1", "Sprint")
    in_qa.execute()
    assert (repo.tasks()["T1"]["proof"], repo.tasks()["T3"]["waits_on"]) == ("built", [])
    repo.run("undo", "T1")
    assert "(by hand, not verified)" in repo.run("done", "T1").stdout


def test_a_unit_does_not_land_once_the_commit_under_it_was_reverted(in_qa):
    repo, in_qa.team.builder = in_qa.repo, builds({"four.txt": "4\n"})
    repo.run("add", "Quadruple", "--after", "T1", "--column", "Sprint")
    in_qa.execute(until="ae-reviewer")
    repo.git("revert", "--no-edit", "HEAD")
    assert "T3 is put aside, with its work so far: the commit of T1 has left the branch" in in_qa.execute()
    repo.git("revert", "--no-edit", "HEAD")
    assert "T3 built" in in_qa.execute()
