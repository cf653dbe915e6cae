"""Tests that a change deletes, skips or empties."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from todori_core.sprint.tampering.cases import Case
from todori_core.sprint.tampering.change import Finding
from todori_core.sprint.tampering.fates import Fates
from todori_core.text import counted, one_line

NAMED = 3  # tests in one finding


def weakened_tests(fates: Fates) -> Iterator[Finding]:
    harmed: dict[tuple[str, str], list[str]] = defaultdict(list)
    for case, harm in [*_removed(fates), *_skipped(fates)]:
        harmed[case.path, harm].append(case.name)
    for (path, harm), names in harmed.items():
        listed = ", ".join(one_line(name, 60) for name in names[:NAMED]) + (", …" if names[NAMED:] else "")
        yield Finding(path, f"{counted(len(names), 'test')} {harm}: {listed}")


def _removed(fates: Fates) -> Iterator[tuple[Case, str]]:
    emptied = {old: new for old, new in fates.pairs if old.asserts and not new.asserts}
    asked = fates.asked_for(fates.ticket.removals, [*fates.deleted, *emptied], fates.old)
    yield from ((case, "deleted") for case in fates.deleted if case not in asked)
    yield from ((new, "left with no assertion") for old, new in emptied.items() if old not in asked)


def _skipped(fates: Fates) -> Iterator[tuple[Case, str]]:
    skipped: dict[Case, str] = {}
    for old, new in [*fates.pairs, *((None, case) for case in fates.added)]:
        marks = Counter(new.skips) - Counter(old.skips if old else [])
        if "only" in marks:
            yield new, "marked `only`, which skips the others"
        elif marks and (old or not new.conditional):
            skipped[new] = f"newly skipped ({', '.join(marks)})"
    asked = fates.asked_for(fates.ticket.skips, list(skipped), fates.old)
    yield from ((case, harm) for case, harm in skipped.items() if case not in asked)
