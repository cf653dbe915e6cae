"""Turning what one step printed and reported into tests and failures."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import ParseError

from todori_core.checks.diagnostics import ALARMING, diagnostics, located, position, unknown_lines
from todori_core.checks.outcomes import Case, jest_cases, pytest_cases
from todori_core.checks.outcomes_text import printed_cases
from todori_core.checks.results import Failure
from todori_core.languages.check import READING_KINDS, Outcome, Step
from todori_core.text import STAND_IN, location, one_line, printable
from todori_core.workspace.toolchains.survey import upwards
from todori_core.workspace.toolchains.tools import TOOLS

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
_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
# npm's complaint about a variable that we set for pnpm.
_OUR_DOING = re.compile(r'(?m)^npm warn Unknown env config "verify-deps-before-run".*\n')
_VITE_ERROR = "\nerror during build:\n"
_GAVE_UP = re.compile(
    r"errors prevented further checking|Oops! Something went wrong|^ruff failed|! stopping after \d",
    re.MULTILINE,
)


@dataclass
class Reading:
    """What the steps of one run have shown so far."""

    root: Path
    folder: str
    failures: list[Failure] = field(default_factory=list)
    tests: dict[str, Outcome] | None = None
    gave_up: bool = False
    _seen: Counter[str] = field(default_factory=Counter)

    def tidy(self, text: str) -> str:
        """Plain text with paths as seen from the check's folder, wherever the tree lay."""
        here, up = self.root / self.folder, "../" * len(Path(self.folder).parts)
        text = _ESCAPES.sub("", text).replace("\r\n", "\n").replace(f"file://{self.root}/", f"{self.root}/")
        text = _OUR_DOING.sub("", text)
        return printable(text.replace(f"{here}/", "").replace(f"{self.root}/", up).replace(str(here), "."))

    def locate(self, path: str) -> str:
        """A runner names files from where its configuration lies, which may be further up."""
        guesses = [located(folder, path) for folder in upwards(self.folder)]
        return next((guess for guess in guesses if os.path.exists(self.root / guess)), guesses[0])

    def add(self, step: Step, code: int, output: str, report: Path) -> None:
        cases = self._reported(report)
        if cases is None:
            cases = printed_cases(output)
        failures = [] if cases is None else self._add_cases(cases)
        if code:
            output = output.rpartition(_VITE_ERROR)[2]  # the files named before it have only warnings
            failures += self._explained(step, output, bool(failures))
            if not failures:
                # Where the tests passed, something else is to blame, such as a coverage threshold.
                said = output if cases is None else "\n".join(filter(ALARMING.search, output.splitlines()))
                failures = unknown_lines(said, self.folder)
                failures.append(
                    Failure(f"exit code of step {report.name}", message=f"ended with exit code {code}")
                )
                self.gave_up |= bool(step.tool) and TOOLS[step.tool].kind in READING_KINDS
            self.gave_up |= bool(_GAVE_UP.search(output))
        self.failures += [failure for failure in failures if not failure.path.startswith(_NOT_THE_PROJECTS)]

    def _explained(self, step: Step, output: str, tests_failed: bool) -> list[Failure]:
        """Failures other than those of tests."""
        unhandled = re.findall(r"(?m)^⎯+ (?:Unhandled Rejection|Uncaught Exception) ⎯+\n(.*)", output)
        failures = [Failure(message, message=message) for message in unhandled]
        if "[build failed]" in output or (step.tool and not tests_failed):
            failures += diagnostics(_without_test_logs(output), self.folder)
        return failures

    def _reported(self, report: Path) -> list[Case] | None:
        for suffix, reader in ((".xml", pytest_cases), (".json", jest_cases)):
            with suppress(OSError, ValueError, KeyError, ParseError):  # none, or one cut short
                return list(reader(report.with_suffix(suffix).read_bytes(), self.locate, self.tidy))
        return None

    def _add_cases(self, cases: list[Case]) -> list[Failure]:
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
                path, line = self._place(case)
                detail = shortened(case.detail, _DETAIL_LIMIT)
                failures.append(
                    Failure(name, path, line, one_line(case.message, 300), detail, case.in_set_up)
                )
        return failures

    def _place(self, case: Case) -> tuple[str, int | None]:
        places = [position(line, self.folder) for line in case.detail.splitlines()]
        if case.path:
            return next((place for place in places if place[0] == case.path), (case.path, None))
        path, line = next((place for place in places if place[0]), ("", None))
        if path.endswith("_test.go"):  # Go names only the file, and the package by its import path
            parts = case.id.partition("::")[0].split("/")
            guesses = (
                located(self.folder, "/".join([*parts[n:], Path(path).name])) for n in range(len(parts))
            )
            path = next((guess for guess in guesses if (self.root / guess).is_file()), path)
        return path, line


def _without_test_logs(output: str) -> str:
    return re.sub(r"(?m)^ +\S+_test\.go:\d+: .*$", "", output)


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
