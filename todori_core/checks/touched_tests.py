"""Which tests a change adds, changes, moves or removes, from its source and from the runs around it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from todori_core.checks.change import Change, Source
from todori_core.checks.results import CheckResult
from todori_core.languages.check import Outcome
from todori_core.languages.source import TestDefinition
from todori_core.languages.table import language_of

_UNNAMED = "unnamed["  # a test that a runner has only counted


@dataclass(frozen=True)
class TouchedTest:
    """A test that the change adds, changes or turns green, as the candidate's run knows it."""

    id: str
    check: str
    outcome: Outcome
    outcome_before: Outcome | None  # None for a new one
    definition: TestDefinition | None  # None for one that is made from data, or in another language


@dataclass
class TouchedTests:
    tests: list[TouchedTest] = field(default_factory=list)
    uncollected: list[TestDefinition] = field(default_factory=list)  # new, and in no check's run
    # From old to new. The code is the same.
    moved: dict[TestDefinition, TestDefinition] = field(default_factory=dict)
    rewritten: list[TestDefinition] = field(default_factory=list)  # the base's, whose code has changed
    added: list[TestDefinition] = field(default_factory=list)


def find_touched_tests(change: Change, before: list[CheckResult], after: list[CheckResult]) -> TouchedTests:
    old, new = _definitions(change.before.values()), _definitions(change.after.values())
    touched = _compare_definitions(old, new)
    rewritten = {test.label for test in touched.rewritten}
    # The last of two with one name is the one that runs.
    written = [*touched.added, *(test for test in new if test.label in rewritten)][::-1]
    earlier = {result.name: result.tests or {} for result in before}
    for result in after:
        known = earlier.get(result.name, {})
        for test_id, outcome in (result.tests or {}).items():
            definition = definition_of(test_id, written)
            is_new = test_id not in known and not definition_of(test_id, touched.moved.values())
            is_mended = (known.get(test_id), outcome) == ("failed", "passed")
            if (definition or is_new or is_mended) and not test_id.startswith(_UNNAMED):
                definition = definition or definition_of(test_id, new)
                touched.tests.append(
                    TouchedTest(test_id, result.name, outcome, known.get(test_id), definition)
                )
    if names_its_tests(after):
        touched.uncollected = _uncollected(touched, new)
    return touched


def names_its_tests(results: list[CheckResult]) -> bool:
    """Whether these runs tell which tests ran. Some runners name only their failures."""
    reports = [result.tests for result in results if result.tests is not None]
    return bool(reports) and not any(name.startswith(_UNNAMED) for tests in reports for name in tests)


def definition_of(test_id: str, among: Iterable[TestDefinition]) -> TestDefinition | None:
    for test in among:
        language = language_of(test.path)
        if language and language.is_run_as(test, test_id):
            return test
    return None


def _definitions(sources: Iterable[Source]) -> list[TestDefinition]:
    return [test for source in sources for test in source.tests]


def _compare_definitions(old: list[TestDefinition], new: list[TestDefinition]) -> TouchedTests:
    same = Counter((test.label, test.tokens) for test in old) & Counter(
        (test.label, test.tokens) for test in new
    )
    left, arrived = _without(old, same), _without(new, same)
    touched = TouchedTests()
    for test in left:
        if successor := next((other for other in arrived if other.label == test.label), None):
            touched.rewritten.append(test)
        elif successor := next((other for other in arrived if other.tokens == test.tokens), None):
            touched.moved[test] = successor
        if successor:
            arrived.remove(successor)
    touched.added = arrived
    # A second test of the same name may take an old one's place.
    labels = {test.label for test in arrived}
    touched.rewritten += [test for test in old if test.label in labels and test not in touched.rewritten]
    return touched


def _without(tests: list[TestDefinition], same: Counter[tuple[str, tuple[str, ...]]]) -> list[TestDefinition]:
    remaining, others = Counter(same), []
    for test in tests:
        remaining[test.label, test.tokens] -= 1
        if remaining[test.label, test.tokens] < 0:
            others.append(test)
    return others


def _uncollected(touched: TouchedTests, new: list[TestDefinition]) -> list[TestDefinition]:
    # A class may inherit a test, which then runs under that class's name.
    unexplained = {
        test.id.rpartition("::")[2].partition("[")[0] for test in touched.tests if not test.definition
    }
    missing = []
    for test in touched.added:
        is_shadowed = test.path.endswith(".py") and any(
            other.label == test.label and other.first_line > test.first_line for other in new
        )
        has_run = test.names[-1] in unexplained or any(definition_of(run.id, [test]) for run in touched.tests)
        if is_shadowed or not has_run:
            missing.append(test)
    return missing
