"""What `cargo test` reports.

Stable Rust has no machine-readable report. But with `--show-output`, a test program ends by listing all that
passed and all that failed. No test runs by then, so nothing that one prints can get between those lines.
"""

import re

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, case_from_text

_HEADING = r"(?m)^ +(?:Running .*?([\w-]+)-[0-9a-f]{16}|Doc-tests (\S+))"
_RESULT = r"(?m)^test result: (?:ok|FAILED)\. .*$"
_PROGRESS = r"(?m)^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)"
_FAILURE = r"(?ms)^---- ([^\n]+) stdout ----\n(.*?)(?=^---- |^failures:|^note: run)"
_OUTCOMES: dict[str, Outcome] = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}


def printed_cases(output: str) -> list[Case] | None:
    if not re.search(r"(?m)^running \d+ tests?$", output):
        return None
    cases = []
    for target, text in _targets(output):
        *runs, unfinished = _runs(text)
        for run in runs or [unfinished]:
            cases += _cases_of(target, run)
        if not runs and "running " in unfinished:
            cases.append(
                Case(target, "failed", "", "the tests ended early", unfinished[-2000:], is_test=False)
            )
    return cases


def _targets(output: str) -> list[tuple[str, str]]:
    """Each test program's name and output. With `--quiet`, Cargo names none."""
    headings = list(re.finditer(_HEADING, output))
    if not headings:
        return [("tests", output)]
    ends = [*(heading.start() for heading in headings[1:]), len(output)]
    return [
        (heading[1] or heading[2], output[heading.end() : end])
        for heading, end in zip(headings, ends, strict=True)
    ]


def _runs(text: str) -> list[str]:
    """The text before each result, and then the rest. A result with no list before it was a test's print."""
    has_lists, runs, start = "\nsuccesses:\n" in text, [], 0
    for result in re.finditer(_RESULT, text):
        if not has_lists or "\nsuccesses:\n" in text[start : result.start()]:
            runs.append(text[start : result.start()])
            start = result.end()
    return [*runs, text[start:]]


def _cases_of(target: str, run: str) -> list[Case]:
    outcomes = {name: _OUTCOMES[said] for name, said in re.findall(_PROGRESS, run)}
    if "\nsuccesses:\n" in run:
        outcomes = {name: outcome for name, outcome in outcomes.items() if outcome == "skipped"}
        outcomes |= dict.fromkeys(_last_list(run, "successes"), "passed")
        run = run.rpartition("\nsuccesses:\n")[2]
    outcomes |= dict.fromkeys(_last_list(run, "failures"), "failed")
    details, cases = dict(re.findall(_FAILURE, run)), []
    for name, outcome in outcomes.items():
        steady = re.sub(r" \(line \d+\).*", "", name)  # a doc test is named by where it stands
        cases.append(case_from_text(f"{target}::{steady}", outcome, details.get(name, "")))
    return cases


def _last_list(run: str, heading: str) -> list[str]:
    _, found, rest = run.rpartition(f"\n{heading}:\n")
    lines = f"\n{rest}".partition("\n\n")[0].splitlines() if found else []
    return [line.strip() for line in lines if line.startswith("    ")]
