"""Showing that a test depends on a change: it passes with the change, and fails without it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from todori_core.checks import variants
from todori_core.checks.change import Change
from todori_core.checks.selection import SelectedRun, run_selected
from todori_core.checks.showings import PROVING, Showing
from todori_core.checks.touched_tests import TouchedTest
from todori_core.languages.table import LANGUAGES
from todori_core.workspace.checks.model import Check, Failure
from todori_core.workspace.project import Project

_SPARING_ROUNDS = 4  # each finds the functions that loading calls one level further down


@dataclass(frozen=True)
class Prover:
    project: Project
    change: Change
    checks: list[Check]
    seconds: float  # for each run; without the change, a test may well never end
    may_install: bool = True

    def show(self, tests: list[TouchedTest]) -> dict[str, Showing]:
        """What can be shown of each test, by id."""
        shown: dict[str, Showing] = {}
        for test in tests:
            shown[test.id] = (
                "red" if test.outcome == "failed" else "skipped" if test.outcome == "skipped" else "untried"
            )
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
        run, names = (
            self._run_tests(variants.base_with_new_tests(self.change), tests),
            variants.added_names(self.change),
        )
        needing_new_code = []
        for test in (test for test in tests if test.id not in run.unrunnable):
            outcome = run.outcomes.get(test.id)
            if outcome == "passed":
                shown[test.id] = "passes-without"
            elif outcome == "failed" and not self._misses_new_name(test, run.failures.get(test.id), names):
                shown[test.id] = "fails-on-base"
            else:
                needing_new_code.append(test)
        return needing_new_code

    def _misses_new_name(self, test: TouchedTest, failure: Failure | None, names: set[str]) -> bool:
        """By the language's own error, or because the test uses such a name before it fails."""
        message = failure.message if failure else ""
        if any(language.misses_a_name(message) for language in LANGUAGES) and names & _words(message):
            return True
        if not test.definition:
            return False
        definition, last = test.definition, test.definition.last_line
        if (
            failure
            and failure.path == definition.path
            and failure.line
            and failure.line >= definition.first_line
        ):
            last = min(last, failure.line)
        source = self.change.after[definition.path]
        return bool(names & source.names_used(definition.first_line, last))

    def _try_emptied(self, tests: list[TouchedTest], shown: dict[str, Showing]) -> None:
        """A test that cannot load gets back the functions that were called, such as an app's factory."""
        functions, spared = variants.changed_functions(self.change), set[int]()
        for _ in range(_SPARING_ROUNDS):
            if not tests or len(spared) == len(functions):
                return
            run = self._run_tests(variants.candidate_emptied(self.change, functions, spared), tests)
            unloaded = []
            for test in (test for test in tests if test.id not in run.unrunnable):
                outcome = run.outcomes.get(test.id)
                if outcome == "passed":
                    shown[test.id] = "passes-without"
                elif outcome == "failed" and not run.failures[test.id].in_set_up:
                    shown[test.id] = "fails-when-emptied"
                else:
                    unloaded.append(test)
            if len(unloaded) == len(tests):  # else some of the calls were a test's own
                if run.calls <= spared:
                    return
                spared |= run.calls
            tests = unloaded

    def _confirm(self, tests: list[TouchedTest], shown: dict[str, Showing]) -> None:
        """A test that needs others to run before it fails alone, with the change as without it."""
        if tests:
            run = self._run_tests(self.change.candidate, tests)
            shown |= {test.id: "untried" for test in tests if run.outcomes.get(test.id) != "passed"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w$]+", text))
