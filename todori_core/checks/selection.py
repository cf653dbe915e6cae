"""Running a few named tests, and never the whole suite, on some commit."""

import math
import shlex
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from todori_core.checks.execution import run_once
from todori_core.checks.results import CheckResult, Failure
from todori_core.languages.check import Check, Outcome, Step
from todori_core.languages.source import CALLS_FOLDER
from todori_core.languages.table import LANGUAGES, TOOLBOX, TOOLS, language_of_tool
from todori_core.workspace.checkouts.equipping import EquipError
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.project import Project

MOST_TESTS = 200  # of one check; more would make a command too long
Selection = Mapping[Check, list[str]]


@dataclass
class SelectedRun:
    """A test that is in neither `outcomes` nor `unrunnable` did not load."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)
    unrunnable: set[str] = field(default_factory=set)  # its runner cannot single it out, or ran out of time
    calls: set[int] = field(default_factory=set)  # the numbers of the emptied functions that were called

    def add(self, result: CheckResult, test_ids: list[str]) -> None:
        outcomes = result.tests or {}
        for test_id in test_ids:
            failure = next((item for item in result.failures if _is_failure_of(item, test_id)), None)
            if failure:
                self.outcomes[test_id], self.failures[test_id] = "failed", failure
            elif test_id in outcomes:
                self.outcomes[test_id] = outcomes[test_id]
            elif result.status == "timeout":
                self.unrunnable.add(test_id)


def _is_failure_of(failure: Failure, test_id: str) -> bool:
    """unittest reports a subtest's failure under a longer name, and its test as passed."""
    is_subtest = failure.detail.startswith(("FAIL: ", "ERROR: ")) and failure.key.startswith(f"{test_id} ")
    return failure.key == test_id or is_subtest


def run_selected(
    project: Project, commit: str, selection: Selection, seconds: float, *, may_install: bool
) -> SelectedRun:
    run, runnable = SelectedRun(), {}
    for check, test_ids in selection.items():
        most = len(test_ids) if check.junit else MOST_TESTS
        run.unrunnable.update(test_ids[most:])
        if narrowed := test_ids and narrowed_to(check, test_ids[:most]):
            runnable[narrowed] = test_ids[:most]
        else:
            run.unrunnable.update(test_ids)
    if not runnable:
        return run
    environments = {check.environment for check in runnable}
    try:
        with (
            gate_checkout(project, commit, environments, may_install=may_install) as checkout,
            tempfile.TemporaryDirectory(prefix="todori-") as calls,
        ):
            for check, test_ids in runnable.items():
                steps = (Step(f"export {CALLS_FOLDER}={shlex.quote(calls)}"), *check.steps)
                result = run_once(checkout, replace(check, steps=steps), limit=math.ceil(seconds))
                run.add(result, test_ids)
            run.calls = {int(path.name) for path in Path(calls).iterdir()}
    except EquipError:
        pass  # a tree that cannot be prepared loads no test
    return run


def narrowed_to(check: Check, test_ids: list[str]) -> Check | None:
    """The check, changed to run only these of its tests. None if its runner cannot be told which."""
    if check.junit:  # nothing is known of its runner, which may narrow the run by this variable
        lines = shlex.quote("\n".join(test_ids) if len(test_ids) <= MOST_TESTS else "")
        return replace(check, steps=(Step(f"export TODORI_TEST_IDS={lines}"), *check.steps))
    steps, selects = [], False
    for step in check.pinned or check.steps or (Step(check.command),):
        language, command = language_of_tool(step.tool), TOOLBOX.simple_command(step.text)
        if language and command and TOOLS[step.tool].kind == "tests":
            if not (words := language.select_tests(step.tool, command.words, test_ids)):
                return None
            steps.append(replace(step, text=" ".join(words)))
            selects = True
        elif not step.tool or step.builds:
            steps.append(step)  # the tests may need what it sets up or compiles
    if not selects:  # some other command starts the runner, as in `make test`
        assignments = [entry for language in LANGUAGES for entry in language.selecting_variables(test_ids)]
        if not assignments:
            return None
        steps.insert(0, Step(f"export {' '.join(assignments)}"))
    return replace(check, steps=tuple(steps), scripts={}, pinned=())
