"""A check that names its JUnit file."""

import json
import sys

import pytest

from tests.checks.helpers import run
from todori_core.languages.junit import read_junit

REPORT = '<testsuite name="s"><testcase name="é"/><testcase name="off" status="notrun"/></testsuite>'


def reporting(command):
    return {".todori/config.toml": f'[checks]\ntests = {json.dumps(command)}\n[junit]\ntests = "./out.xml"\n'}


@pytest.mark.parametrize(
    ("saved", "declared"), [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("utf-16", "UTF-8")]
)
def test_a_report_reads_the_same_however_it_was_saved(saved, declared):
    cases = read_junit(f'<?xml version="1.0" encoding="{declared}"?>\r\n{REPORT}'.encode(saved))
    assert [(case.name, case.outcome) for case in cases] == [("é", "passed"), ("off", "skipped")]


def test_a_committed_report_may_be_written_again(repo):
    repo.commit({"out.xml": "<testsuite/>", "new.txt": REPORT, **reporting("cp new.txt out.xml")})
    result = run(repo)["tests"]
    assert (result.status, result.tests) == ("passed", {"s::é": "passed", "s::off": "skipped"})


def test_a_committed_report_that_the_run_did_not_write_is_not_read(repo):
    repo.commit({"out.xml": REPORT, **reporting("true")})
    assert "no readable JUnit report" in run(repo)["tests"].inconclusive


def test_a_known_runner_is_read_although_todori_has_redirected_its_report(repo):
    command = f"{sys.executable} -m pytest --junitxml=out.xml"
    repo.commit({"test_a.py": "def test_a(): pass\n", **reporting(command)})
    result = run(repo)["tests"]
    assert (result.tests, result.inconclusive) == ({"test_a.py::test_a": "passed"}, "")
