"""What `dotnet` reports: TRX files, .NET's stack traces, and MSBuild's errors."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from todori_core.languages.markup import xml_root
from todori_core.languages.reports import Case, Diagnostic, Report, diagnostics_in

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_PLACE = r"^ *(?:\d+>)?(?P<path>[^\s(][^\n(:]*?)(?:\((?P<line>\d+)[\d,]*\)| )"
_MESSAGE = r"(?P<message>.+?)(?: \[[^\[\n]*proj[^\[\n]*\])?$"
_FRAME = r"\s*at (?P<method>[^(]+)\(.*?\)(?: in (?P<path>.+):line (?P<line>\d+))?"
_NOT_RUN = ("NotExecuted", "Inconclusive", "Pending", "Warning")
_RUNNERS = ("System.", "Microsoft.VisualStudio.", "Xunit.", "NUnit.")


def read_diagnostics(output: str) -> list[Diagnostic]:
    """MSBuild prints each one again at its end. `dotnet format` fails for a mere warning."""
    found = _errors(output) or diagnostics_in(output, [rf"{_PLACE}: warning (?:IDE|CA|SA){_MESSAGE}"])
    return list(dict.fromkeys(found))


def _errors(output: str) -> list[Diagnostic]:
    return diagnostics_in(output, [rf"{_PLACE}: error (?!TESTERROR|run failed){_MESSAGE}"])


def read_tests(report: Report) -> list[Case] | None:
    if not report.tool.startswith("dotnet-test") and (report.tool or ".trx" not in report.output):
        return None
    files = report.written_files("**/*.trx")
    if not files:
        return None
    found = [entry for file in files for entry in _cases_in(xml_root(file.read_bytes()), report)]
    # A test runs once for each target framework, and their files are written in any order.
    cases = [case for _, case in sorted(found, key=lambda entry: (entry[0], entry[1].id))]
    if "Test Run Aborted" in report.output:
        cases.append(Case("the test host", "failed", message="It ended before its tests did.", is_test=False))
    # An old failing test must not hide that another project does not compile.
    if any(case.outcome == "failed" for case in cases) and _errors(report.output):
        cases.append(Case("the build", "failed", message="A project does not compile.", is_test=False))
    return cases


def _cases_in(run: "Element", report: Report) -> Iterator[tuple[str, Case]]:
    """Each with the path of its assembly."""
    methods = {test.get("id"): test.find("TestMethod") for test in run.iter("UnitTest")}
    for result in run.iter("UnitTestResult"):
        method = methods.get(result.get("testId"))
        if method is not None and result.find("InnerResults") is None:  # else its rows follow
            yield method.get("codeBase", ""), _case(result, method, report)


def _case(result: "Element", method: "Element", report: Report) -> Case:
    test_id, class_name, name = _names_of(result, method)
    is_test = bool(class_name)  # xUnit reports a failed clean-up as a test of no class
    if result.get("outcome") == "Passed":
        return Case(test_id, "passed", is_test=is_test)
    if result.get("outcome") in _NOT_RUN:
        return Case(test_id, "skipped", is_test=is_test)
    message = report.tidy(result.findtext("Output/ErrorInfo/Message", "")).strip()
    trace = report.tidy(result.findtext("Output/ErrorInfo/StackTrace", ""))
    frames = [frame for line in trace.splitlines() if (frame := re.match(_FRAME, line))]
    ours = [frame for frame in frames if not frame["method"].startswith(_RUNNERS)]
    own = [frame for frame in ours if name in frame["method"]]
    placed = [frame for frame in own or ours if frame["path"]]
    path, line = "", None
    if placed:  # a deterministic build writes /_/ for the repository's root
        path, line = report.locate(placed[-1]["path"].removeprefix("/_/")), int(placed[-1]["line"])
    detail = "\n".join([message, *(frame[0] for frame in ours)])
    return Case(test_id, "failed", path, message, detail, is_test, in_set_up=not own, line=line)


def _names_of(result: "Element", method: "Element") -> tuple[str, str, str]:
    """The test's id, its class and its method. Adapters differ in which of them they put into which name."""
    written = method.get("className", "")
    class_name = re.split(r"[(,<`]", written)[0]
    name = method.get("name", "").removeprefix(f"{written}.")
    if called := re.fullmatch(r"(\w+)(<.*>)? ?\(.*\)", name, re.DOTALL):
        name = called[1]
    shown = result.get("testName", "").removeprefix(f"{written}.")
    arguments = [*re.findall(r"\((.+)\)$", written), *re.findall(r"(?s)\((.+)\)$", shown.removeprefix(name))]
    test_id = "::".join([*filter(None, class_name.split("+")), name])
    return test_id + "".join(f"[{part}]" for part in arguments), class_name, name
