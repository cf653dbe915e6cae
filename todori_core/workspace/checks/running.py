"""Running checks so that each result belongs to exactly one commit's tree."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from todori_core.workspace.checkouts import Checkout, checkout
from todori_core.workspace.checkouts.restoring import Changes
from todori_core.workspace.checks.cache import Cache
from todori_core.workspace.checks.execution import execute
from todori_core.workspace.checks.model import READING_KINDS, Check, CheckResult, Failure
from todori_core.workspace.checks.reading import described
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.project import Project

# Next words it one way for `dev` and another for `build`, so no committed version could pass.
_NEVER_STEADY = "next-env.d.ts"


def run_checks(
    project: Project,
    checks: list[Check],
    commit: str,
    baseline: Iterable[CheckResult] | None = None,
    reuse: Callable[[CheckResult], bool] = lambda result: True,
) -> list[CheckResult]:
    """One result per check, in order. `reuse` says which cached results will do."""
    if not checks:
        return []
    run = _Run(project, commit, {result.name: result for result in baseline or ()})
    for check in checks:
        if check.missing:
            run.results[check] = CheckResult(
                check.name, check.command, "missing", output=check.missing, inconclusive=check.missing
            )
        elif (cached := run.cache.get(check)) and reuse(cached):
            run.results[check] = cached
    pending = [check for check in checks if check not in run.results]
    # A build would replace the output that the user's dev server or deployment is using.
    together = [check for check in pending if not (check.builds or run.cache.is_writer(check))]
    if together:
        run.side_by_side(together)
    for check in pending:
        if check not in run.results:
            run.alone(check)
    return [run.results[check] for check in checks]


class _Run:
    def __init__(self, project: Project, commit: str, baseline: dict[str, CheckResult]) -> None:
        self.project, self.commit, self.baseline = project, commit, baseline
        self.cache = Cache(project, commit)
        self.results: dict[Check, CheckResult] = {}
        self.cancel = threading.Event()
        self.disturbed: tuple[Checkout, Changes] | None = None  # the user's checkout, if it changed

    def side_by_side(self, checks: list[Check]) -> None:
        """Keeps the results that no change disturbed."""
        # Tests and unknown commands may share a database or a port, so they take turns.
        lanes = [[check for check in checks if check.kind not in READING_KINDS]]
        lanes += [[check] for check in checks if check.kind in READING_KINDS]
        workers = max(2, min(os.cpu_count() or 2, 4))
        with unwinding_on_signals(), checkout(self.project, self.commit) as place:
            with ThreadPoolExecutor(workers) as pool:
                try:
                    list(pool.map(lambda lane: self._in_turn(lane, place), lanes))
                finally:
                    self.cancel.set()
            if place.root == self.project.root and not all(check in self.results for check in checks):
                self.disturbed = (place, place.changes())

    def _in_turn(self, checks: list[Check], place: Checkout) -> None:
        for check in checks:
            result = execute(self.project, check, place.root, self.baseline.get(check.name), self.cancel)
            if not place.is_undisturbed():
                return
            self._keep(check, result)

    def alone(self, check: Check) -> None:
        """On the scratch checkout and by itself, whatever changes is this check's doing."""
        with checkout(self.project, self.commit, scratch=True) as place:
            result = execute(self.project, check, place.root, self.baseline.get(check.name))
            changes = place.changes()
            if self.disturbed:
                users, seen = self.disturbed
                users.put_back(seen, changes, place.root, self.project)
            self.cache.note_writer(check, bool(changes) or not place.is_undisturbed())
        edited = sorted(path for path in changes if path in place.files and not path.endswith(_NEVER_STEADY))
        self._keep(check, _blamed(result, edited))

    def _keep(self, check: Check, result: CheckResult) -> None:
        self.results[check] = result
        self.cache.put(check, result)


def _blamed(result: CheckResult, edited: list[str]) -> CheckResult:
    if not edited:
        return result
    message = "the check changed this file, and a check may only read"
    failures = [Failure(f"{path}: changed by the check", path, None, message) for path in edited]
    return replace(
        result,
        status="failed" if result.ok else result.status,
        failures=[*failures, *result.failures],
        output=f"{described(failures)}\n{result.output}".strip(),
    )
