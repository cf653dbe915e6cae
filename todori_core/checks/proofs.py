"""Showing that a test depends on a change: it passes with the change, and fails without it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from todori_core.checks import variants
from todori_core.checks.change import Change
from todori_core.checks.results import Failure
from todori_core.checks.selection import SelectedRun, run_selected
from todori_core.checks.showings import PROVING, Showing
from todori_core.checks.touched_tests import TouchedTest
from todori_core.languages.check import Check, Outcome
from todori_core.languages.table import LANGUAGES
from todori_core.workspace.project import Project

_SPARING_ROUNDS = 4  # each finds the functions that loading calls one level further down
_WITHOUT_TRYING: dict[Outcome, Showing] = {"failed": "red", "skipped": "skipped"}


@dataclass(frozen=True)
class Prover:
    project: Project
    change: Change
    checks: list[Check]
    seconds: float  # for each run; without the change, a test may well never end
    may_install: bool = True

    def show(self, tests: list[TouchedTest]) -> dict[str, Showing]:
        """What can be shown of each test, by id."""
        shown = {test.id: _WITHOUT_TRYING.get(test.outcome, "untried") for test in tests}
        passing = [test for test in tests if test.outcome == "passed"]
        needing_new_code = self._try_on_base(passing, shown)
        self._try_emptied(needing_new_code, shown)
        self._confirm([test for test in passing if shown[test.id] in PROVING], shown)
        return shown

    def run(self, commit: str, tests: Iterable[tuple[str, str]]) -> SelectedRun:
        """`tests` are pairs of a check's name and a test's id."""
        pairs = list(tests)
        selection = {
            check: [test_id for name, test_id in pairs if name == check.name] for check in self.checks
        }
        return run_selected(self.project, commit, selection, self.seconds, may_install=self.may_install)

    def _run_tests(self, commit: str, tests: list[TouchedTest]) -> SelectedRun:
        return self.run(commit, ((test.check, test.id) for test in tests))

    def _try_on_base(self, tests: list[TouchedTest], shown: dict[str, Showing]) -> list[TouchedTest]:
        """Returns those that cannot load there, or only miss a name that the change adds."""
        if not tests:
            return []
        run = self._run_tests(variants.base_with_new_tests(self.change), tests)
        needing_new_code = []
        for test in (test for test in tests if test.id not in run.unrunnable):
            failure = self._own_failure(test, run)
            if run.outcomes.get(test.id) == "passed":
                shown[test.id] = "passes-without"
            elif failure and not (self._names_what_is_new(failure) or self._uses_new_name(test, failure)):
                shown[test.id] = "fails-on-base"
            else:
                needing_new_code.append(test)
        return needing_new_code

    def _own_failure(self, test: TouchedTest, run: SelectedRun) -> Failure | None:
        """How the test failed, if it got as far as its own code."""
        failure = run.failures.get(test.id)
        if not failure or failure.in_set_up:
            return None
        source = self.change.after.get(failure.path)
        return None if source and failure.line and source.is_hook(failure.line) else failure

    def _names_what_is_new(self, failure: Failure) -> bool:
        """Whether it is the language's own error for a missing name, about one that the change adds."""
        is_missing = any(language.misses_a_name(failure.message) for language in LANGUAGES)
        return is_missing and not self._added_names.isdisjoint(re.findall(r"[\w$]+", failure.message))

    def _uses_new_name(self, test: TouchedTest, failure: Failure) -> bool:
        """Whether the test mentions such a name before it fails, as `assert hasattr(cart, "total")` does."""
        if not test.definition:
            return False
        path, first, last = test.definition.path, test.definition.first_line, test.definition.last_line
        if failure.path == path and failure.line and first <= failure.line <= last:
            last = failure.line
        return not self._unheard_of_names.isdisjoint(self.change.after[path].names_used(first, last))

    @cached_property
    def _added_names(self) -> set[str]:
        return variants.added_names(self.change)

    @cached_property
    def _unheard_of_names(self) -> set[str]:
        return self._added_names - variants.old_names(self.change)

    def _try_emptied(self, tests: list[TouchedTest], shown: dict[str, Showing]) -> None:
        """A test that cannot load gets back the functions that were called, such as an app's factory."""
        functions, spared = variants.changed_functions(self.change), set[int]()
        for _ in range(_SPARING_ROUNDS):
            if not tests or len(spared) == len(functions):
                return
            run = self._run_tests(variants.candidate_emptied(self.change, functions, spared), tests)
            unloaded = []
            for test in (test for test in tests if test.id not in run.unrunnable):
                if run.outcomes.get(test.id) == "passed":
                    shown[test.id] = "passes-when-emptied"
                elif self._own_failure(test, run):
                    shown[test.id] = "fails-when-emptied"
                else:
                    unloaded.append(test)
            if len(unloaded) == len(tests):  # else some of the calls were a test's own
                if run.calls <= spared:
                    return
                spared |= run.calls
            tests = unloaded

    def _confirm(self, tests: list[TouchedTest], shown: dict[str, Showing]) -> None:
        """A test that needs others to run before it fails alone, with the change as without it.

        Where the runner takes an order, the last comes first, so that these tests cannot help each other.
        """
        if tests:
            run = self._run_tests(self.change.candidate, tests[::-1])
            shown |= {test.id: "untried" for test in tests if run.outcomes.get(test.id) != "passed"}
