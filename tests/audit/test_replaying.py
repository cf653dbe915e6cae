"""What the audit settles by replaying proofs, and what it still pays a reviewer for."""

import pytest

from tests.audit.helpers import FINDING, brief, columns, last_comment
from tests.support.calculator import DOUBLE, DOUBLE_TESTS
from tests.support.team import builds
from todori_core.memory import builds as memory

TEST = "tests/test_calc.py::test_double"
thorough = pytest.mark.thorough


@pytest.fixture
def proved(tested):
    """T1 is in QA, and a test has proved each of its criteria."""
    tested.execute()
    tested.team.jobs.clear()
    return tested


def grades(repo):
    return [entry["grade"] for entry in repo.json("show", "T1")["evidence"]]


def test_a_proved_ticket_whose_files_are_unchanged_needs_no_reviewer(proved):
    repo = proved.repo
    repo.git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
    repo.commit({"notes.txt": "two\n"})
    said = proved.review()
    assert proved.team.jobs == []
    assert (repo.tasks()["T1"]["proof"], grades(repo)) == ("audited", ["proved", "proved"])
    assert "Code replayed 1 proof, and a reviewer judged 0 of 1 story." in said
    report = repo.read(".review-artifacts/report.html")
    for text in (said, last_comment(repo, "T1"), report):
        assert "Replayed 1 proof. Nothing was left to judge." in text
    assert f"<code>{TEST}</code> passes, and fails when the new code does nothing" in report


def test_a_proof_that_another_file_has_made_hollow_is_judged(proved):
    proved.repo.commit({"conftest.py": "import calc\n\ncalc.double = lambda a: 4\n"})
    assert "the proof of criteria 1, 2 did not hold when replayed" in proved.review()
    assert f"- {TEST} — passes, but also without the change" in brief(proved, "T1")
    assert grades(proved.repo) == ["tested", "tested"]


@thorough
def test_a_later_story_in_the_same_files_has_the_earlier_one_judged(proved):
    triple = {
        "calc.py": DOUBLE + "\n\ndef triple(a):\n    return 3 * a\n",
        "tests/test_calc.py": DOUBLE_TESTS + "\n\ndef test_triple():\n    assert calc.triple(2) == 6\n",
    }
    proved.repo.run("add", "Triple a number", "--column", "Sprint")
    proved.team.builder = builds(triple)
    proved.execute()
    proved.team.jobs.clear()
    assert "Code replayed 2 proofs, and a reviewer judged 1 of 2 stories." in proved.review()
    assert [job.task for job in proved.team.jobs] == ["T1"]
    assert "calc.py, tests/test_calc.py changed since the sprint's verdict" in brief(proved, "T1")
    assert (columns(proved.repo), grades(proved.repo)) == ({"T1": "Done", "T2": "Done"}, ["proved"] * 2)


@thorough
def test_a_proof_that_is_red_fails_its_ticket_with_no_reviewer(proved):
    proved.repo.commit({"conftest.py": "import calc\n\ncalc.double = lambda a: 5\n"})
    assert "T1 FAILED" in proved.review()
    assert "Code failed it, so no reviewer was paid." in proved.repo.read(".review-artifacts/report.html")
    proved.repo.git("revert", "--no-edit", "HEAD")
    assert "1 moved to Done" in proved.review()
    assert proved.team.jobs == []


@thorough
def test_no_replay_passes_a_ticket_in_which_a_reviewer_found_a_bug(proved):
    proved.repo.commit({"calc.py": DOUBLE + "# later\n"})
    proved.team.reviewer = FINDING
    assert "T1 FAILED" in proved.review()
    proved.repo.commit({"calc.py": DOUBLE, "notes.txt": "two\n"})
    assert "T1 FAILED" in proved.review()
    assert len(proved.team.jobs) == 2


def amend(repo):
    repo.write({"extra.py": "X = 1\n"})
    repo.git("add", "extra.py")
    repo.git("commit", "--amend", "--no-edit")


def forget_wording(repo):
    """The last release did not record it."""
    with repo.project.open_board() as board:
        build = memory.load(board, 1)
        build.passed_wording = ""
        memory.save(board, build)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda repo: None, "no test proved criteria 1, 2"),
        (lambda repo: repo.run("edit", "T1", "--description", "Fractions too"), "its wording changed"),
        (lambda repo: repo.run("edit", "T1", "--comment", "Is -1 right?"), "it got a comment"),
        pytest.param(amend, "extra.py changed", marks=thorough),
        pytest.param(lambda repo: repo.commit({"x.py": ""}, "Mend T1"), "x.py changed", marks=thorough),
        pytest.param(forget_wording, "no verdict of a sprint stands", marks=thorough),
    ],
)
def test_the_reviewer_and_the_user_are_told_what_is_left_to_judge(in_qa, change, reason):
    change(in_qa.repo)
    assert reason in in_qa.review()
    assert reason in brief(in_qa, "T1")
