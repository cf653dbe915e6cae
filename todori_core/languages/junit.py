"""The one reader of JUnit XML, which most test runners can write."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, Report


@dataclass(frozen=True)
class JUnitCase:
    """One `<testcase>`. Runners differ in what they put where, so each language makes its own ids."""

    suites: tuple[str, ...]  # the names of the suites around it, the outermost first
    classname: str
    name: str
    file: str
    outcome: Outcome
    is_error: bool = False  # it has an `<error>`, where an assertion would have left a `<failure>`
    error_type: str = ""
    message: str = ""
    detail: str = ""
    printed: str = ""


def read_junit(content: bytes) -> list[JUnitCase]:
    """Raises ValueError for a file that is cut short, or is something else."""
    from junitparser import JUnitXml, JUnitXmlError

    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # what follows works on single bytes
        content = re.sub(r"^<\?xml.*?\?>", "", content.decode("utf-16")).encode()
    # XML cannot hold the escape that starts a colour, so runners spell it out, or break the file with it.
    plain = re.sub(rb"(#x1B|\x1b|&#27;|&#x1[bB];)\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]", b"", content)
    try:
        document = JUnitXml.fromstring(plain.strip())
    except (JUnitXmlError, SyntaxError) as error:
        raise ValueError(str(error)) from None
    return _cases_in(document, ())


def cases_in_files(report: Report, files: Iterable[Path]) -> list[Case]:
    """For a runner of which nothing else is known. Raises ValueError."""
    cases = []
    for file in files:
        for found in read_junit(file.read_bytes()):
            path = report.locate(found.file) if found.file else ""
            groups = [found.classname] if found.classname else found.suites[-1:]
            test_id = "::".join(dict.fromkeys(filter(None, [path, *map(report.tidy, groups), found.name])))
            detail = report.tidy(found.detail)
            message = report.tidy(found.message) or detail.strip().partition("\n")[0]
            # An error may only be a name that the old code lacks, which would prove nothing.
            cases.append(Case(test_id, found.outcome, path, message, detail, in_set_up=found.is_error))
    return cases


def _cases_in(suite: Any, names: tuple[str, ...]) -> list[JUnitCase]:
    """Iterating over a suite would also give the cases of its inner suites, without their names."""
    from junitparser import TestCase, TestSuite

    cases = [_case(case, names) for case in suite.iterchildren(TestCase)]
    for inner in suite.iterchildren(TestSuite):
        cases += _cases_in(inner, (*names, inner.name or ""))
    return cases


def _case(case: Any, suites: tuple[str, ...]) -> JUnitCase:
    from junitparser import Error, Failure

    names = (suites, case.classname or "", case.name or "", case._elem.get("file", ""))
    problems = [result for result in case.result if isinstance(result, Failure | Error)]
    if not problems:
        # GoogleTest and CTest mark a disabled test by this attribute alone.
        is_skipped = case.is_skipped or case._elem.get("status") in ("notrun", "disabled", "skipped")
        return JUnitCase(*names, "skipped" if is_skipped else "passed", printed=case.system_out or "")
    problem = problems[0]
    return JUnitCase(
        *names,
        "failed",
        is_error=isinstance(problem, Error),
        error_type=problem.type or "",
        message=problem.message or "",
        detail=problem.text or "",
        printed=case.system_out or "",
    )
