"""One pass of the checks over a tree, and who answers for each failure."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property

from todori_core.audit.scope import GATED, Scopes
from todori_core.audit.state import CheckRun, Scope, Smoke
from todori_core.checks.comparison import new_failures, unchecked
from todori_core.checks.diagnostics import ALARMING
from todori_core.checks.reading import headline
from todori_core.checks.results import CheckResult, Failure
from todori_core.checks.running import run_checks
from todori_core.languages.check import READING_KINDS, Check
from todori_core.languages.survey import upwards
from todori_core.memory import builds
from todori_core.sprint.state import OLD_FAILURES
from todori_core.text import abridged, location, one_line
from todori_core.workers import diffs

LISTED = 20
_TEST_AFFIX = re.compile(r"^tests?_|[._](tests?|spec)$")
_IMPORT = re.compile(r"(?m)^\s*(?:from|import|use|mod)\s.*|\b(?:from\s+|(?:require|import)\()['\"].*")


@dataclass
class Pass:
    """Charge every ticket first: the other methods deal with what is then left."""

    scopes: Scopes
    checks: list[Check]
    scope: Scope  # any one on this tree
    charged: set[str] = field(default_factory=set)
    _named: set[str] = field(default_factory=set)  # charged by `charge`, which does not guess
    _imported: dict[str, set[str]] = field(default_factory=dict)

    @cached_property
    def red(self) -> list[tuple[Check, CheckResult]]:
        pairs = zip(self.checks, self.results, strict=True)
        return [(check, result) for check, result in pairs if result.status in ("failed", "timeout")]

    def charge(self, task: int, scope: Scope) -> list[str]:
        """The failures that this ticket answers for."""
        faults = []
        for check, result in self.red:
            own = [failure for failure in result.failures if self._concerns(check, failure, scope)]
            if own and (older := self._before_the_gate(task, check, scope)):
                renamed = diffs.renames(self.scopes.git, scope["base"], scope["revision"])
                fresh = set(new_failures(older, result, renamed))
                own = [failure for failure in own if failure in fresh]
            elif len(own) < len(result.failures) and self._is_all_uncommitted_work(scope):
                own += new_failures(self._at(check, "HEAD"), result)
            self._named.update(_identity(check, failure) for failure in own)
            faults += self._charged_with(check, own)
        return list(dict.fromkeys(faults))

    def charge_by_import(self, scope: Scope) -> list[str]:
        """A failed test with no better owner goes to the work that it imports, if no gate saw that."""
        sources, faults = _sources(scope), []
        for check, result in self.red:
            if check.kind == "tests" and scope["source"] not in GATED:
                left = [item for item in result.failures if _identity(check, item) not in self._named]
                own = [item for item in left if item.path and sources & self._imports(item)]
                faults += self._charged_with(check, own)
        return list(dict.fromkeys(faults))

    def red_tests(self, *, naming_no_file: bool = False) -> list[str]:
        """The checks that run code and fail, with no ticket to answer for it."""
        names = []
        for check, result in self.red:
            left = self._unowned(check, result)
            if check.kind in ("tests", "custom") and (left or not result.failures):
                located = any(failure.path for failure in result.failures) and result.status != "timeout"
                names += [] if naming_no_file and located else [check.name]
        return names

    def untested(self, scope: Scope) -> list[str]:
        """Why the checks say nothing of this work. What the gate has tested needs only their tools."""
        pairs = list(zip(self.checks, self.results, strict=True))
        none_ran = all(result.status == "missing" for result in self.results)
        unfinished = ("missing",) if scope["source"] in GATED else ("missing", "failed", "timeout")
        return [
            f"{check.name} could not check this work. {result.inconclusive}"
            for check, result in pairs
            if (check.kind == "tests" or none_ran) and result.status in unfinished and result.inconclusive
            if not scope["files"] or any(check.folder in upwards(path) for path in scope["files"])
        ]

    def test_outcomes(self) -> dict[str, str]:
        return {test: outcome for result in self.results for test, outcome in (result.tests or {}).items()}

    def as_smoke(self) -> Smoke:
        runs = []
        for check, result in zip(self.checks, self.results, strict=True):
            unowned = sorted(self._unowned(check, result), key=_is_chatter)
            if check.kind == "build" and len(unowned) < len(result.failures):
                unowned = [failure for failure in unowned if failure.path]  # the rest is its log
            left = [one_line(headline(failure), 200) for failure in unowned]
            if result.status in ("failed", "timeout") and not result.failures:
                left = [result.inconclusive or "It failed."]
            left = abridged(left, LISTED)
            runs.append(
                CheckRun(
                    name=check.name,
                    command=check.command,
                    status=result.status,
                    seconds=result.seconds,
                    output=result.output,
                    unowned=left,
                )
            )
        return Smoke(
            revision=self.scope["revision"],
            at_head=self.scope["at_head"] or not self.scopes.uncommitted,
            checks=runs,
            unchecked=unchecked(self.checks, self.results),
            charged=sorted(self.charged),
        )

    @cached_property
    def results(self) -> list[CheckResult]:
        return run_checks(self.scopes.project, self.checks, self.scope["revision"])

    def _charged_with(self, check: Check, failures: list[Failure]) -> list[str]:
        self.charged.update(_identity(check, failure) for failure in failures)
        return [_charge_text(check, failure) for failure in failures]

    def _unowned(self, check: Check, result: CheckResult) -> list[Failure]:
        return [failure for failure in result.failures if _identity(check, failure) not in self.charged]

    def _concerns(self, check: Check, failure: Failure, scope: Scope) -> bool:
        files = scope["files"]
        if failure.path in files:
            return True
        if check.kind in READING_KINDS and failure.path:
            return False
        said = f"{failure.message}\n{failure.detail}"
        if any(_names(said, posixpath.relpath(path, check.folder)) for path in files):
            return True
        return check.kind == "tests" and _TEST_AFFIX.sub("", _module(failure.path)) in _sources(scope)

    def _imports(self, failure: Failure) -> set[str]:
        if failure.path not in self._imported:
            text = (self.scopes.git.file_at(self.scope["revision"], failure.path) or b"").decode(
                errors="replace"
            )
            self._imported[failure.path] = set(re.findall(r"[\w-]+", " ".join(_IMPORT.findall(text))))
        return self._imported[failure.path]

    def _before_the_gate(self, task: int, check: Check, scope: Scope) -> CheckResult | None:
        """The result before the ticket, if the gate let old failures by. It is usually still in the cache."""
        build = builds.load(self.scopes.board, task)
        if scope["source"] == "built" and build and build.checks.get(check.name) == OLD_FAILURES:
            return self._at(check, scope["base"]) if scope["commits"] else None
        return None

    def _is_all_uncommitted_work(self, scope: Scope) -> bool:
        changed = [] if scope["at_head"] else self.scopes.uncommitted
        return bool(changed) and set(changed) <= set(scope["files"])

    def _at(self, check: Check, revision: str) -> CheckResult:
        return run_checks(self.scopes.project, [check], revision)[0]


def _identity(check: Check, failure: Failure) -> str:
    return f"{check.name} {failure.key}"


def _is_chatter(failure: Failure) -> bool:
    """Each line of an unknown tool stands for a failure, also one that only tells of its progress."""
    return not (failure.path or ALARMING.search(failure.message))


def _names(text: str, path: str) -> bool:
    return path in text and bool(re.search(rf"(?<![\w./-])(\./)?{re.escape(path)}(?![\w/-]|\.\w)", text))


def _sources(scope: Scope) -> set[str]:
    return {name for name in map(_module, scope["files"]) if not _TEST_AFFIX.search(name)}


def _module(path: str) -> str:
    """The name by which other code knows the file."""
    folder, name = posixpath.split(path)
    stem = name.rpartition(".")[0] or name
    return posixpath.basename(folder) if stem in ("__init__", "index", "mod") and folder else stem


def _charge_text(check: Check, failure: Failure) -> str:
    """It goes on the ticket, so it quotes nothing that the project's own code printed."""
    place = location(failure.path, failure.line)
    known = bool(check.steps) and all(step.tool for step in check.steps)
    if "::" in failure.key:
        what = failure.key.removeprefix(f"{failure.path}::")
    else:
        what = failure.message if check.kind in READING_KINDS or (known and check.kind == "build") else ""
    return one_line(f"{place}{check.name} fails{f': {what}' if what else ''}", 300)
