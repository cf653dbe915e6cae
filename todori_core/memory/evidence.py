"""What was established about each criterion of a ticket, and the few words in which every surface says it."""

from collections import Counter
from typing import Literal, TypedDict, get_args

from todori_core.text import one_line

Grade = Literal[
    "proved",  # the cited test passes with the change, and fails without it
    "seen",  # a walk through the running app passed
    "tested",  # the cited test passes, but was not shown to depend on the change
    "read",  # the reviewer pointed at a line, and nothing ran
]
GRADES: tuple[Grade, ...] = get_args(Grade)  # the strongest comes first
_MEANINGS: dict[Grade, str] = {
    "proved": "its test passes with the change and fails without it",
    "seen": "a walk through the running app passed",
    "tested": "its test passes, but was not shown to need the change",
    "read": "the reviewer read the code, and no test shows it",
}


class Evidence(TypedDict):
    criterion: int
    grade: Grade
    test: str | None
    place: str  # path:line


def with_walks(entry: Evidence, seen: list[int]) -> Evidence:
    """The entry, graded `seen` if its criterion's walks have passed and no test proves it."""
    if entry["criterion"] in seen and entry["grade"] != "proved":
        return {**entry, "grade": "seen", "test": None}
    return entry


def label(evidence: list[Evidence]) -> str:
    """Such as "3 of 4 criteria proved, 1 read"."""
    return label_of_grades([entry["grade"] for entry in evidence])


def label_of_grades(grades: list[str]) -> str:
    counts = Counter(grades)
    noun = "criterion" if len(grades) == 1 else "criteria"
    others = [f"{counts[grade]} {grade}" for grade in GRADES if grade != "proved" and counts[grade]]
    return ", ".join([f"{counts['proved']} of {len(grades)} {noun} proved", *others])


def by_wording(criteria: list[str], evidence: list[Evidence]) -> dict[str, Evidence]:
    """Each entry under its criterion's text, which outlasts the criterion's number."""
    numbered = dict(enumerate(criteria, 1))
    return {numbered[entry["criterion"]]: entry for entry in evidence if entry["criterion"] in numbered}


def legend(evidence: list[Evidence]) -> list[str]:
    """A line that says what these grades mean, or none if there are none."""
    given = {entry["grade"] for entry in evidence}
    sentences = [f"{grade.capitalize()}: {_MEANINGS[grade]}." for grade in GRADES if grade in given]
    return [" ".join(sentences)] if sentences else []


def criteria_lines(criteria: list[str], evidence: list[Evidence]) -> list[str]:
    """Each criterion, and under it its grade with the test or the line that was cited."""
    graded = {entry["criterion"]: entry for entry in evidence}
    lines = []
    for number, text in enumerate(criteria, 1):
        lines.append(f"{number}. {one_line(text)}")
        if entry := graded.get(number):
            lines.append(f"   {entry['grade']}: {one_line(entry['test'] or entry['place'])}")
    return lines
