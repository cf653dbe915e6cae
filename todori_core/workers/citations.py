"""Holding the tests that a reviewer cites against Todori's own results."""

import re
from dataclasses import dataclass, field

from todori_core.memory.evidence import GRADES, Evidence
from todori_core.workers.receipts import Citation, ReceiptError
from todori_core.workers.stored import Stored


@dataclass
class KnownTests(Stored):
    """Every test of the tree that is under review. It can be long, so it is no part of the assignment."""

    kind = "known-tests"
    per_lane = True

    proving: list[str] = field(default_factory=list)
    passing: list[str] = field(default_factory=list)  # the others that pass
    red: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def grade(self, citations: list[Citation]) -> list[Evidence]:
        """The strongest evidence for each criterion, in their order. Raises ReceiptError."""
        best: dict[int, Evidence] = {}
        for evidence in map(self._graded, citations):
            earlier = best.get(evidence["criterion"])
            if not earlier or GRADES.index(evidence["grade"]) < GRADES.index(earlier["grade"]):
                best[evidence["criterion"]] = evidence
        return [best[number] for number in sorted(best)]

    def _graded(self, citation: Citation) -> Evidence:
        evidence = Evidence(
            criterion=citation.criterion, grade="read", test=None, place=f"{citation.path}:{citation.line}"
        )
        for tests, state in ((self.red, "red"), (self.skipped, "skipped")):
            if (test := _named(citation.remark, tests)) and (
                state == "red" or not _named(citation.remark, [*self.proving, *self.passing])
            ):
                raise ReceiptError(f"{test}, which is cited for criterion {citation.criterion}, is {state}")
        if test := _named(citation.remark, self.proving):
            return {**evidence, "grade": "proved", "test": test}
        if test := _named(citation.remark, self.passing):
            return {**evidence, "grade": "tested", "test": test}
        if re.match(r"\S+::\S", citation.remark) and (self.proving or self.passing):
            raise ReceiptError(f"no test {citation.remark} was run. Give its id as the brief does, or none")
        return evidence


def _named(remark: str, tests: list[str]) -> str | None:
    """The test whose id stands in the remark. Its dots or colons, and its parameters, make no difference."""
    said = _plain(remark)
    if exact := [test for test in tests if _plain(test) == said]:
        return exact[0]
    for test in sorted(tests, key=len, reverse=True):
        for form in (_plain(test), _plain(test).partition("[")[0]):
            before, found, after = said.partition(form)
            ends_there = (
                not after or re.match(r"[,;)]|\.?$|\s+[—–(-]", after) or (after[0] == " " and " " not in form)
            )
            if found and ends_there and not re.search(r"[\w./]$", before):
                return test
    return None


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").replace(" > ", "::").replace("::", ".").split())
