"""The few words in which every surface says what was established about a unit."""

from functools import cache

from todori_core.board.task import Proof, Standing, Task
from todori_core.memory.evidence import label_of_grades

OFF_BRANCH = "not built: its commit is not on this branch"
_VERIFIED: dict[Proof, str] = {
    "built": "passed checks and review",
    "built-unchecked": "reviewed, but NOT checked in full",
    "audited": "passed checks and audit",
    "audited-unchecked": "audited, but NOT checked in full",
}
# In full, and for a card.
_UNVERIFIED: dict[Standing, tuple[str, str]] = {
    "": ("by hand, not verified", "by hand"),
    "built-here": ("built by Todori, but no longer verified", "unverified"),
    "built-elsewhere": ("built by Todori elsewhere, not verified here", "unverified"),
    "off-branch": (OFF_BRANCH, "off branch"),
}


def established(task: Task) -> str:
    """Such as "3 of 4 criteria proved, 1 read; passed checks and review". Empty while it is to be built."""
    if not task.built or task.parent is not None:
        return ""
    if task.standing != "verified":
        return _UNVERIFIED[task.standing][0]
    return verified(task.proof, task.grades)


@cache
def verified(proof: Proof, grades: str) -> str:
    """`grades` has commas between them. A long list repeats the same few."""
    return f"{label_of_grades(grades.split(','))}; {_VERIFIED[proof]}" if grades else _VERIFIED[proof]


def for_card(standing: Standing, proof: Proof, grades: str) -> str:
    """The same, in the dozen letters for which a card has room."""
    if standing != "verified":
        return _UNVERIFIED[standing][1]
    if proof.endswith("unchecked"):
        return "unchecked"
    each = grades.split(",")
    return f"✓ {each.count('proved')}/{len(each)} proved" if grades else f"✓ {proof}"
