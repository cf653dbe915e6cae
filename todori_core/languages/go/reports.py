"""What `go test` reports: its JSON, or its text where some other command has started it."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, Report, case_from_text, path_from_root

_OUTCOMES: dict[str, Outcome] = {"pass": "passed", "fail": "failed", "skip": "skipped"}


def read_tests(report: Report) -> list[Case] | None:
    events = report.content(".out")
    cases = _printed_cases(report.output) if events is None else _reported_cases(events, report)
    return cases and [_with_place(case, report) for case in cases]


def _reported_cases(events: bytes, report: Report) -> list[Case]:
    printed: dict[str, str] = defaultdict(str)  # by test, and by package for what is no test's
    outcomes: dict[str, Outcome] = {}
    for line in events.decode(errors="replace").split("\n"):
        if not line.startswith("{"):  # before 1.24, a package that does not build is told of in plain text
            if unbuilt := re.match(r"FAIL\t(\S+) (\[.*\])", line):
                outcomes[unbuilt[1]], printed[unbuilt[1]] = "failed", unbuilt[2]
            continue
        event = json.loads(line)
        package = event.get("Package") or event.get("ImportPath", "").partition(" ")[0].removesuffix("_test")
        name = "::".join(filter(None, [package, event.get("Test")]))
        if event["Action"] == "run":
            outcomes[name] = "failed"  # unless it comes to an end
        elif event["Action"] in _OUTCOMES:
            outcomes[name] = _OUTCOMES[event["Action"]]
        elif not re.match(r" *(=== |--- )", event.get("Output", "")):
            printed[name] += event.get("Output", "")
    with_failed_test = {
        name.partition("::")[0] for name in outcomes if "::" in name and outcomes[name] == "failed"
    }
    cases = []
    for name, outcome in outcomes.items():
        if "::" in name:
            cases.append(
                case_from_text(name, outcome, report.tidy(printed[name]) if outcome == "failed" else "")
            )
        elif outcome == "failed" and name not in with_failed_test:
            cases.append(replace(case_from_text(name, outcome, report.tidy(printed[name])), is_test=False))
    return cases


def _with_place(case: Case, report: Report) -> Case:
    """Go names only a test's file, and its package by the import path."""
    logged = re.search(r"(\S+_test\.go):(\d+): .*", case.detail)
    if not case.is_test and (error := re.search(r"(?m)^(\S+\.go):(\d+):\d+: .*", case.detail)):
        return replace(case, path=report.locate(error[1]), line=int(error[2]), message=error[0])
    if logged is None:
        return case
    parts, name = case.id.partition("::")[0].split("/"), PurePosixPath(logged[1]).name
    for start in range(len(parts) + 1):
        path = path_from_root(report.folder, "/".join([*parts[start:], name]))
        if (report.root / path).is_file():
            return replace(case, path=path, line=int(logged[2]), message=logged[0])
    return case


def _printed_cases(output: str) -> list[Case] | None:
    ends = list(re.finditer(r"(?m)^(ok  |FAIL|\?   )\t(\S+)(.*)$", output))
    if not ends or (
        "=== RUN" not in output and any(end[1] == "ok  " and "no tests" not in end[3] for end in ends)
    ):
        return None  # without -v, passing tests are not named
    outcomes: dict[str, Outcome] = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}
    cases, start = [], 0
    for end in ends:
        part, start = output[start : end.start()], end.end()
        details: dict[str, str] = {}
        for name, said in re.findall(r"(?m)^=== (?:RUN|CONT|NAME) +(\S+)\n((?: +(?!--- )\S.*\n)*)", part):
            details[name] = details.get(name, "") + said
        panic = "".join(re.findall(r"(?m)^panic: .*\n", part))
        results = re.findall(r"(?m)--- (PASS|FAIL|SKIP): (\S+) \(", part)
        cases += [
            case_from_text(f"{end[2]}::{name}", outcomes[said], details.get(name) or panic)
            for said, name in results
        ]
        if end[1] == "FAIL" and (panic or all(said != "FAIL" for said, _ in results)):
            message = panic.strip() or end[3].strip(" \t[]")
            cases.append(Case(end[2], "failed", "", message, is_test=False))
    return cases
