"""Showing that each check sees Todori's checkout: it must notice when the code there is broken.

One that notices nothing either looks elsewhere or uses none of that code, so only evidence stops a sprint.
"""

import re

from todori_core import __version__
from todori_core.checks import inputs
from todori_core.checks.results import CheckResult
from todori_core.checks.sight import causes
from todori_core.checks.sight.canary import MOST_BROKEN, Canary, broken
from todori_core.checks.sight.code import Code
from todori_core.checks.sight.imports import Package, imported_packages, locate
from todori_core.languages.check import Check
from todori_core.languages.table import TOOLS
from todori_core.workspace.files import content_of, write_atomically
from todori_core.workspace.processes import unwinding_on_signals
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

_MOST_SUSPECTS = 3
_PASSED_TALLY = re.compile(r"(?m)^[= ]*[1-9]\d* passed\b|^Tests:? +[1-9]\d* passed\b|^[1-9]\d* examples?, 0 ")


def require_sight(project: Project, checks: list[Check], commit: str, baseline: list[CheckResult]) -> None:
    """Raises TodoriError for a check that passes on other code than the commit's that it is given."""
    if project.settings.trust_checks:
        return
    for check, result in zip(checks, baseline, strict=True):
        if _could_pass_falsely(check, result):
            with unwinding_on_signals():
                _show_once(Code(project, commit, check), result)


def _could_pass_falsely(check: Check, baseline: CheckResult) -> bool:
    compiled_here = check.steps and all(step.tool and TOOLS[step.tool].compiles for step in check.steps)
    passes = baseline.ok if baseline.tests is None else "passed" in baseline.tests.values()
    return check.kind in ("tests", "custom") and not compiled_here and passes and baseline.status != "timeout"


def _show_once(code: Code, baseline: CheckResult) -> None:
    """Sight holds while the check's set-up stays the same. An open question, only while the tests do too."""
    project, check = code.project, code.check
    if not code.sources:
        return
    installed, scripts = inputs.installed(project.root, check), [check.scripts, code.scripts]
    seen = digest(__version__, check.command, check.environment, installed, scripts, project.settings.prepare)
    runs_tests = check.kind == "tests" or baseline.tests
    undecided = digest(seen, code.sources, [code.files[path] for path in code.tests if runs_tests])
    note = project.scratch("sight") / digest(check.folder, check.name)
    if content_of(note) not in (seen.encode(), undecided.encode()):
        write_atomically(note, seen if _sees(code, baseline) else undecided)


def _sees(code: Code, baseline: CheckResult) -> bool:
    """False where nothing tells either way. Raises where it is shown to look elsewhere."""
    passing = code.passing_files(baseline)
    packages = imported_packages(code, passing)
    sources = [*(package.entry for package in packages if package.is_python), *code.sources[:MOST_BROKEN]]
    with broken(code, sources, baseline) as canary:
        packages = locate(code, canary.checkout, packages)
        detour = None if canary.noticed else causes.detour(code, canary)
    suspects = [package for package in packages if package.found_at]
    if canary.noticed:  # one package's failure may hide that another comes from elsewhere
        for package in suspects[:_MOST_SUSPECTS]:
            _require_package(code, baseline, package)
        return True
    # TypeScript drops an import of mere types, so there the name alone is no evidence.
    if loaded := suspects or [package for package in packages if package.is_python]:
        raise causes.refusal(code, detour or causes.misplaced(code, canary.checkout, loaded[0]))
    if detour or _reports_tests(code, canary):
        _require_tests(code, baseline, sources, detour)
    return False


def _require_package(code: Code, baseline: CheckResult, package: Package) -> None:
    """The runner may have a search path of its own, so only a run can tell."""
    files = [package.entry] if package.is_python else [*filter(package.holds, code.sources)][:MOST_BROKEN]
    if files:
        with broken(code, files, baseline) as canary:
            if not canary.noticed:
                raise causes.refusal(code, causes.misplaced(code, canary.checkout, package))


def _require_tests(
    code: Code, baseline: CheckResult, sources: list[str], detour: causes.Cause | None
) -> None:
    """The check has noticed no source. It must then notice the tests, and those must need no source."""
    passing = code.passing_files(baseline)
    with broken(code, [*sources, *passing, *code.tests[:MOST_BROKEN]], baseline) as canary:
        if not canary.noticed:
            if detour or passing or (code.check.kind == "tests" and 0 < len(code.tests) <= MOST_BROKEN):
                raise causes.refusal(code, detour or causes.UNKNOWN)
        elif detour and not passing:  # its report names no file, so any of them may have run
            packages = locate(code, canary.checkout, imported_packages(code, list(code.test_texts)))
            if baseline.tests and any(package.is_python for package in packages):
                raise causes.refusal(code, detour)


def _reports_tests(code: Code, canary: Canary) -> bool:
    return bool(code.tests and (canary.result.tests or _PASSED_TALLY.search(canary.result.output)))
