"""What CTest and the compilers report."""

import re
from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import Outcome
from todori_core.languages.cpp.tools import TEST_PREFIX
from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.reports import PATH_FORM, Case, Report

DIAGNOSTIC_FORMS = (
    rf"^{PATH_FORM}:(?P<line>\d+)(?::\d+)?: (?:fatal )?error: (?P<message>.+)",
    r"^CMake Error at (?P<path>[^:\n]+):(?P<line>\d+).*:\n +(?P<message>.+)",
    r"^(?:\S*ld: )?(?P<path>[^\s:]+):(?:(?P<line>\d+):|\(\S+\):)+ (?P<message>undefined reference .+)",
)
_GOOGLE_TEST = r"(?ms)^\[ RUN      \] (\S+)\n(.*?)(?:\[ +(OK|FAILED|SKIPPED) +\] \1\b|\Z)"
_GOOGLE_OUTCOMES: dict[str, Outcome] = {"OK": "passed", "SKIPPED": "skipped"}
_PLACE = r"(?m)([\w./+-]+\.(?:c|cc|cpp|cxx|h|hh|hpp))[:(](\d+)\)?:(.*(?:\n.+){0,4})"


def read_tests(report: Report) -> list[Case] | None:
    content = report.content(".ctest.xml")
    if content is None:
        return None
    # The report calls a test skipped whose program is missing.
    not_run = re.findall(r"(?m)^\s+\d+ - (.+) \(Not Run\)", report.output)
    cases = []
    for found in read_junit(content):
        if found.name in not_run:
            cases.append(
                Case(_id_of(found), "failed", "", "it could not be run", found.printed, in_set_up=True)
            )
        else:
            cases += _cases_of(found, report)
    return cases


def _id_of(found: JUnitCase) -> str:
    """Without GoogleTest's comment on a parameter, which may hold an address."""
    return TEST_PREFIX + re.split(r" +# (?:GetParam|TypeParam)", found.name)[0]


def _cases_of(found: JUnitCase, report: Report) -> Iterator[Case]:
    """The test itself, or each of GoogleTest's where it runs a whole program of those."""
    printed, own_id = report.tidy(found.printed), _id_of(found)
    inner = re.findall(_GOOGLE_TEST, printed)
    if len(inner) == 1 and "Google Test filter = " in printed:
        printed, inner = inner[0][1], []
    outcomes = [_GOOGLE_OUTCOMES.get(word, "failed") for _, _, word in inner]
    for (name, said, _), outcome in zip(inner, outcomes, strict=True):
        yield _explained(Case(f"{own_id}::{name}", outcome), said, report)
    if not inner:
        yield _explained(Case(own_id, found.outcome, message=found.message), printed, report)
    elif found.outcome == "failed" and "failed" not in outcomes:  # as when a sanitizer objects at the end
        yield _explained(Case(own_id, "failed", message=found.message, is_test=False), printed, report)


def _explained(case: Case, printed: str, report: Report) -> Case:
    if case.outcome != "failed":
        return case
    message = case.message or printed.strip().rpartition("\n")[2] or "it failed"
    case = replace(case, message=message, detail=printed.strip() or message)
    for file, line, said in re.findall(_PLACE, printed):
        path = report.locate(file)
        if not path.startswith("/") and (report.root / path).is_file():
            message = " ".join(said.split()).removeprefix("Failure ").removeprefix("FAILED: ")
            return replace(case, path=path, line=int(line), message=message or case.message)
    return case
