"""What `go test` reports."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, Report, case_from_text, path_from_root


def read_tests(report: Report) -> list[Case] | None:
    cases = _printed_cases(report.output)
    return cases and [_with_place(case, report) for case in cases]


def _with_place(case: Case, report: Report) -> Case:
    """Go names only a test's file, and its package by the import path."""
    logged = re.search(r"(\S+_test\.go):(\d+): .*", case.detail)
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
