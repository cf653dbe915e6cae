"""What became of each test, read from a runner's report."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from todori_core.languages.check import Outcome

Rewrite = Callable[[str], str]


@dataclass(frozen=True)
class Case:
    id: str  # its file or package, its groups and its name, joined by `::`
    outcome: Outcome
    path: str = ""
    message: str = ""
    detail: str = ""
    is_test: bool = True  # not so for a file that could not be loaded
    in_set_up: bool = False


def pytest_cases(report: bytes, locate: Rewrite, tidy: Rewrite) -> Iterator[Case]:
    cases: dict[str, Case] = {}
    for case in _junit_cases(report, locate, tidy):  # one whose teardown fails too is listed twice
        if case.id not in cases or cases[case.id].outcome != "failed":
            cases[case.id] = case
    yield from cases.values()


def _junit_cases(report: bytes, locate: Rewrite, tidy: Rewrite) -> Iterator[Case]:
    uncoloured = re.sub(rb"#x1B\[[\d;]*m", b"", report)  # XML cannot hold an escape, so pytest spells it out
    for case in ElementTree.fromstring(uncoloured).iter("testcase"):
        file, group, name = case.get("file", ""), case.get("classname", ""), case.get("name", "")
        if not name:  # the test during which the run was ended
            continue
        path, module = file and locate(file), file.removesuffix(".py").replace("/", ".")
        if file and f"{group}.".startswith(f"{module}."):
            parts = [path, *filter(None, group.removeprefix(module).split(".")), name]
        else:
            parts = [group, name] if group else [path or name]
        problem = next((child for child in case if child.tag in ("failure", "error")), None)
        if problem is None:
            yield Case("::".join(parts), "passed" if case.find("skipped") is None else "skipped", path)
        else:
            detail = tidy(problem.text or "")
            said = problem.get("message", "") if group else "".join(re.findall(r"(?m)^E +(.*)", detail)[-1:])
            yield Case(
                "::".join(parts), "failed", path, tidy(said), detail, bool(group), problem.tag == "error"
            )


def jest_cases(report: bytes, locate: Rewrite, tidy: Rewrite) -> Iterator[Case]:
    """Vitest writes the same format."""
    outcomes: dict[str, Outcome] = {"passed": "passed", "failed": "failed"}
    for file in json.loads(report)["testResults"]:
        path, tests = locate(tidy(file["name"])), file["assertionResults"]
        for test in tests:
            detail = _without_foreign_frames(tidy("\n".join(test.get("failureMessages") or [])))
            name = "::".join(filter(None, [path, *test["ancestorTitles"], test["title"]]))
            yield Case(name, outcomes.get(test["status"], "skipped"), path, detail.partition("\n")[0], detail)
        if file["status"] == "failed" and not any(test["status"] == "failed" for test in tests):
            detail = _without_foreign_frames(tidy(file.get("message", "")))
            yield Case(path, "failed", path, "the file could not be run", detail, is_test=False)


def _without_foreign_frames(trace: str) -> str:
    return re.sub(r"(?m)^ +at .*(node_modules|node:|<anonymous>\)$).*\n?", "", trace)
