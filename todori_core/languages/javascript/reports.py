"""What JavaScript's tools report: each runner's own report, or else its printed list; and diagnostics."""

import json
import re
from dataclasses import replace
from typing import Any

from todori_core.languages.check import Outcome
from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.reports import (
    PATH_FORM,
    USUAL_DIAGNOSTIC,
    Case,
    Diagnostic,
    Report,
    case_from_text,
    diagnostics_in,
)

_DIAGNOSTIC_FORMS = (
    rf"^{PATH_FORM}\((?P<line>\d+),\d+\): (?P<message>error .*)",  # TypeScript
    rf"^{PATH_FORM}(?::(?P<line>\d+):\d+)? (?P<message>[\w/]+) [ A-Z]*━+\n\n +[×✖] (?P<more>.*)",  # Biome
    USUAL_DIAGNOSTIC,
    rf"^\[error\] {PATH_FORM}: (?P<message>.+)",  # Prettier
    rf"^\[warn\] (?!Code style){PATH_FORM}$",
)
_ESLINT_FILE = r"(?m)^(?P<path>\S.*\.\w+)\n(?P<rows>(?: +\d+:\d+ .*\n?(?:[^/\n ].*\n)*)+)"
_ESLINT_ROW = r"(?mi)^ +(\d+):\d+ +(error|warning|Error:|Warning:) +(.*)"
_UNHANDLED_BY_VITEST = r"(?m)^⎯+ (?:Unhandled Rejection|Uncaught Exception) ⎯+\n(.*)"


def read_diagnostics(output: str) -> list[Diagnostic]:
    found = diagnostics_in(output, _DIAGNOSTIC_FORMS)
    warnings_fail = "too many warnings" in output
    for file in re.finditer(_ESLINT_FILE, output):
        for line, level, message in re.findall(_ESLINT_ROW, file["rows"]):
            if warnings_fail or level.lower().startswith("error"):
                found.append(Diagnostic(file["path"], int(line), message))
    return found


def read_tests(report: Report) -> list[Case] | None:
    if content := report.content(".json"):
        return _jest_cases(content, report)
    if (content := report.content(".jsonl")) is not None:
        return [_reported_case(json.loads(line), report) for line in content.splitlines()]
    if content := report.content(".bun.xml"):
        return [_bun_case(found, report) for found in read_junit(content)]
    cases = _tap(report.output)
    return _ticks(report.output) if cases is None else cases


def _jest_cases(content: bytes, report: Report) -> list[Case]:
    """Vitest writes the same format."""
    outcomes: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}
    cases = []
    for file in json.loads(content)["testResults"]:
        path, tests = report.locate(file["name"]), file["assertionResults"]
        for test in tests:
            detail = _without_foreign_frames(report.tidy("\n".join(test.get("failureMessages") or [])))
            name = "::".join(filter(None, [path, *test["ancestorTitles"], test["title"]]))
            outcome = outcomes.get(test["status"], "skipped")
            cases.append(Case(name, outcome, path, detail.partition("\n")[0], detail))
        if file["status"] == "failed" and not any(test["status"] == "failed" for test in tests):
            detail = _without_foreign_frames(report.tidy(file.get("message", "")))
            cases.append(Case(path, "failed", path, "the file could not be run", detail, is_test=False))
    if report.exit_code:
        for message in re.findall(_UNHANDLED_BY_VITEST, report.output):
            cases.append(Case(message, "failed", message=message, is_test=False))
    return cases


def _reported_case(line: dict[str, Any], report: Report) -> Case:
    """From one of the reporters in reporters/."""
    path = report.locate(line["file"]) if line["file"] else ""
    titles = [report.tidy(title) for title in line["titles"]]
    is_whole_file = not line["isTest"] and bool(path) and report.locate(titles[0]) == path
    detail = _without_foreign_frames(report.tidy(line["detail"]))
    if is_whole_file:  # Node has only printed why
        titles, detail = [], _without_foreign_frames(report.output)
    case = case_from_text("::".join(filter(None, [path, *titles])), line["outcome"], detail)
    return replace(case, path=path, is_test=line["isTest"], in_set_up=line["inSetUp"])


def _bun_case(found: JUnitCase, report: Report) -> Case:
    """Its outermost suite is the file. Before 1.3 it left out why a test failed, and only printed that."""
    path = report.locate(found.file or found.suites[0])
    titles = [*found.suites[1:], found.name]
    detail = report.tidy(found.detail)
    if found.outcome == "failed" and not detail:
        before = report.output.partition(f"(fail) {' > '.join(titles)}")[0]
        detail = re.split(r"(?m)^\((?:pass|fail|skip|todo)\) .*$", before)[-1]
    return replace(case_from_text("::".join([path, *titles]), found.outcome, detail), path=path)


def _without_foreign_frames(trace: str) -> str:
    return re.sub(r"(?m)^ +at .*(node_modules|node:|<anonymous>\)$).*\n?", "", trace)


def _tap(output: str) -> list[Case] | None:
    if not re.search(r"(?m)^(TAP version \d+|1\.\.\d+)$", output):
        return None
    cases: list[Case] = []
    depths: list[int] = []
    rows = r"(?mi)^( *)(not )?ok \d+ (?:- )?(.*?)( # (?:skip|todo).*)?$\n?( +---\n(?:.*\n)*? +\.\.\.$)?"
    for indent, bad, name, note, detail in re.findall(rows, output):
        # A group's line follows those of its members, which are indented further.
        index = len(cases)
        while index and depths[index - 1] > len(indent):
            index -= 1
            cases[index], depths[index] = replace(cases[index], id=f"{name}::{cases[index].id}"), len(indent)
        if "type: 'suite'" not in detail or (bad and "subtestsFailed" not in detail) or note:
            cases.append(
                case_from_text(
                    name, "skipped" if note else "failed" if bad else "passed", detail if bad else ""
                )
            )
            depths.append(len(indent))
    return cases


def _ticks(output: str) -> list[Case] | None:
    """The lists that Node's own runner, Mocha and Bun print."""
    summary = re.search(r"(?m)^(ℹ tests \d+| +\d+ passing\b| +\d+ pass$)", output)
    if not summary:
        return None
    listed, after = output[: summary.start()], output[summary.start() :]
    listed = re.split(r"(?m)^\d+ tests? (?:failed|skipped|todo):$", listed)[0]
    groups = set(re.findall(r"(?m)^ *▶ (.*)$", listed))
    signs = r"✔|✓|\(pass\)|✖|✗|\(fail\)|\d+\)|﹣|-|\(skip\)|\(todo\)"
    rows = rf"(?m)^ *({signs}) (.*?)(?: [(\[][\d.]+m?s[)\]])?( # .*)?$"
    cases = []
    for sign, name, note in re.findall(rows, listed):
        if note or sign in ("﹣", "(skip)", "(todo)") or (sign == "-" and "pending" in after):
            cases.append(Case(name, "skipped"))
        elif sign != "-" and name not in groups:
            cases.append(Case(name, "passed" if sign in ("✔", "✓", "(pass)") else "failed"))
    return cases
