"""Each runner's report is read rightly. `pytest --stacks --record` records them anew from the real tools."""

import pytest

from tests.stacks import recordings
from tests.stacks.stack import all_stacks
from tests.support.repository import Repository
from todori_core.checks.change import Source
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.table import language_of


@pytest.mark.parametrize("stack", all_stacks(), ids=lambda stack: stack.name)
def test_a_recorded_report_names_each_test_and_where_one_failed(stack, tmp_path):
    files, tree = stack.files | stack.edited(stack.failing.edits), Repository(tmp_path / "project")
    tree.write({path: text.encode() for path, text in files.items()})
    reading = recordings.replay(stack.name, tree.root, tmp_path / "reports")
    [failure] = reading.failures
    assert (failure.key, failure.path, failure.line) == (stack.failing.test, *stack.failing.place)
    assert reading.tests[stack.removed_test.test] == "passed"
    if written := written_tests(files):
        assert all(definition_of(test_id, written) for test_id in reading.tests)


def written_tests(files):
    tests = []
    for path, text in files.items():
        if language := language_of(path):
            place = language.place_of(path, lambda other: files.get(other, "").encode() or None)
            tests += Source(path, text.encode(), language, place).tests
    return tests
