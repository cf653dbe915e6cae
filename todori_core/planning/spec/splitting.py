"""From a tree of blocks to passages that have ids and together hold every line."""

import re
from collections import Counter

from todori_core.planning.merge import digest
from todori_core.planning.spec.blocks import Block, with_depths
from todori_core.planning.spec.labels import id_from_words, is_number, normal_id, split_label
from todori_core.planning.spec.passage import Passage
from todori_core.text import folded, one_line

_MARKUP = re.compile(r"</?\w[^<>]*>|^\s*(```|~~~)\w*")


def split_into_passages(blocks: list[Block], lines: list[str]) -> list[Passage]:
    passages = []
    cited = set()  # the lines of those whose label may be another's
    for block, depth in with_depths(blocks):
        text = one_line(block.text)
        if not text:
            continue
        passage = Passage("", text, block.line, block.end_line, depth, block.kind, status=block.status)
        if block.kind not in ("code", "struck", "header") and not block.is_link:
            found = split_label(text, is_heading=bool(block.level))
            if not found.is_trailing or (block.kind != "paragraph" and not block.number):
                passage = passage._replace(label=found.label, text=found.words)
            if found.is_trailing:
                cited.add(passage.line)
            passage = passage._replace(label=passage.label or block.number)
        passages.append(passage._replace(written=block.text))
    return _with_ids(_with_every_line(passages, lines), cited)


def _with_every_line(passages: list[Passage], lines: list[str]) -> list[Passage]:
    """A line that no block holds becomes a passage if it has words. Mere markup joins a neighbour."""
    result: list[Passage] = []
    start = 1  # the first line that is not yet looked at
    for following in [*passages, Passage("", "", len(lines) + 1)]:
        for line in range(start, following.line):
            text = one_line(lines[line - 1])
            if any(map(str.isalnum, _MARKUP.sub("", text))) or (text and not passages and not result):
                result.append(Passage("", text, line, line, following.depth, "code"))
            elif text and result:
                result[-1] = result[-1]._replace(end_line=line)
        result.append(following)
        start = max(start, following.end_line + 1)
    result.pop()
    if result:
        first = next((line for line, text in enumerate(lines, 1) if text.strip()), 1)
        result[0] = result[0]._replace(line=min(first, result[0].line))
    return result


def _with_ids(passages: list[Passage], cited: set[int]) -> list[Passage]:
    """Each gets its label, else its label after its parent's (US1.2), else an id made from its words."""
    owners = _label_owners(passages, cited)
    taken = {normal_id(passages[index].label) for index in owners}
    repeats = Counter(folded(passage.text) for passage in passages)
    result: list[Passage] = []
    path: list[Passage] = []
    for index, passage in enumerate(passages):
        path = [above for above in path if above.depth < passage.depth]
        if index in owners:
            passage = passage._replace(id=passage.label, is_separate=not is_number(passage.label))
        else:
            is_repeated = repeats[folded(passage.text)] > 1
            passage = _with_other_id(passage, path, taken, is_repeated=is_repeated)
            taken.add(normal_id(passage.id))
        result.append(passage)
        path.append(passage)
    return result


def _with_other_id(passage: Passage, path: list[Passage], taken: set[str], *, is_repeated: bool) -> Passage:
    labelled = [above for above in path if above.is_separate]
    if passage.label and labelled:
        nested = f"{labelled[-1].id}.{passage.label}"
        if normal_id(nested) not in taken:
            return passage._replace(id=nested)
    words = passage.text
    if is_repeated:
        words += " ".join(above.text or above.id for above in path)
    made = id_from_words(words)
    if normal_id(made) in taken:
        made = f"R-{digest(words)}"
    while normal_id(made) in taken:
        made = f"R-{digest([made, passage.line])}"
    if passage.label and not is_number(passage.label):
        passage = passage._replace(text=f"{passage.label} {passage.text}".strip())
    return passage._replace(id=made)


def _label_owners(passages: list[Passage], cited: set[int]) -> set[int]:
    """The indexes of the passages whose label is their id."""
    uses = Counter(normal_id(passage.label) for passage in passages if passage.label)
    titles = {(passage.label, folded(passage.text)) for passage in passages if passage.kind == "heading"}
    codes, listed, headings = [], [], []
    path: list[Passage] = []
    for index, passage in enumerate(passages):
        path = [above for above in path if above.depth < passage.depth]
        is_part = any(_is_unique_code(above.label, uses) for above in path)
        is_sublist = any(above.label and above.kind == "item" for above in path)
        path.append(passage)
        is_contents = passage.kind != "heading" and (passage.label, folded(passage.text)) in titles
        if not passage.label or is_contents:
            continue
        if not is_number(passage.label):
            if not is_part or uses[normal_id(passage.label)] == 1:  # not AC1 under every story
                codes.append(index)
        elif passage.is_heading or "." in passage.label:
            headings.append(index)
        elif not is_part and not is_sublist:
            listed.append(index)
    codes.sort(key=lambda index: passages[index].line in cited)
    owners: dict[str, int] = {}
    for index in [*codes, *_unless_restarted(listed, passages), *_unless_restarted(headings, passages)]:
        owners.setdefault(normal_id(passages[index].label), index)
    return set(owners.values())


def _is_unique_code(label: str, uses: Counter[str]) -> bool:
    return bool(label) and not is_number(label) and uses[normal_id(label)] == 1


def _unless_restarted(indexes: list[int], passages: list[Passage]) -> list[int]:
    """Where numbering starts again, a number names no one passage."""
    numbers = Counter(passages[index].label for index in indexes)
    if any(count > 1 and number.isdecimal() for number, count in numbers.items()):
        return [index for index in indexes if not passages[index].label.isdecimal()]
    return indexes
