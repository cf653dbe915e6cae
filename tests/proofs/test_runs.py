"""Which tests run again for a proof, and what an unusual test is called."""

from collections import Counter

from tests.proofs.corpus.cases import DOUBLE, FIX, Case, Project, add, swap
from tests.proofs.corpus.python import (
    CODE,
    ID,
    NEW,
    PYTEST,
    SETTINGS,
    SOURCE,
    TEST_ADD,
    TEST_NEW,
    TESTS,
    feature,
)
from todori_core.checks.change import Change
from todori_core.checks.proofs import Prover
from todori_core.checks.touched_tests import TouchedTest
from todori_core.workspace.git import Git

LOGGING = """\
import pytest
@pytest.fixture(autouse=True)
def log(request):
    with open({path!r}, "a") as file:
        print(request.node.name, file=file)
"""


def test_only_the_touched_tests_run_again(gate_of, tmp_path):
    log = tmp_path / "ran"
    files = {
        SOURCE: CODE,
        TESTS: f"import calc\n{TEST_ADD}def test_edited():\n    assert calc.half(2)\n",
        "tests/test_other.py": "def test_other():\n    pass\n",
        "tests/conftest.py": LOGGING.format(path=str(log)),
        "pytest.ini": SETTINGS,
    }
    edits = {SOURCE: add(NEW), TESTS: swap("half(2)\n", f"half(2) == 1\n{TEST_NEW}")}
    outcome = gate_of(Project("logging", files)).judge(Case("", DOUBLE, edits), "Double")
    assert outcome == ([], "proved", {f"{ID}edited": "passes-without", f"{ID}double": "fails-when-emptied"})
    assert Counter(log.read_text().split()) == {
        "test_add": 2,  # the suite, on the base and on the candidate
        "test_other": 2,
        "test_edited": 4,  # and its old version on the candidate, and its new one on the base
        "test_double": 4,  # on the candidate, on the base, emptied, and alone
    }


def test_a_test_that_hangs_without_the_change_is_ended(gate_of):
    gate = gate_of(PYTEST)
    waits = "def test_waits():\n    import time\n    while half(3) != 1.5:\n        time.sleep(1)\n"
    candidate = gate.commit({SOURCE: swap("a // 2", "a / 2"), TESTS: add(waits)})
    prover = Prover(gate.repo.project, Change(Git(gate.repo.root), gate.base, candidate), gate.checks, 3)
    assert prover.show([TouchedTest(f"{ID}waits", "pytest", "passed", None, None)]) == {
        f"{ID}waits": "untried"
    }


def test_a_test_that_needs_an_old_one_to_run_first_is_not_proved(gate_of):
    edits = {
        SOURCE: add("CALLS = []\ndef add(a, b):\n    CALLS.append(a)\n    return a + b\n"),
        TESTS: add("def test_after():\n    assert len(vars(calc).get('CA' + 'LLS', [])) == 1\n"),
    }
    assert gate_of(PYTEST).judge(Case("", DOUBLE, edits), "Count") == (
        [],
        "tested",
        {f"{ID}after": "untried"},
    )


def test_nor_is_one_that_needs_a_new_one(gate_of):
    first = "def test_first():\n    calc.seen = half(3)\n    assert calc.seen == 1.5\n"
    edits = feature(first + "def test_second():\n    assert calc.seen == 1.5\n", "")
    edits[SOURCE] = swap("a // 2", "a / 2")
    outcome = gate_of(PYTEST).judge(Case("", FIX, edits), "Halve")
    assert outcome.tests == {f"{ID}first": "fails-on-base", f"{ID}second": "untried"}
