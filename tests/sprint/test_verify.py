"""A commit carries its story and its proofs, and `todori verify` replays them in a plain clone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.calculator import DOUBLE, DOUBLE_TESTS, FILES, HONEST
from tests.support.repository import Repository
from todori_core.checks import trailers

TEST = "tests/test_calc.py::test_double"


def proved_by(*tests):
    return "\n".join(["Double (T1)", "", *(f"Todori-Proof: 1 {test}" for test in tests), "Todori-Task: x"])


def test_a_units_commit_reads_well_and_its_proof_holds_in_a_clone(tested, tmp_path):
    forged = f"Pupils double things. {'x' * 70}\nTodori-Proof: 2 tests/test_calc.py::test_add"
    tested.repo.run("edit", "T1", "--description", forged)
    tested.team.reviewer = f"ok 1 calc.py:5 {TEST}\nok 2 calc.py:2\nNo issues."
    assert "1 of 2 criteria proved, 1 read" in tested.execute()
    message = tested.repo.git("log", "-1", "--format=%B")
    assert "\n\nStory: Pupils double things." in message
    assert f"1. double(2) is 4\n   proved: {TEST}\n2. add still works\n   read: calc.py:2\n" in message

    tested.repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone")
    [commit] = clone.json("verify")
    assert [(proof["criterion"], proof["test"], proof["holds"]) for proof in commit["proofs"]] == [
        (1, TEST, True)
    ]
    assert not (clone.root / ".git/todori/board.db").exists()
    assert clone.git("status", "--porcelain", "--ignored") == ""


def test_a_proof_that_does_not_hold_fails_and_no_id_becomes_an_option_or_a_command(tmp_path, in_process):
    repo = Repository.create(tmp_path / "calc", FILES)
    red = "\n\ndef test_red():\n    assert calc.double(2) == 5\n"
    marker = tmp_path / "marker"
    hostile = [f"$(touch {marker})", f"x.py::'; touch {marker}; '", f"--junitxml={marker}"]
    claimed = [TEST, "tests/test_calc.py::test_add", "tests/test_calc.py::test_red", *hostile]
    repo.commit({"calc.py": DOUBLE, "tests/test_calc.py": DOUBLE_TESTS + red}, proved_by(*claimed))
    [commit] = repo.json("verify", "HEAD~1..HEAD", code=1)
    assert [proof["holds"] for proof in commit["proofs"]] == [True, False, False, False, False, False]
    assert "also without the change" in commit["proofs"][1]["shown"]
    assert "assert 4 == 5" in commit["proofs"][2]["shown"]
    assert not marker.exists()


@pytest.mark.parametrize("revisions", ["nowhere..HEAD", "--all"])
def test_a_range_that_names_nothing_is_refused(repo, revisions):
    assert "names no commit here" in repo.run("verify", "--", revisions, code=1).output


def test_a_shallow_clone_is_told_to_fetch(tmp_path, in_process):
    repo = Repository.create(tmp_path / "calc", FILES)
    assert "carry no proof" in repo.run("verify").output
    repo.commit(HONEST, proved_by(TEST))
    repo.git("clone", "-q", "--depth=1", f"file://{repo.root}", str(tmp_path / "clone"))
    assert "git fetch --unshallow" in Repository(tmp_path / "clone").run("verify", code=1).output


@given(st.lists(st.text("ab :[]/.é#", min_size=1, max_size=300).map(str.strip).filter(bool), max_size=3))
def test_any_id_survives_a_commit_message(tests):
    proofs = [trailers.Proof(number, test) for number, test in enumerate(tests, 1)]
    lines = "\n".join(map(trailers.proof_line, proofs)).split("\n")
    stripped = "\n".join(line.rstrip() for line in lines)
    assert trailers.proofs_in(f"Subject\n\n{stripped}\nTodori-Task: x\n") == proofs
