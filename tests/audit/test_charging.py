import pytest

from tests.audit.helpers import brief, by_hand, columns, last_comment
from tests.checks.helpers import package, settings
from tests.support.calculator import BROKEN, CALC, DOUBLE, DOUBLE_TESTS, TESTS
from tests.support.team import builds

RED = "def test_old():\n    assert 1 == 2\n"


def test_a_failure_goes_to_the_ticket_that_it_names_and_the_rest_to_the_repository(tested):
    repo = tested.repo
    repo.commit({"ruff.toml": "fix = true\n", "mine.py": "import os\n", "nobodys.py": "import re\n"})
    guilty, innocent = by_hand(repo, "Mine", files=["mine.py"]), by_hand(repo, "Sum", files=["calc.py"])
    said = tested.review()
    assert f"{guilty} FAILED: Mine\n  mine.py:1: ruff fails: F401" in said
    assert said.count("charged to no story: ruff") == 1
    assert repo.tasks()[innocent]["proof"] == "audited-unchecked"
    assert "nobodys.py:1" in brief(tested, innocent) and "mine.py" not in brief(tested, innocent)
    assert repo.git("status", "--porcelain") == ""


def test_an_unknown_formatter_names_a_file_without_a_line(quick):
    quick.repo.commit(settings(format="echo 'calc.py (2ms)'; exit 1"))
    guilty, innocent = by_hand(quick.repo, "Sum", files=["calc.py"]), by_hand(quick.repo, "X", files=["x.py"])
    quick.repo.commit({"x.py": ""})
    assert f"{guilty} FAILED: Sum\n  format fails: calc.py (2ms)" in quick.review()
    assert columns(quick.repo)[innocent] == "Done"


def test_a_source_file_answers_for_tests_in_other_files(tested):
    repo = tested.repo
    repo.commit(
        {
            "front.py": "import raises\n\n\ndef go():\n    return raises.go()\n",
            "raises.py": "def go():\n    raise KeyError('hunter2')\n",
            "wrong.py": "ONE = 2\n",
            "tests/test_a.py": "import front, calc\n\n\ndef test_a():\n    front.go()\n",
            "tests/test_b.py": "from wrong import ONE\n\n\ndef test_b():\n    assert ONE == 1\n",
        }
    )
    for name in ("raises.py", "wrong.py", "calc.py"):
        by_hand(repo, name, files=[name])
    assert "charged to no story" not in tested.review()
    assert last_comment(repo, "T2") == "Failed the audit.\ntests/test_a.py:5: pytest fails: test_a"
    assert last_comment(repo, "T3") == "Failed the audit.\ntests/test_b.py:5: pytest fails: test_b"
    assert columns(repo)["T4"] == "Done"


def test_a_failure_older_than_the_ticket_is_not_its_own_but_a_newer_one_is(tested):
    tested.repo.commit({"tests/test_calc.py": f"{TESTS}\n\n{RED}"})
    tested.team.builder = builds({"calc.py": DOUBLE, "tests/test_calc.py": f"{DOUBLE_TESTS}\n\n{RED}"})
    tested.execute()
    assert "1 moved to Done" in tested.review()
    tested.repo.run("move", "T1", "QA")
    tested.repo.commit({"calc.py": BROKEN})
    tested.review()
    assert (
        last_comment(tested.repo, "T1") == "Failed the audit.\ntests/test_calc.py:5: pytest fails: test_add"
    )


def test_a_ticket_with_no_known_files_waits_for_red_tests_to_find_an_owner(tested):
    tested.repo.commit({"tests/test_old.py": RED})
    tested.team.investigator = "No match."
    unknown = by_hand(tested.repo, "Something")
    assert "this story's files are unknown" in tested.review()
    by_hand(tested.repo, "The owner", files=["tests/test_old.py"])
    assert f"{unknown} passed" in tested.review()
    assert len(tested.team.jobs_of("ae-reviewer", unknown)) == 1


def test_the_working_diff_answers_for_all_that_it_breaks(quick):
    quick.repo.write({"calc.py": CALC.replace("+", "-")})
    assert f"{by_hand(quick.repo, 'By hand')} FAILED" in quick.review()


def test_a_failure_that_names_no_file_holds_work_that_no_gate_saw(quick):
    quick.repo.commit({"calc.py": BROKEN})
    by_hand(quick.repo, "By hand", files=["calc.py"])
    assert "T2 NOT VERIFIED: By hand\n  sum fails and names no file" in quick.review()


def test_work_is_not_verified_while_its_tests_cannot_run(quick):
    repo = quick.repo
    repo.commit({"web/package.json": package({"test": "no-such-runner"}), "web/a.js": ""})
    web, other = by_hand(repo, "Web", files=["web/a.js"]), by_hand(repo, "Sum", files=["calc.py"])
    assert "web:test could not check this work. no-such-runner is not installed" in quick.review()
    assert (columns(repo)[web], columns(repo)[other]) == ("QA", "Done")


def test_work_is_not_verified_by_a_run_that_ended_before_the_first_test(tested):
    tested.repo.commit({"tests/conftest.py": "import absent\n"})
    task = by_hand(tested.repo, "Sum", files=["calc.py"])
    assert f"{task} NOT VERIFIED: Sum\n  pytest could not check this work" in tested.review()


@pytest.mark.parametrize(
    "output",
    [
        "calc.py:1:1\nWarn: unused\n\n{}:3:1\nError: wrong\n",
        "building\n[plugin] calc.py:1:1 unused\nerror during build:\n[plugin] {}:3:1 wrong\n",
    ],
)
def test_a_build_is_charged_for_its_error_and_not_for_a_warning(quick, output):
    repo, page = quick.repo, "src/(shop)/[id]/+page.txt"
    repo.commit({page: "", "log": output.format(page), **settings(pytest=False, build="cat log; false")})
    guilty, innocent = by_hand(repo, "Page", files=[page]), by_hand(repo, "Sum", files=["calc.py"])
    assert "charged to no story" not in quick.review()
    assert last_comment(repo, guilty) == f"Failed the audit.\n{page}:3: build fails"
    assert columns(repo)[innocent] == "Done"


def test_todori_checks_makes_the_next_audit_try_a_failure_again(quick, tmp_path):
    quick.repo.commit(settings(pytest=False, tests=f"[ -e {tmp_path}/database ]"))
    task = by_hand(quick.repo, "By hand")
    quick.repo.commit({"calc.py": DOUBLE}, f"Double ({task})")
    quick.repo.write({"notes.txt": "so that the two commands check different trees"})
    assert f"{task} NOT VERIFIED" in quick.review()
    (tmp_path / "database").touch()
    quick.repo.run("checks")
    assert f"{task} passed" in quick.review()


def test_a_resumed_audit_runs_the_checks_of_todays_settings(quick):
    task = by_hand(quick.repo, "By hand", files=["calc.py"])
    quick.review(until="ae-reviewer")
    quick.repo.write(settings(pytest=False, tests="echo calc.py:1: wrong; false"))
    assert f"{task} FAILED" in quick.review()
