"""Telling which new test each old test became."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial

from todori_core.sprint.tampering.cases import Case

# The shares of its words that a test must keep, when it is both renamed and rewritten.
ALIKE = 0.6
NEARLY_SAME = 0.8


@dataclass
class Pairing:
    gone: list[Case]
    added: list[Case]
    pairs: list[tuple[Case, Case]] = field(default_factory=list)


def pair_tests(old: list[Case], new: list[Case], origin: Callable[[str], str]) -> Pairing:
    """`origin` gives the path that a file had before."""
    surest_first: list[Callable[[Case], Hashable]] = [
        lambda case: (origin(case.path), case.group, case.name, case.text),
        lambda case: (origin(case.path), case.group, case.name),
        lambda case: (origin(case.path), case.name),
        lambda case: (case.name, "".join(case.body.split())),
        lambda case: "".join(case.text.replace(case.name, "", 1).split()),
        lambda case: case.name,
    ]
    pairing = Pairing(old, new)
    for key in surest_first:
        _pair_equal(pairing, key)
    _pair_alike(pairing, origin)
    return pairing


def _pair_equal(pairing: Pairing, key: Callable[[Case], Hashable]) -> None:
    waiting: dict[Hashable, list[Case]] = defaultdict(list)
    for case in pairing.added:
        waiting[key(case)].append(case)
    old, pairing.gone = pairing.gone, []
    for case in old:
        if equal := waiting.get(key(case)):
            pairing.pairs.append((case, equal.pop(0)))
        else:
            pairing.gone.append(case)
    pairing.added = [case for cases in waiting.values() for case in cases]


def _pair_alike(pairing: Pairing, origin: Callable[[str], str]) -> None:
    """Within a file. One test with a table of cases may stand for several."""
    grown = [after for before, after in pairing.pairs if after.text != before.text and after.has_table]
    choices: dict[str, list[Case]] = defaultdict(list)
    for case in pairing.added + grown:
        choices[origin(case.path)].append(case)
    old, pairing.gone = pairing.gone, []
    for case in old:
        best = max(choices[case.path], key=partial(_likeness, case), default=None)
        if best is None or not _likeness(case, best):
            pairing.gone.append(case)
            continue
        pairing.pairs.append((case, best))
        if not best.has_table:
            choices[case.path].remove(best)
    claimed = {after for _, after in pairing.pairs}
    pairing.added = [case for case in pairing.added if case not in claimed]


def _likeness(old: Case, new: Case) -> float:
    """Zero unless the new test could be the old one. To share its set-up is not enough."""
    whole = _kept(old.words, new.words)
    if whole < ALIKE:
        return 0
    same_subject = _kept(old.name_words, new.name_words) >= ALIKE
    same_claims = _kept(old.claim_words, new.words) >= NEARLY_SAME
    return whole if same_subject or (same_claims and (whole >= NEARLY_SAME or new.has_table)) else 0


def _kept(old: set[str], new: set[str]) -> float:
    return len(old & new) / len(old) if old else 1
