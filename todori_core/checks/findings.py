"""All that code can establish about a change whose checks have passed, for its reviewer to answer."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import groupby

from todori_core.checks import configuration, old_tests
from todori_core.checks.cache import Cache
from todori_core.checks.change import Change
from todori_core.checks.file_kinds import has_code, is_covered, is_document, is_source
from todori_core.checks.proofs import Prover
from todori_core.checks.results import CheckResult
from todori_core.checks.showings import Showing
from todori_core.checks.touched_tests import (
    TouchedTest,
    TouchedTests,
    definition_of,
    find_touched_tests,
    names_its_tests,
)
from todori_core.languages.check import Check
from todori_core.languages.table import language_of
from todori_core.text import listed
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

_LEAST_SECONDS = 60
_NAMED_ONE_BY_ONE = 3  # of one file's tests; more are one concern
# What is said of one test, and of many.
_OUTDATED = (
    "was changed, and its old version fails on this code",
    "were changed, and their old versions fail on this code",
)
_NEW_AND_SKIPPED = ("is new, and is skipped here", "are new, and are skipped here")
_STILL_RED = ("is red before and after the change", "are red before and after the change")


@dataclass
class Findings:
    tests: dict[str, Showing] = field(default_factory=dict)  # those that the change adds or changes, by id
    red_lines: dict[str, tuple[str, int, int]] = field(default_factory=dict)  # by id: path, first, last
    uncollected: list[str] = field(default_factory=list)  # new tests that no check has run
    has_new_test: bool = False  # one is written, whether or not a run has told of it
    only_documents: bool = False
    concerns: list[str] = field(default_factory=list)


def examine(
    project: Project,
    checks: list[Check],
    base: str,
    candidate: str,
    before: list[CheckResult],
    after: list[CheckResult],
) -> Findings:
    """`before` and `after` are the checks' results on the two commits. The answer is kept with those."""
    cache = Cache(project, candidate)
    subject = [base, [(result.tests, result.status) for result in [*before, *after]]]
    if kept := cache.get_derived(checks, subject):
        return Findings(**kept)
    seconds = min(
        project.settings.check_timeout,
        _LEAST_SECONDS + 3 * max((result.seconds for result in after), default=0),
    )
    findings = _examine(
        Prover(project, Change(Git(project.root), base, candidate), checks, seconds), before, after
    )
    cache.put_derived(checks, subject, asdict(findings))
    return findings


def _examine(prover: Prover, before: list[CheckResult], after: list[CheckResult]) -> Findings:
    change = prover.change
    touched = find_touched_tests(change, before, after)
    fates = old_tests.find_fates(change, touched, before, after)
    outdated = old_tests.find_failing_old_versions(prover, touched, before, fates)
    tests = [*touched.tests, *_with_new_data(change, outdated, touched.tests, after)]
    uncovered = [path for path in change.paths if is_source(path) and not is_covered(path, prover.checks)]
    concerns = [
        *_about_tests(fates.gone, "is gone", "are gone"),
        *_about_tests(fates.skipped, "is newly skipped", "are newly skipped"),
        *_about_tests(outdated, *_OUTDATED),
        *_changed_configuration(change, prover.checks),
        *configuration.added_suppressions(change),
        *_about_tests(_ids(tests, None, "skipped"), *_NEW_AND_SKIPPED),
        *_about_tests(_ids(tests, "failed", "failed"), *_STILL_RED),
        *([f"no check covers {listed(uncovered)}"] if uncovered else []),
    ]
    return Findings(
        tests=prover.show(tests),
        red_lines={
            test.id: (test.definition.path, test.definition.first_line, test.definition.last_line)
            for test in tests
            if test.outcome == "failed" and test.definition
        },
        uncollected=[test.label for test in touched.uncollected],
        has_new_test=_has_new_test(change, touched, tests, after),
        only_documents=all(map(is_document, change.paths)),
        concerns=concerns,
    )


def _changed_configuration(change: Change, checks: list[Check]) -> list[str]:
    """A new product's first settings loosen nothing."""
    concerns = list(configuration.changed_configuration(change, checks))
    return concerns if concerns and has_code(change.git.entries(change.base)) else []


def _with_new_data(
    change: Change, outdated: list[str], known: list[TouchedTest], after: list[CheckResult]
) -> Iterator[TouchedTest]:
    """Tests whose code is as it was, but which now expect something else, as from a new snapshot."""
    written = [test for source in change.after.values() for test in source.tests]
    for result in after:
        for test_id in sorted(set(outdated) - {test.id for test in known}):
            if outcome := (result.tests or {}).get(test_id):
                yield TouchedTest(test_id, result.name, outcome, "passed", definition_of(test_id, written))


def _has_new_test(
    change: Change, touched: TouchedTests, tests: list[TouchedTest], after: list[CheckResult]
) -> bool:
    """An edit to an old test counts only if that test runs, or if no run would tell."""
    if touched.added or len(tests) > len(_ids(tests, "skipped", "skipped")):
        return True
    if touched.rewritten and not names_its_tests(after):
        return True
    unread = (path for path in change.test_paths if is_source(path) and not language_of(path))
    return any(change.git.mode_at(change.candidate, path) for path in unread)


def _ids(tests: list[TouchedTest], before: str | None, now: str) -> list[str]:
    return [test.id for test in tests if (test.outcome_before, test.outcome) == (before, now)]


def _about_tests(test_ids: list[str], of_one: str, of_many: str) -> Iterator[str]:
    for place, group in groupby(sorted(test_ids), key=lambda test_id: test_id.partition("::")[0]):
        members = list(group)
        if len(members) <= _NAMED_ONE_BY_ONE:
            yield from (f"{test_id} {of_one}" for test_id in members)
        else:
            names = [test_id.partition("::")[2] for test_id in members]
            yield f"{len(members)} tests of {place} {of_many}: {listed(names, 20)}"
