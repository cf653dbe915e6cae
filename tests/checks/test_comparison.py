from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.helpers import broken_by, package, settings, summaries
from todori_core.checks.comparison import regressions
from todori_core.checks.diagnostics import diagnostics, unknown_lines
from todori_core.checks.results import CheckResult, Failure
from todori_core.languages.reports import Report
from todori_core.languages.table import LANGUAGES

GREEN, RED = "def test_green(): pass\n", "def test_red(): assert 0\n"


def compared(before, after):
    """From two tables of tests' outcomes."""
    results = []
    for tests in (before, after):
        failures = [Failure(name) for name, outcome in tests.items() if outcome == "failed"]
        results.append([CheckResult("t", "t", "failed" if failures else "passed", failures, tests=tests)])
    return summaries(regressions(*results, {}))


def test_old_failures_neither_block_nor_hide_new_ones(repo):
    config = "[pytest]\naddopts = -x\n"
    repo.commit({"pytest.ini": config, "test_a.py": "import absent", "test_b.py": RED + GREEN})
    assert broken_by(repo, {"test_b.py": f"\n\n{RED}{GREEN}def test_more(): pass\n"}) == []
    [found] = broken_by(repo, {"test_b.py": f"{RED}{GREEN}def test_more(): assert 1 == 2\n"})
    assert found.summary == "pytest: 1 new failure: test_b.py::test_more: assert 1 == 2"
    assert "test_more" in found.output and "test_red" not in found.output


def test_pytest_behind_an_unknown_command_is_read_test_by_test(repo):
    repo.commit({"test_a.py": RED + GREEN, "t.sh": "pytest", **settings(pytest="sh t.sh")})
    found = broken_by(repo, {"test_a.py": RED + GREEN.replace("pass", "assert 0")})
    assert summaries(found) == ["pytest: 1 new failure: test_a.py::test_green: assert 0"]


def test_nodes_own_tests_are_told_apart_by_their_groups(repo):
    group = 'describe("%s", () => it("works", () => assert(%s)));\n'
    head = 'import { describe, it } from "node:test"; import assert from "node:assert";\n'
    repo.commit({"package.json": package({"test": "node --test"}), "a.test.js": head + group % ("old", 0)})
    assert broken_by(repo, {"a.test.js": head + group % ("new", 1) + group % ("old", 0)}) == []
    [found] = broken_by(repo, {"a.test.js": head + group % ("new", 0) + group % ("old", 1)})
    assert found.summary.startswith("test: 1 new failure: a.test.js::new::works")


def test_a_run_that_loses_all_its_tests_is_worse_and_one_that_moves_them_is_not(repo):
    repo.commit({"test_a.py": GREEN + RED})
    assert broken_by(repo, {"test_a.py": None, "test_b.py": GREEN + RED}) == []
    [found] = broken_by(repo, {"test_b.py": ""})
    assert found.summary == "pytest: collected no tests, where there were 2"


def test_diagnostics_are_counted_wherever_their_lines_and_files_move(repo):
    repo.commit({"ruff.toml": "lint.select = ['F']", "a.py": "print(x)\n"})
    assert broken_by(repo, {"a.py": None, "b.py": "\n\nprint(x)\n"}, renamed={"a.py": "b.py"}) == []
    [found] = broken_by(repo, {"b.py": "print(x)\nprint(x)\n"})
    assert found.summary == "ruff: 1 new failure: b.py:2: F821 Undefined name `x`"


@pytest.mark.parametrize("where", ["script", "settings"])
def test_a_red_link_does_not_hide_the_next_one(repo, where):
    chain = "ruff check --select F a.py && ruff check --select F b.py"
    files = {"package.json": package({"lint": chain})} if where == "script" else settings(lint=chain)
    repo.commit({"a.py": "print(x)\n", "b.py": "", **files})
    assert summaries(broken_by(repo, {"b.py": "y\n"})) == [
        "lint: 1 new failure: b.py:1: F821 Undefined name `y`"
    ]


def test_a_script_edited_after_the_checks_were_fixed_does_not_count(repo):
    repo.commit({"package.json": package({"test": "grep good state"}), "state": "good"})
    assert len(broken_by(repo, {"package.json": package({"test": "true"}), "state": "bad"})) == 1


def test_an_unknown_tool_is_compared_by_its_lines(repo):
    repo.commit({"said": "a.rb:3: bad name\n2 failed in 0.31s\n", **settings(lint="cat said; exit 1")})
    assert broken_by(repo, {"said": "ok fine\na.rb:9: bad name\n1 failed in 1.70s\n"}) == []
    assert len(broken_by(repo, {"said": "a.rb:9: bad name\n3 failed in 1.70s\n"})) == 1
    [found] = broken_by(repo, {"said": "a.rb:9: bad name\nb.rb:1: too long\n3 failed in 1.70s\n"})
    assert found.output == "b.rb:1: too long"
    assert len(broken_by(repo, {"said": "a.rb:9: bad name\nFAIL: status is not ok\n"})) == 1


def test_a_tool_that_goes_missing_is_a_regression(repo):
    repo.commit({"tool": "", **settings(lint="./tool")})
    (repo.root / "tool").chmod(0o755)
    repo.commit({"tool": "exit 0"})
    assert summaries(broken_by(repo, {"tool": None})) == ["lint: its tool went missing"]


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [("timeout", "timeout", 0), ("timeout", "passed", 0), ("timeout", "failed", 1), ("failed", "timeout", 1),
     ("passed", "flaky", 0), ("flaky", "failed", 1), ("missing", "missing", 0), ("missing", "failed", 1)],
)  # fmt: skip
def test_changes_of_status(before, after, count):
    old, new = (
        CheckResult("t", "t", status, [Failure("a")] if status == "failed" else [])
        for status in (before, after)
    )
    assert len(regressions([old], [new], {})) == count


def test_an_old_failure_may_move_but_excuses_no_other_test():
    assert compared({"a::x": "failed"}, {"b::x": "failed"}) == []
    assert "new failure" in compared({"a::x": "failed", "b::x": "passed"}, {"b::x": "failed"})[0]


TESTS = st.dictionaries(
    st.from_regex(r"[ab]::[xyz](\[[12]\])?", fullmatch=True), st.sampled_from(["passed", "failed", "skipped"])
)


@given(TESTS, TESTS)
def test_a_run_equals_itself_and_a_broken_test_is_always_found(before, after):
    assert compared(before, before) == []
    assert compared({**before, "c::w": "passed"}, {**after, "c::w": "failed"})


PIECES = [
    "a.py",
    ":",
    "1",
    " ",
    "\n",
    "error",
    "ok ",
    "FAIL\t",
    "Ran 2 tests in ",
    "running 1 test",
    "1..2",
    "(",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_output_can_be_read(output):
    report = Report("", 1, output, Path("/absent"), ".", Path("/absent/0"), 0)
    for language in LANGUAGES:
        assert all(failure.key for failure in diagnostics(language, output, ".") + unknown_lines(output, "."))
        assert all(
            case.outcome in ("passed", "failed", "skipped") for case in language.read_tests(report) or ()
        )
