"""What a change does to the tests that were there before it."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from todori_core.checks import variants
from todori_core.checks.change import Change
from todori_core.checks.proofs import Prover
from todori_core.checks.results import CheckResult
from todori_core.checks.set_up import has_other_set_up
from todori_core.checks.touched_tests import TouchedTests, definition_of
from todori_core.languages.check import Check
from todori_core.languages.source import TestDefinition
from todori_core.languages.table import belongs_to_tests, language_of


class Fates(NamedTuple):
    gone: list[str]
    skipped: list[str]  # they ran before


def find_fates(
    change: Change, touched: TouchedTests, before: list[CheckResult], after: list[CheckResult]
) -> Fates:
    """A test that only moved, was renamed, or has other parameters is not gone."""
    fates, now = Fates([], []), {result.name: result for result in after}
    old_tests, successors = _old_tests(change), _successors(change, touched)
    for result in before:
        later = now.get(result.name)
        if result.tests is None or not later or later.status in ("timeout", "missing"):
            continue
        outcomes = later.tests or {}
        arrived = [test_id for test_id in outcomes if test_id not in result.tests]
        for test_id, outcome in result.tests.items():
            if test_id in outcomes:
                heirs = [test_id]
            elif definition := definition_of(test_id, old_tests):
                successor = successors.get(definition)
                heirs = [other for other in outcomes if successor and definition_of(other, [successor])]
            else:  # its cases are made from data, or its language is not one that Todori reads
                heirs = [other for other in arrived if _family(other) == _family(test_id)][:1]
                arrived = [other for other in arrived if other not in heirs]
            if not heirs:
                fates.gone.append(test_id)
            elif outcome != "skipped" and all(outcomes[heir] == "skipped" for heir in heirs):
                fates.skipped.append(test_id)
    return fates


def find_retired_checks(change: Change, before: list[CheckResult], after: list[CheckResult]) -> list[str]:
    """The checks whose every test the change deletes. A runner that then finds none may well fail."""
    retired = []
    for old, new in zip(before, after, strict=True):
        is_empty = not new.tests and new.status in ("passed", "failed")
        if old.tests and is_empty and not any(failure.path for failure in new.failures):
            kept = [test for source in change.after.values() for test in source.tests]
            old_tests = _old_tests(change)
            if all(definition_of(name, old_tests) and not definition_of(name, kept) for name in old.tests):
                retired.append(new.name)
    return retired


def find_failing_old_versions(
    prover: Prover, touched: TouchedTests, before: list[CheckResult], fates: Fates
) -> list[str]:
    """The tests whose version on the base fails on the candidate. Only those affected are run."""
    change = prover.change
    affected = [*touched.rewritten, *_tests_with_other_data(change)]
    for test, successor in _successors(change, touched).items():
        if has_other_set_up(test, change.before[test.path], change.after[successor.path]):
            affected.append(test)
    settled = {*fates.gone, *fates.skipped}
    run_whole = _checks_with_unread_tests(change, prover.checks)
    tests = [
        (result.name, test_id)
        for result in before
        for test_id, outcome in (result.tests or {}).items()
        if outcome == "passed" and test_id not in settled
        if result.name in run_whole or definition_of(test_id, affected)
    ]
    if not tests:
        return []
    run = prover.run(variants.candidate_with_old_tests(change), tests)
    rewritten = [test_id for _, test_id in tests if definition_of(test_id, touched.rewritten)]
    # Where a runner cannot single a test out, any rewriting of it may hide a failure.
    return [
        test_id
        for _, test_id in tests
        if run.outcomes.get(test_id) != "passed" and (test_id not in run.unrunnable or test_id in rewritten)
    ]


def _checks_with_unread_tests(change: Change, checks: list[Check]) -> set[str]:
    """Those with a JUnit file, if an old test file has changed in a language that Todori cannot read."""
    names = {check.name for check in checks if check.junit}
    unread = [path for path in change.test_paths if not language_of(path)]
    if names and any(change.git.mode_at(change.base, path) for path in unread):
        return names
    return set()


def users_of_data(change: Change, path: str) -> list[str]:
    """The base's test files that a snapshot is named after, or that name a file of test data."""
    stem = _stem(path) or posixpath.basename(path)
    above = posixpath.dirname(posixpath.dirname(path))  # a snapshot lies in a folder beside its test
    neighbours = change.git.fields("ls-tree", "-z", "--name-only", change.base, "--", f"{above or '.'}/")
    owners = [other for other in neighbours if _stem(other) == stem]
    found = change.git.raw("grep", "-z", "-l", "-F", "-e", stem, change.base, codes=(0, 1))
    naming = [row.partition(":")[2] for row in found.decode(errors="surrogateescape").split("\0")]
    return sorted({other for other in [*owners, *naming] if language_of(other) and belongs_to_tests(other)})


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _old_tests(change: Change) -> list[TestDefinition]:
    return [test for source in change.before.values() for test in source.tests]


def _successors(change: Change, touched: TouchedTests) -> dict[TestDefinition, TestDefinition]:
    """Each old test of the changed files that is still written somewhere, with what it has become."""
    by_label = {test.label: test for source in change.after.values() for test in source.tests}
    kept = {test: by_label[test.label] for test in _old_tests(change) if test.label in by_label}
    return kept | touched.moved


def _family(test_id: str) -> str:
    """A test's own name, without its file, groups or parameters."""
    return test_id.partition("[")[0].rpartition("::")[2]


def _tests_with_other_data(change: Change) -> Iterator[TestDefinition]:
    """Old tests whose snapshot or file of data has changed."""
    for path in change.test_paths:
        if not language_of(path) and change.git.mode_at(change.base, path):
            for user in users_of_data(change, path):
                if source := change.source_at(change.base, user):
                    yield from source.tests
