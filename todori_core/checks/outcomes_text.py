"""What became of each test, for runners that only print it. Each reader gives None for another's output."""

import re
from collections.abc import Callable
from dataclasses import replace

from todori_core.checks.outcomes import Case
from todori_core.languages.check import Outcome


def printed_cases(output: str) -> list[Case] | None:
    readers: list[Callable[[str], list[Case] | None]] = [_cargo, _go, _unittest, _tap, _ticks]
    found = [cases for reader in readers if (cases := reader(output)) is not None]
    return [case for cases in found for case in cases] if found else None


def _case(name: str, outcome: Outcome, detail: str = "") -> Case:
    lines = [line.strip() for line in detail.splitlines() if line.strip()]
    telling = (
        line for line in lines if re.search(r"^\w*(Error|Exception)\b|^assert|^error:|_test\.go:", line)
    )
    return Case(name, outcome, "", next(telling, lines[-1] if lines else ""), detail.strip("\n"))


def _cargo(output: str) -> list[Case] | None:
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
            cases.append(_case(f"{target}::{steady}", outcomes[said], details.get(name, "")))
        if "running " in part and "\ntest result:" not in part:
            cases.append(Case(target, "failed", "", "the tests ended early", part[-2000:], is_test=False))
    return cases


def _go(output: str) -> list[Case] | None:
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
            _case(f"{end[2]}::{name}", outcomes[said], details.get(name) or panic) for said, name in results
        ]
        if end[1] == "FAIL" and (panic or all(said != "FAIL" for said, _ in results)):
            message = panic.strip() or end[3].strip(" \t[]")
            cases.append(Case(end[2], "failed", "", message, is_test=False))
    return cases


def _unittest(output: str) -> list[Case] | None:
    total = re.search(r"(?m)^Ran (\d+) tests? in ", output)
    if not total:
        return None
    cases = {}
    for part in re.split(r"(?m)^(?=\w+ \([\w.]+\))", output.partition("\n" + "=" * 70)[0]):
        if named := re.match(r"(\w+) \(([\w.]+)\)", part):
            name = _unittest_id(named[1], named[2])
            cases[name] = Case(
                name, "skipped" if re.search(r"\.\.\. (skipped|expected fail)", part) else "passed"
            )
    for block in output[: total.start()].split("=" * 70 + "\n")[1:]:
        if named := re.match(r"(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)", block):
            name = _unittest_id(named[1], named[2]) + named[3]
            case = _case(name, "failed", block.replace("-" * 70, ""))
            cases[name] = replace(case, is_test="_FailedTest" not in name, in_set_up=", in setUp\n" in block)
    # Without -v only the count tells of the passing ones.
    unnamed = int(total[1]) - len(cases)
    skipped = sum(map(int, re.findall(r"(?:skipped|expected failures)=(\d+)", output[total.end() :])))
    counted = [Case(f"unnamed[{n}]", "skipped" if n < skipped else "passed") for n in range(unnamed)]
    return [*cases.values(), *counted]


def _unittest_id(name: str, group: str) -> str:
    return f"{group.removesuffix('.' + name)}::{name}"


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
                _case(name, "skipped" if note else "failed" if bad else "passed", detail if bad else "")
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
