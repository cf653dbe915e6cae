"""What Python's tools report: pytest's JUnit file, unittest's text, and diagnostics."""

import re
from dataclasses import replace

from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.reports import (
    ARROW_DIAGNOSTIC,
    PATH_FORM,
    USUAL_DIAGNOSTIC,
    Case,
    Report,
    case_from_text,
)

DIAGNOSTIC_FORMS = (
    ARROW_DIAGNOSTIC,
    USUAL_DIAGNOSTIC,
    rf"^{PATH_FORM}: (?P<message>error: .+)",  # mypy, about a whole file
    rf"^[Ww]ould reformat:? {PATH_FORM}$",  # Ruff and Black
)


def read_tests(report: Report) -> list[Case] | None:
    content = report.content(".xml")
    if content is None:
        return _unittest(report.output)
    cases: dict[str, Case] = {}
    for found in read_junit(content):
        if not found.name:  # the test during which the run was ended
            continue
        case = _pytest_case(found, report)
        # One whose teardown fails too is listed twice.
        if case.id not in cases or cases[case.id].outcome != "failed":
            cases[case.id] = case
    return list(cases.values())


def _pytest_case(found: JUnitCase, report: Report) -> Case:
    path = report.locate(found.file) if found.file else ""
    group, module = found.classname, found.file.removesuffix(".py").replace("/", ".")
    if found.file and f"{group}.".startswith(f"{module}."):
        parts = [path, *filter(None, group.removeprefix(module).split(".")), found.name]
    elif group:  # a class has inherited the test from another file
        parts = [group, found.name]
    else:  # a file could not be collected
        parts = [path or found.name]
    if found.outcome != "failed":
        return Case("::".join(parts), found.outcome, path)
    detail = report.tidy(found.detail)
    message = report.tidy(found.message) if group else "".join(re.findall(r"(?m)^E +(.*)", detail)[-1:])
    return Case("::".join(parts), "failed", path, message, detail, bool(group), found.is_error)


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
            case = case_from_text(name, "failed", block.replace("-" * 70, ""))
            cases[name] = replace(case, is_test="_FailedTest" not in name, in_set_up=", in setUp\n" in block)
    # Without -v only the count tells of the passing ones.
    unnamed = int(total[1]) - len(cases)
    skipped = sum(map(int, re.findall(r"(?:skipped|expected failures)=(\d+)", output[total.end() :])))
    counted = [Case(f"unnamed[{n}]", "skipped" if n < skipped else "passed") for n in range(unnamed)]
    return [*cases.values(), *counted]


def _unittest_id(name: str, group: str) -> str:
    return f"{group.removesuffix('.' + name)}::{name}"
