"""Holding the tests that a reviewer cites against Todori's own results."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from todori_core.memory.evidence import GRADES, Evidence, Grade, with_walks
from todori_core.workers.receipts import Citation, ReceiptError
from todori_core.workers.stored import Stored

_LOOKS_LIKE_AN_ID = re.compile(r"^\S+::\S|\w\.\w+::\S")
_ENDS_AN_ID = re.compile(r"""["'”]?(?:[,;)]|\.?$|\.\s|\s+[—–(-])""")
_QUOTES = ('"', "'", "“", "”")
_TITLED = re.compile(
    r"\.[cm]?[jt]sx?::"
)  # such a file's tests have titles, which further words could lengthen


@dataclass
class KnownTests(Stored):
    """Every test of the tree that is under review. It can be long, so it is no part of the assignment."""

    kind = "known-tests"
    per_lane = True

    proving: list[str] = field(default_factory=list)
    passing: list[str] = field(default_factory=list)  # the others that pass
    red: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    seen: list[int] = field(default_factory=list)  # the criteria whose walks passed
    # By id, the path and the first and last line of each red test that the unit touches.
    red_lines: dict[str, Any] = field(default_factory=dict)

    def grade(self, citations: list[Citation]) -> list[Evidence]:
        """The strongest evidence for each criterion, in their order. Raises ReceiptError."""
        best: dict[int, Evidence] = {}
        for evidence in map(self._graded, citations):
            earlier = best.get(evidence["criterion"])
            if not earlier or GRADES.index(evidence["grade"]) < GRADES.index(earlier["grade"]):
                best[evidence["criterion"]] = evidence
        return [with_walks(best[number], self.seen) for number in sorted(best)]

    def _graded(self, citation: Citation) -> Evidence:
        place = f"{citation.path}:{citation.line}"
        named = _tests_named(citation.remark, [*self.proving, *self.passing, *self.red, *self.skipped])
        usable = [test for test in [*self.proving, *self.passing] if test in named]
        for test in [*named, *self._red_tests_at(citation, usable)]:
            # One of a test's cases may well be skipped, while the others show the criterion.
            if test in self.red or (test in self.skipped and not usable):
                state = "red" if test in self.red else "skipped"
                raise ReceiptError(f"{test}, which is cited for criterion {citation.criterion}, is {state}")
        if usable:
            grade: Grade = "proved" if usable[0] in self.proving else "tested"
            return Evidence(criterion=citation.criterion, grade=grade, test=usable[0], place=place)
        if _LOOKS_LIKE_AN_ID.search(citation.remark) and (self.proving or self.passing or self.red):
            raise ReceiptError(f"no test {citation.remark} was run. Give its id as the brief does, or none")
        return Evidence(criterion=citation.criterion, grade="read", test=None, place=place)

    def _red_tests_at(self, citation: Citation, usable: list[str]) -> Iterator[str]:
        """Those that the citation points into, unless it names a case of theirs that passes."""
        for test, (path, first, last) in self.red_lines.items():
            is_inside = posixpath.normpath(citation.path) == path and first <= citation.line <= last
            if is_inside and _without_parameters(test) not in map(_without_parameters, usable):
                yield test


def _tests_named(remark: str, tests: list[str]) -> list[str]:
    """The tests whose ids stand in the remark. An id without its parameters stands for all of its cases."""
    said = _plain(remark)
    if exact := [test for test in tests if _plain(test) == said]:
        return exact
    by_span: dict[tuple[int, int], list[str]] = {}
    for test in tests:
        for span in _spans_naming(test, said):
            by_span.setdefault(span, []).append(test)
    named = []
    for (start, end), found in by_span.items():
        is_part = any(left <= start and end <= right for left, right in by_span.keys() - {(start, end)})
        is_ambiguous = len(set(map(_without_parameters, found))) > 1
        if not is_part and not is_ambiguous:
            named += found
    return named


def _spans_naming(test: str, said: str) -> Iterator[tuple[int, int]]:
    """Where the id stands, whole or without its first folders, its file or its groups."""
    family = _without_parameters(test)
    if _plain(family.rpartition("::")[2]) not in said:
        return
    own_name = family.rfind("::") + 2 if "::" in family else 0
    starts = [0, *(cut.end() for cut in re.finditer("/|::", family[:own_name]))]
    for start in starts:
        # A bare title could be the reviewer's own words, so it counts only by itself or in quotes.
        could_be_prose = start == own_name and not re.fullmatch(r"test_\S+|Test[A-Z_]\S*", family[start:])
        for form in {_plain(test[start:]), _plain(family[start:])} - {""}:
            for found in re.finditer(rf"(?<![\w./]){re.escape(form)}", said):
                before, after = said[: found.start()], said[found.end() :]
                if could_be_prose:
                    is_named = not before + after or (before.endswith(_QUOTES) and after.startswith(_QUOTES))
                else:
                    is_one_word = " " not in form and not _TITLED.search(test)
                    is_named = bool(_ENDS_AN_ID.match(after)) or (is_one_word and after.startswith(" "))
                if is_named:
                    yield found.span()


def _without_parameters(test: str) -> str:
    place, separator, name = test.partition("::")  # a folder may have brackets too
    return place + separator + re.sub(r"(?s)(?<=\S)\[.*\]$", "", name)


def _plain(text: str) -> str:
    """Dots, colons and arrows between an id's parts make no difference, and nor does Markdown."""
    return " ".join(re.sub(r" [>›] |::", ".", text.replace("`", "").replace("**", "")).split())
