"""What was established about each criterion of a ticket, and the few words in which every surface says it."""

from collections import Counter
from typing import Literal, TypedDict, get_args

Grade = Literal[
    "proved",  # the cited test passes with the change, and fails without it
    "seen",  # a walk through the running app passed
    "tested",  # the cited test passes, but was not shown to depend on the change
    "read",  # the reviewer pointed at a line, and nothing ran
]
GRADES: tuple[Grade, ...] = get_args(Grade)  # the strongest comes first


class Evidence(TypedDict):
    criterion: int
    grade: Grade
    test: str | None
    place: str  # path:line


def label(evidence: list[Evidence]) -> str:
    """Such as "3 of 4 criteria proved, 1 read"."""
    counts = Counter(entry["grade"] for entry in evidence)
    noun = "criterion" if len(evidence) == 1 else "criteria"
    others = [f"{counts[grade]} {grade}" for grade in GRADES if grade != "proved" and counts[grade]]
    return ", ".join([f"{counts['proved']} of {len(evidence)} {noun} proved", *others])
