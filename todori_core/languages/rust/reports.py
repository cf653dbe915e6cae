"""What `cargo test` reports."""

import re

from todori_core.languages.check import Outcome
from todori_core.languages.reports import Case, case_from_text


def printed_cases(output: str) -> list[Case] | None:
    if not re.search(r"(?m)^running \d+ tests?$", output):
        return None
    outcomes: dict[str, Outcome] = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
    cases = []
    for part in re.split(r"(?m)^ +(?=Running |Doc-tests )", output):
        heading = re.match(r"Running .*?([\w-]+)-[0-9a-f]{16}|Doc-tests (\S+)", part)
        target = heading[1] or heading[2] if heading else "tests"
        details = dict(
            re.findall(r"(?ms)^---- ([^\n]+) stdout ----\n(.*?)(?=^---- |^failures:|^note: run)", part)
        )
        for name, said in re.findall(r"(?m)^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)", part):
            steady = re.sub(r" \(line \d+\)", "", name)
            cases.append(case_from_text(f"{target}::{steady}", outcomes[said], details.get(name, "")))
        if "running " in part and "\ntest result:" not in part:
            cases.append(Case(target, "failed", "", "the tests ended early", part[-2000:], is_test=False))
    return cases
