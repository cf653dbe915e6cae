"""Turning what one step printed and reported into tests and failures."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from todori_core.checks.diagnostics import ALARMING, diagnostics, position, unknown_lines
from todori_core.checks.results import Failure
from todori_core.languages.check import READING_KINDS, Outcome
from todori_core.languages.junit import cases_in_files
from todori_core.languages.language import Language
from todori_core.languages.reports import Case, Report
from todori_core.languages.table import LANGUAGES, TOOLS, language_of_tool
from todori_core.text import STAND_IN, location, one_line, printable

EXCERPT_LIMIT = 4000
_DETAIL_LIMIT = 1500
# A formatter that reads every file also finds these, which come and go between two runs.
_NOT_THE_PROJECTS = (
    ".todori/",
    ".review-artifacts/",
    ".claude/ae/",
    ".claude/worktrees/",
    ".claude/settings.local",
)
# npm's complaint about a variable that we set for pnpm.
OUR_DOING = re.compile(r'(?m)^npm warn Unknown env config "verify-deps-before-run".*\n')


@dataclass
class Reading:
    """What the steps of one run have shown so far."""

    failures: list[Failure] = field(default_factory=list)
    tests: dict[str, Outcome] | None = None
    gave_up: bool = False
    _seen: Counter[str] = field(default_factory=Counter)

    def add(self, report: Report, junit: str = "") -> None:
        """`junit` is a pattern for the files that the settings name as this step's report."""
        cases = _cases_in(report, junit)
        failures = [] if cases is None else self._add_cases(cases, report.folder)
        if report.exit_code:
            failures += self._other_failures(report, cases)
        self.failures += [failure for failure in failures if not failure.path.startswith(_NOT_THE_PROJECTS)]

    def _other_failures(self, report: Report, cases: list[Case] | None) -> list[Failure]:
        """Why the step failed, beyond its tests."""
        tool, languages = TOOLS.get(report.tool), _languages_of(report)
        for possible in [tool] if tool else TOOLS.values():
            if possible.failure_follows:
                report = replace(report, output=report.output.rpartition(possible.failure_follows)[2])
        forms = [form for language in languages for form in language.gave_up_forms]
        self.gave_up |= any(re.search(form, report.output, re.MULTILINE) for form in forms)
        failed = [case for case in cases or () if case.outcome == "failed"]
        failures = []
        if tool and (not failed or (tool.compiles and not all(case.is_test for case in failed))):
            failures = diagnostics(languages[0], report.output, report.folder)
        if failed or failures:
            return failures
        self.gave_up |= tool is not None and tool.kind in READING_KINDS
        lines = report.output.splitlines()
        if cases is not None:  # the tests passed, so something else is to blame, such as their coverage
            lines = list(filter(ALARMING.search, lines))
        message = f"ended with exit code {report.exit_code}"
        return [
            *unknown_lines("\n".join(lines), report.folder),
            Failure(f"exit code of step {report.prefix.name}", message=message),
        ]

    def _add_cases(self, cases: list[Case], folder: str) -> list[Failure]:
        self.tests = self.tests or {}
        failures = []
        for case in cases:
            # An id goes into commands, briefs and commit messages, and a title may hold even a NUL.
            name = printable(re.sub(r"[\r\n]", STAND_IN, case.id))
            self._seen[name] += 1
            if self._seen[name] > 1:
                name = f"{name}[{self._seen[name]}]"
            if case.is_test:
                self.tests[name] = case.outcome
            if case.outcome == "failed":
                path, line = _place_of(case, folder)
                detail = shortened(case.detail, _DETAIL_LIMIT)
                failures.append(
                    Failure(name, path, line, one_line(case.message, 300), detail, case.in_set_up)
                )
        return failures


def _languages_of(report: Report) -> list[Language]:
    """Those whose tools the step may have run."""
    language = language_of_tool(report.tool)
    return [language] if language else list(LANGUAGES)


def _cases_in(report: Report, junit: str) -> list[Case] | None:
    """None where nothing tells of single tests, or a report was cut short."""
    if junit:
        with suppress(OSError, ValueError):
            if files := report.written_files(junit):
                return cases_in_files(report, files)
        if not report.tool:  # a known runner is told to report to Todori, and then may write no other file
            return None
    cases: list[Case] | None = None
    for language in _languages_of(report):
        with suppress(OSError, ValueError, KeyError):
            if (found := language.read_tests(report)) is not None:
                cases = [*(cases or ()), *found]
    return cases


def _place_of(case: Case, folder: str) -> tuple[str, int | None]:
    """Where the test failed: the first line of its own file that its failure names."""
    if case.line:
        return case.path, case.line
    for text in case.detail.splitlines():
        path, line = position(text, folder)
        if path and case.path in ("", path):
            return path, line
    return case.path, None


def shortened(text: str, limit: int = EXCERPT_LIMIT) -> str:
    """The start and the end, where tools put the cause and the summary."""
    text = text.strip("\n")
    return text if len(text) <= limit else f"{text[: limit // 3]}\n[…]\n{text[-limit * 2 // 3 + 6 :]}"


def described(failures: Iterable[Failure]) -> str:
    """The failures as a person or a builder would want to read them."""
    parts = []
    for failure in failures:
        if failure.detail or "::" in failure.key:
            parts.append(f"FAILED {failure.key}\n{failure.detail or failure.message}\n")
        else:
            parts.append(headline(failure))
    return shortened("\n".join(parts))


def headline(failure: Failure) -> str:
    if failure.detail or "::" in failure.key:
        return f"{failure.key}: {failure.message}".removesuffix(": ")
    if not failure.path or failure.path in failure.message:
        return failure.message or failure.key
    return location(failure.path, failure.line) + failure.message
