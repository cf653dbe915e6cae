"""Running checks so that each result belongs to exactly one commit's tree."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from fnmatch import fnmatchcase

from todori_core.checks.cache import Cache
from todori_core.checks.execution import combined, may_be_chance, run_once
from todori_core.checks.reading import described
from todori_core.checks.results import CheckResult, Failure
from todori_core.languages.check import READING_KINDS, Check
from todori_core.languages.reports import path_from_root
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.git import relative_path
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.project import Project
from todori_core.workspace.remembering import remembering

# Next words it one way for `dev` and another for `build`, so no committed version could pass.
_NEVER_STEADY = "next-env.d.ts"


@remembering()
def run_checks(
    project: Project,
    checks: list[Check],
    commit: str,
    baseline: Iterable[CheckResult] | None = None,
    reuse: Callable[[CheckResult], bool] = lambda result: True,
    *,
    may_install: bool = False,
) -> list[CheckResult]:
    """One result per check, in order, from the gate's checkout. `reuse` says which kept results will do.

    With `may_install`, the commit's own dependencies are installed there first. Raises EquipError.
    """
    if not checks:
        return []
    run = _Run(project, commit, checks, baseline or (), may_install)
    for check in checks:
        if check.missing:
            run.results[check] = CheckResult(
                check.name, check.command, "missing", output=check.missing, inconclusive=check.missing
            )
        elif (cached := run.cache.get(check)) and reuse(cached):
            run.results[check] = cached
    pending = [check for check in checks if check not in run.results]
    # What a check writes could change the result of one that runs beside it.
    together = [check for check in pending if not (check.builds or run.cache.is_writer(check))]
    if len(together) > 1:
        run.side_by_side(together)
    for check in pending:
        if check not in run.results:
            run.alone(check)
    return [run.results[check] for check in checks]


class _Run:
    def __init__(
        self,
        project: Project,
        commit: str,
        checks: list[Check],
        baseline: Iterable[CheckResult],
        may_install: bool,
    ) -> None:
        self.project, self.commit, self.may_install = project, commit, may_install
        self.environments = {check.environment for check in checks}
        self.baseline = {result.name: result for result in baseline}
        self.cache = Cache(project, commit)
        self.results: dict[Check, CheckResult] = {}
        self.first_tries: dict[Check, CheckResult] = {}  # those that are to be run once more
        self.cancel = threading.Event()

    def side_by_side(self, checks: list[Check]) -> None:
        """Keeps each result for which the files were still the commit's."""
        from concurrent.futures import ThreadPoolExecutor

        # Tests and unknown commands may share a database or a port, so they take turns.
        queues = [[check for check in checks if check.kind not in READING_KINDS]]
        queues += [[check] for check in checks if check.kind in READING_KINDS]
        workers = max(2, min(os.cpu_count() or 2, 4))
        with unwinding_on_signals(), self._checkout() as checkout, ThreadPoolExecutor(workers) as pool:
            try:
                list(pool.map(lambda queue: self._in_turn(queue, checkout), queues))
            finally:
                self.cancel.set()

    def _in_turn(self, checks: list[Check], checkout: Checkout) -> None:
        for check in checks:
            result = run_once(checkout, check, self.cancel)
            if checkout.changes().paths:
                return
            if may_be_chance(check, result, self.baseline.get(check.name)):
                self.first_tries[check] = result
            else:
                self._keep(check, result)

    def alone(self, check: Check) -> None:
        """Run it, and once more if it has failures that might be chance."""
        result = self.first_tries.get(check) or self._on_fresh_tree(check)
        if may_be_chance(check, result, self.baseline.get(check.name)):
            # All of it runs again: alone, a test that another one breaks would pass and look flaky.
            second = self._on_fresh_tree(check)
            result = replace(combined(result, second), seconds=round(result.seconds + second.seconds, 2))
        self._keep(check, result)

    def _on_fresh_tree(self, check: Check) -> CheckResult:
        """Whatever changes is then this check's doing, and nothing that an earlier run left can help it."""
        with self._checkout() as checkout:
            result = run_once(checkout, check)
            changes = checkout.changes()
            self.cache.note_writer(check, bool(changes.paths))
        edited = [relative_path(path, self.project.prefix) for path in changes.edited]
        return _blamed(result, [path for path in edited if not _may_rewrite(check, path)])

    def _checkout(self) -> AbstractContextManager[Checkout]:
        return gate_checkout(self.project, self.commit, self.environments, may_install=self.may_install)

    def _keep(self, check: Check, result: CheckResult) -> None:
        self.results[check] = result
        self.cache.put(check, result)


def _may_rewrite(check: Check, path: str) -> bool:
    """Whether the check cannot help changing this file, as with a JUnit report that was committed."""
    reports = path_from_root(check.folder, check.junit.replace("**/", "*"))
    return path.endswith(_NEVER_STEADY) or fnmatchcase(path, reports)


def _blamed(result: CheckResult, edited: list[str]) -> CheckResult:
    if not edited:
        return result
    message = (
        "the check changed this file. Make that edit, or give it a command that only reads under [checks]"
    )
    failures = [Failure(f"{path}: changed by the check", path, None, message) for path in edited]
    return replace(
        result,
        status="failed" if result.ok else result.status,
        failures=[*failures, *result.failures],
        output=f"{described(failures)}\n{result.output}".strip(),
    )
