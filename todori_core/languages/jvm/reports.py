"""What Maven and Gradle report: JUnit files, Java's stack traces, and the compilers' errors."""

import glob
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.jvm.tools import GRADLE_TEST, MAVEN_TEST
from todori_core.languages.reports import Case, Report

_SOURCE = r"(?P<path>[^\s:\[][^:\n]*?\.(?:java|kts?|groovy|scala))"
DIAGNOSTIC_FORMS = (
    rf"^\[ERROR\] {_SOURCE}:\[(?P<line>\d+)(?:,\d+)?\] (?P<message>.+)"
    r"(?:\n(?:\[ERROR\])? +(?P<more>symbol: .+))?",
    rf"^\[WARNING\] {_SOURCE}:\[(?P<line>\d+)(?:,\d+)?\] (?P<message>\(\w+\) \w+: .+)",  # Checkstyle
    rf"^{_SOURCE}:(?P<line>\d+): error: (?P<message>.+)(?:\n.*\n *\^\n +(?P<more>symbol: .+))?",
    rf"^(?:e:|\[ERROR\]) {_SOURCE}(?::|: \()(?P<line>\d+)(?::|, )\d+\)?:? (?P<message>.+)",  # Kotlin
    rf"^\[ant:checkstyle\] \[\w+\] {_SOURCE}:(?P<line>\d+)(?::\d+)?: (?P<message>.+)",
    rf"^(?!w: ){_SOURCE}:(?P<line>\d+):\d+:? (?P<message>.+)",  # ktlint and detekt
    r"^(?:\[ERROR\])? {4,}(?P<path>[\w./-]+\.(?:java|kts?|gradle|xml|json|md))$",  # Spotless
)
_MAVEN_FILES = "**/*-reports/TEST-*.xml"
_GRADLE_FILES = "**/test-results/**/TEST-*.xml"
_WHOLE_CLASS = ("", "initializationError", "executionError", "classMethod")  # in the place of a test's name
_FRAME = r"\s+at (?:\S+/)?(?P<method>[^(]+)\((?P<file>[^:)]*):?(?P<line>\d*)\)"
_RUNNERS = (
    "java.",
    "jdk.",
    "sun.",
    "org.junit.",
    "org.gradle.",
    "worker.org.",
    "org.apache.maven.",
    "org.testng.",
)
_CRASH = "The forked VM terminated without properly saying goodbye"
_FAILED_STEPS = (
    r"(?m)^\[ERROR\] Failed to execute goal (?!\S*(?:surefire|failsafe))"
    r".*?on project (?P<step>[^\s:]+): (?P<why>.*)",
    r"(?m)^Execution failed for task '(?P<step>.+?)'.*\n> (?!There were failing tests)(?P<why>.*)",
)


def read_tests(report: Report) -> list[Case] | None:
    is_ours = report.tool in (MAVEN_TEST.name, GRADLE_TEST.name)
    if not is_ours and (report.tool or not re.search(r"BUILD (SUCCESS|FAIL)", report.output)):
        return None
    files = [*report.written_files(_MAVEN_FILES), *report.written_files(_GRADLE_FILES)]
    if not files:
        has_tests = re.search(r"Tests run: [1-9]|Tests are skipped|:test SKIPPED", report.output)
        return [] if is_ours and not report.exit_code and not has_tests else None
    methods, cases = _methods_by_display_name(report), []
    for file in files:
        for found in read_junit(file.read_bytes()):
            waiting = methods[found.classname, found.name, found.outcome == "failed"]
            cases.append(_case(found, waiting.pop(0) if waiting else found.name, file, report))
    return [*cases, *_other_failures(report, cases)]


def _methods_by_display_name(report: Report) -> dict[tuple[str, str, bool], list[str]]:
    """What todori.init.gradle has noted. Each key is a class, a display name, and whether the test failed."""
    methods = defaultdict(list)
    for line in (report.content(".names") or b"").splitlines():
        class_name, display_name, has_failed, method = json.loads(line)
        methods[class_name, display_name, has_failed].append(method)
    return methods


def _case(found: JUnitCase, name: str, file: Path, report: Report) -> Case:
    class_name = found.classname or found.suites[-1]
    is_test = name not in (*_WHOLE_CLASS, class_name)
    name = _steady_name(name)
    test_id = "::".join([*class_name.split("$"), name] if is_test else [class_name])
    if found.outcome != "failed":
        return Case(test_id, found.outcome, is_test=is_test)
    trace = report.tidy(found.detail).strip()
    frames = [frame for line in trace.splitlines() if (frame := re.match(_FRAME, line))]
    has_begun = any(name.partition("[")[0] in frame["method"] for frame in frames)
    path, line = _place_of(class_name, trace, file, report)
    return Case(
        test_id,
        "failed",
        path,
        report.tidy(found.message) or trace.partition("\n")[0],
        _without_runners_frames(trace),
        is_test=is_test,
        in_set_up=not has_begun and "Assert" not in found.error_type,
        line=line,
    )


def _steady_name(name: str) -> str:
    """Without the types of its parameters, an object's address, or the module that Kotlin may add."""
    name = re.sub(r"(?<=\S)[({][^(){}]*[)}](?=(\[[^\]]*\])*$)", "", name)
    return re.sub(r"@[0-9a-f]{5,8}\b|(?<=\w)\$\w+(?=\[|$)", "", name)


def _place_of(class_name: str, trace: str, file: Path, report: Report) -> tuple[str, int | None]:
    """The outermost frame of the test's class, which is the test itself or its set-up."""
    outer = class_name.partition("$")[0]
    for exception in trace.split("\nCaused by: "):
        frames = (re.match(_FRAME, line) for line in reversed(exception.splitlines()))
        for frame in filter(None, frames):
            if frame["line"] and frame["method"].startswith((f"{outer}.", f"{outer}$")):
                path = _source_path(outer, frame["file"], file, report)
                return path, int(frame["line"]) if path else None
    return "", None


def _source_path(class_name: str, file_name: str, report_file: Path, report: Report) -> str:
    """A trace has only the file's name. It lies in the report's module, mostly in its package's folder."""
    in_package = "/".join([*class_name.split(".")[:-1], file_name])
    for module in report_file.relative_to(report.root).parents:
        for wanted in (in_package, file_name):
            if found := sorted((report.root / module).glob(f"src/**/{glob.escape(wanted)}")):
                return found[0].relative_to(report.root).as_posix()
    return ""


def _without_runners_frames(trace: str) -> str:
    kept = []
    for line in trace.splitlines():
        frame = re.match(_FRAME, line)
        if not frame or not frame["method"].startswith(_RUNNERS):
            kept.append(line)
    return "\n".join(kept)


def _other_failures(report: Report, cases: list[Case]) -> Iterator[Case]:
    """An old failing test must not hide that the tests crashed, or that another module does not compile."""
    if _CRASH in report.output:
        yield Case("the tests' JVM", "failed", message="It ended before its tests did.", is_test=False)
    if any(case.outcome == "failed" for case in cases):
        for form in _FAILED_STEPS:
            for match in re.finditer(form, report.output):
                yield Case(match["step"], "failed", message=match["why"], is_test=False)
