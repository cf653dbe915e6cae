"""Which top-level checkboxes of a Markdown file form phases, and in what order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from todori_core.formats.markdown_outline import Box
from todori_core.text import folded

Phase = list[Box]

_FIRST_NUMBER = re.compile(r"(?P<word>[^\W\d_]{0,40})[\W_]{0,9}(?P<number>\d+(\.\d+)*)(?P<letter>[a-z]?)")
_LONGEST_NAME = 200


def of_plan(boxes: list[Box]) -> list[Phase]:
    """In a tool's plan, all is in order: each outermost section, and each leading number."""
    sections = {box.section for box in boxes if box.label} or {box.section for box in boxes}
    depth = 1
    while len(sections) > 1 and len({section[:depth] for section in sections}) == 1:
        depth += 1
    if len(sections) == 1:
        depth = len(next(iter(sections)))

    def phase_of(box: Box) -> tuple[tuple[str, ...], str]:
        leading_number = box.label.partition(".")[0] if box.label[:1].isdigit() else ""
        return box.section[:depth], leading_number

    return [list(phase) for _, phase in groupby(boxes, phase_of)]


def of_checklist(boxes: list[Box], depth: int = 0) -> Iterator[list[Phase]]:
    """In any other list, each series of sections that one word counts, such as Phase 1 and Phase 2."""
    sections: dict[str, Phase] = defaultdict(list)
    for box in boxes:
        if len(section := box.section) > depth:
            sections[section[depth]].append(box)
    counted_by: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
    for name in sections:
        if count := _count_in(name):
            word, number = count
            counted_by[word][name] = number
    for numbers in counted_by.values():
        if _is_series(list(numbers.values())):
            yield [sections.pop(name) for name in sorted(numbers, key=numbers.__getitem__)]
    for others in sections.values():
        yield from of_checklist(others, depth + 1)


def _count_in(name: str) -> tuple[str, tuple[int, ...]] | None:
    """The name's first number, and the word before it."""
    found = _FIRST_NUMBER.search("".join(map(_as_digits, folded(name[:_LONGEST_NAME]))))
    if not found or (found["letter"] and not found["word"]):  # as in 3D and 2FA
        return None
    return found["word"], tuple(map(int, found["number"].split(".")))


def _as_digits(character: str) -> str:
    """Chinese and Japanese count with letters."""
    return str(int(unicodedata.numeric(character))) if character.isnumeric() else character


def _is_series(numbers: list[tuple[int, ...]]) -> bool:
    """Years and the numbers of bugs are none, nor are releases with the latest on top."""
    if numbers == sorted(numbers, reverse=True):
        return False
    leading = {number[0] for number in numbers}
    first, last = min(leading), max(leading)
    return first <= 1 or (last < 100 and last - first < len(leading))
