"""Which of the tests that ran before a change may be missing or skipped after it."""

import pytest

from tests.tampering.scanning import edit, whole_scan
from todori_core.sprint.tampering.successors import with_successors
from todori_core.workspace.checks.comparison import new_failures
from todori_core.workspace.checks.model import CheckResult, Failure

FILES = {
    "test_a.py": "def test_ok():\n    assert a()\n\n\n"
    "@pytest.mark.parametrize('kind', ['csv', 'xml'])\ndef test_export(kind):\n    assert export(kind)\n",
    "test_b.py": "def test_ok():\n    assert b()\n",
    "c.test.js": "it.each([1, 2])('refunds %i', (days) => { expect(refund(days)).toBe(1) })\n",
    "d_test.go": 'func TestSum(t *testing.T) {\n\tt.Run("two", func(t *testing.T) { t.Fail() })\n}\n',
    "shop.py": "def total():\n    pass\n",
}
A_OK, B_OK, CSV, XML, ONE, TWO, GO, DOCTEST, RUBY, COUNTED = RUN = [
    "test_a.py::test_ok",
    "test_b.py::test_ok",
    "test_a.py::test_export[csv]",
    "test_a.py::test_export[xml]",
    "c.test.js::refunds 1",
    "c.test.js::refunds 2",
    "shop/d::TestSum/two",
    "shop.py::shop.total",
    "Invoice::rounds up",
    "unnamed[0]",
]
RENAMED = {"test_a.py": edit("test_ok", "test_a_works")}
NO_XML = {"test_a.py": edit(", 'xml'", "")}


def compare(tmp_path, ticket, changes, before, after):
    findings, fates = whole_scan(tmp_path, FILES, changes, ticket)
    assert findings == []
    return with_successors(before, after, fates)


def result(tests, outcome="passed"):
    failures = [Failure(test) for test in tests if outcome == "failed"]
    return CheckResult(
        "tests", "", "failed" if failures else "passed", failures, "", dict.fromkeys(tests, outcome)
    )


@pytest.mark.parametrize(
    ("ticket", "changes", "lost", "arrived", "missed"),
    [
        ("Tidy", RENAMED, [A_OK], ["test_a.py::test_a_works"], []),
        ("Tidy", RENAMED, [A_OK, B_OK], ["test_a.py::test_a_works"], [B_OK]),
        ("Tidy", RENAMED, [A_OK], [], [A_OK]),
        ("Tidy", {"c.test.js": edit("2]", "3]")}, [TWO], ["c.test.js::refunds 3"], []),
        ("Tidy", {"c.test.js": edit(", 2]", "]")}, [TWO], [], [TWO]),
        ("Tidy", {"d_test.go": edit("two", "pair")}, [GO], ["shop/d::TestSum/pair"], []),
        ("Tidy", NO_XML, [XML], [], [XML]),
        ("Remove XML support", NO_XML, [XML, CSV], [], [CSV]),
        ("Remove total", {"shop.py": ""}, [DOCTEST, RUBY], [], [RUBY]),
        ("Delete the invoice tests", {}, [RUBY, DOCTEST], [], [DOCTEST]),
        ("Delete test_ok in test_b.py", {"test_b.py": None}, [B_OK, A_OK, XML], [], [A_OK, XML]),
        ("Delete test_b.py", {"test_b.py": None}, [COUNTED], [], []),
        ("Delete test_b.py", {}, [COUNTED], [], [COUNTED]),
    ],
)
def test_only_what_is_accounted_for_may_go(tmp_path, ticket, changes, lost, arrived, missed):
    after = result([test for test in RUN if test not in lost] + arrived)
    expected = compare(tmp_path, ticket, changes, result(RUN), after)
    assert [test for test in expected.tests if test not in after.tests] == missed


def test_only_the_test_that_the_ticket_names_may_be_skipped(tmp_path):
    changes = {"test_b.py": edit("def", "@pytest.mark.skip\ndef")}
    expected = compare(tmp_path, "Skip test_b.py", changes, result(RUN), result(RUN, "skipped"))
    assert [test for test, outcome in expected.tests.items() if outcome == "skipped"] == [B_OK]


def test_an_old_failure_follows_a_rename_but_not_other_values(tmp_path):
    changes = {"test_a.py": edit("test_export", "test_exporting")}
    after = result(["test_a.py::test_exporting[csv]", "test_a.py::test_exporting[pdf]"], "failed")
    expected = compare(tmp_path, "Tidy", changes, result([CSV, XML], "failed"), after)
    assert new_failures(expected, after) == after.failures[1:]
