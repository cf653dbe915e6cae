"""What ExUnit reports through formatter.exs, and what Mix prints."""

import json
import re

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, Report

_FILE = r"(?P<path>[^\s:()]+\.(?:exs?|h?eex))"
DIAGNOSTIC_FORMS = (
    # The message, an excerpt in a frame, and the place below it.
    rf"^ *error: (?P<message>.+)\n(?:.*│.*\n)* *(?:└─ )?(?:\(.+?\) )?{_FILE}:(?P<line>\d+)",
    rf"^\*\* \(\w+\) {_FILE}:(?P<line>\d+)(?::\d+)?: (?P<message>.+)",
    r"^== Compilation error in file (?P<path>.+) ==\n\*\* (?!\(\w+Error\) .*\.exs?:)(?P<message>.+)",
    rf"^{_FILE}:(?P<line>\d+)(?::\d+)?: [A-Z]: (?P<message>.+)",  # Credo
    rf"^(?: +\* )?{_FILE}$",  # the formatter
)
_OUTCOMES: dict[str, Outcome] = {"passed": "passed", "skipped": "skipped"}


def read_tests(report: Report) -> list[Case] | None:
    content = report.content(".exunit")
    if content is None:
        return None
    rows = [json.loads(line.decode(errors="replace")) for line in content.splitlines()]
    # Tests run in a random order, and those of one name are told apart by their order here.
    rows.sort(key=lambda row: (row["file"], int(row["line"]), len(row["name"]), row["name"]))
    cases = [_case(row, report) for row in rows]
    # In an umbrella, other applications' tests may have run before.
    if unloaded := re.search(r"(?m)^== Compilation error in file (.+) ==$", report.output):
        message = report.output[unloaded.end() :].strip().partition("\n")[0]
        cases.append(Case(unloaded[1], "failed", "", message, is_test=False))
    return cases


def _case(row: dict[str, str], report: Report) -> Case:
    kind, group = row["type"], row["group"]
    name = row["name"].removeprefix(f"{kind} ").removeprefix(f"{group} " if group else "")
    if kind == "doctest":  # its number changes with each example that is added above it
        name = "doctest " + re.sub(r" \(\d+\)$", "", name)
    test_id = "::".join(filter(None, [report.tidy(row["file"]), group, name]))
    if row["parameters"]:
        test_id += row["parameters"]
    return Case(
        test_id,
        _OUTCOMES.get(row["outcome"], "failed"),
        report.locate(row["file"]),
        " ".join(report.tidy(row["message"]).removeprefix("** ").split()),
        report.tidy(row["detail"]).partition("\n")[2],
        in_set_up=row["outcome"] == "invalid",
        line=int(row["failed_line"] or row["line"]),
    )
