"""Plans from Todori 0.1.0, which listed only some of a spec's passages, and of some only a sentence."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from todori_core.planning.merge import digest
from todori_core.planning.spec.labels import (
    id_from_words,
    is_made_from_words,
    is_number,
    normal_id,
    split_label,
)
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.text import folded, one_line

_MOST_LINES = 20
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?=[A-Z])")


class Listed(NamedTuple):
    """An entry of such a plan's record."""

    id: str
    text: str
    line: int = 0
    mark: str = ""  # a digest of its words and of those under it


class KeptIds(NamedTuple):
    """What it takes for a spec's passages to have the ids that such a plan knows."""

    sentences: list[str]  # each is cut out of its paragraph, as a passage of its own
    ids: dict[str, str]  # by the id that the passage would have otherwise
    fragments: dict[str, str]  # by id: other words from inside a passage, each listed after the spec's own


def with_kept_ids(passages: list[Passage], kept: KeptIds) -> list[Passage]:
    result = _renamed(_with_sentences(passages, kept.sentences), kept.ids, reserved=kept.fragments)
    for name, words in kept.fragments.items():
        if holder := next((passage for passage in passages if words in one_line(passage.written)), None):
            result.append(Passage(name, words, holder.line, holder.end_line))
    return result


def upgrade(listed: list[Listed], passages: list[Passage]) -> tuple[list[Passage], KeptIds]:
    """The spec as the plan knew it, in passages, as far as today's spec tells; and the ids to keep."""
    sentences = _listed_sentences(listed, passages)
    outline = Outline(_with_sentences(passages, sentences))
    found = _locate(listed, outline)
    kept = KeptIds(sentences=sentences, ids={}, fragments={})
    renumbered = {}
    known = []
    for passage in outline.passages:
        entry = found.get(passage.id)
        is_inside = any(above.id in found for above in outline.above(passage))
        is_around = any(below.id in found for below in outline.below(passage))
        if entry is None:
            if is_around or (is_inside and not passage.is_separate):
                known.append(passage)
            continue
        if not _has_label_of(entry, passage):
            renumbered[passage.id] = entry.id
        elif entry.id != passage.id or passage.is_heading or is_inside or is_around:
            kept.ids[passage.id] = entry.id
        if _differs(entry, passage, outline):
            passage = passage._replace(text=f"{entry.text} …")
        known.append(passage)
    located = {entry.id for entry in found.values()}
    others = [Passage(entry.id, entry.text, entry.line) for entry in listed if entry.id not in located]
    for other in others:
        if any(other.text in one_line(passage.written) for passage in _at_line(other.line, passages)):
            kept.fragments[other.id] = other.text
    return _renamed(known, kept.ids | renumbered, reserved=[other.id for other in others]) + others, kept


def _at_line(line: int, passages: list[Passage]) -> list[Passage]:
    return [passage for passage in passages if passage.line <= line <= passage.end_line]


def ids_to_keep(names: Iterable[str], passages: list[Passage]) -> KeptIds:
    """For a plan file with no record, as in a new clone: an id's digest shows which words it meant."""
    wanted = {name for name in names if is_made_from_words(name)} - {passage.id for passage in passages}
    listed = []
    for passage in passages if wanted else []:
        text, written = passage.text, one_line(passage.written)
        after_colon = text.partition(":")[2].strip()
        for words in (text, written, after_colon, f"{text} {passage.status}", *_SENTENCE_END.split(text)):
            if words and id_from_words(words) in wanted:
                wanted.remove(id_from_words(words))
                listed.append(Listed(id_from_words(words), words, passage.line))
    return upgrade(listed, passages)[1] if listed else KeptIds([], {}, {})


def _listed_sentences(listed: list[Listed], passages: list[Passage]) -> list[str]:
    texts = {entry.text for entry in listed if is_made_from_words(entry.id)}
    sentences = []
    for passage in passages:
        if passage.kind == "paragraph" and not passage.is_separate:
            sentences += [x for x in _SENTENCE_END.split(passage.text) if x in texts and x != passage.text]
    return sentences


def _with_sentences(passages: list[Passage], sentences: list[str]) -> list[Passage]:
    wanted, taken = set(sentences), {passage.id for passage in passages}
    result = []
    for passage in passages:
        parts = _SENTENCE_END.split(passage.text) if wanted and passage.kind == "paragraph" else []
        if len(parts) < 2 or wanted.isdisjoint(parts):
            result.append(passage)
            continue
        pieces: list[str] = []
        for part in parts:
            if pieces and part not in wanted and pieces[-1] not in wanted:
                pieces[-1] += f" {part}"
            else:
                pieces.append(part)
        for piece in pieces:
            name = id_from_words(piece)
            while name in taken:
                name = id_from_words(name)
            taken.add(name)
            result.append(passage._replace(id=name, text=piece, label="", written=piece))
    return result


def _renamed(passages: list[Passage], ids: dict[str, str], reserved: Iterable[str]) -> list[Passage]:
    """A passage whose own id is given to another gets one made from its words."""
    given = {normal_id(name) for name in [*ids.values(), *reserved]}
    result = []
    for passage in passages:
        if passage.id in ids:
            passage = passage._replace(id=ids[passage.id], is_separate=True)
        elif given and normal_id(passage.id) in given:
            passage = passage._replace(id=f"R-{digest([passage.id, passage.text])}", label="")
        result.append(passage)
    return result


def _locate(listed: list[Listed], outline: Outline) -> dict[str, Listed]:
    """The entry that each passage is, by the passage's id: first by its words, then by its label."""
    by_words: dict[str, list[Passage]] = {}
    for passage in outline.passages:
        for words in _spellings(passage, outline):
            by_words.setdefault(words, []).append(passage)
    by_id = {normal_id(passage.id): passage for passage in outline.passages}
    found: dict[str, Listed] = {}

    def take(entry: Listed, candidates: Iterable[Passage]) -> bool:
        free = [passage for passage in candidates if passage.id not in found and passage.kind != "struck"]
        if free:
            found[min(free, key=lambda passage: _distance(entry, passage)).id] = entry
        return bool(free)

    left = []
    for entry in listed:
        alike = by_words.get(folded(entry.text), [])
        if not take(entry, [passage for passage in alike if _has_label_of(entry, passage)]):
            left.append(entry)
    left = [entry for entry in left if not take(entry, by_words.get(folded(entry.text), []))]
    for entry in left:
        if normal_id(entry.id) in by_id and take(entry, [by_id[normal_id(entry.id)]]):
            continue
        here = _at_line(entry.line, outline.passages)
        take(entry, [x for x in here if _was_split_otherwise(entry, x, outline) or _is_same_row(entry, x)])
    return found


def _spellings(passage: Passage, outline: Outline) -> set[str]:
    """The words under which the passage could have been listed."""
    text = passage.text.removeprefix(f"{passage.label} ")
    texts = [text, text.lstrip("-"), text.partition(":")[2], passage.written, f"{text} {passage.status}"]
    if passage.label:
        for opening in (passage.label, f"{passage.label}."):
            texts += [f"{opening} {text}", f"{opening} {text} {passage.status}"]
    if not text:
        texts += [child.written for child in outline.children[passage.id][:1]]
    return set(map(folded, texts)) - {""}


def _distance(entry: Listed, passage: Passage) -> tuple[int, bool]:
    return abs(passage.line - entry.line), passage.id != entry.id


def _was_split_otherwise(entry: Listed, passage: Passage, outline: Outline) -> bool:
    """Whether the entry is a run of whole lines that starts in the passage."""
    own = passage.written.split("\n")
    nearby = [x for x in outline.passages if passage.end_line < x.line <= passage.end_line + _MOST_LINES]
    lines = own + [line for other in nearby for line in other.written.split("\n")]
    for start in range(min(len(own), _MOST_LINES)):
        for end in range(start + 1, min(len(lines), start + _MOST_LINES) + 1):
            run = one_line(" ".join(lines[start:end]))
            if entry.text in (run, split_label(run).words, run.partition(": ")[2]):
                return True
    return passage.kind == "paragraph" and entry.text in _SENTENCE_END.split(passage.text)


def _is_same_row(entry: Listed, passage: Passage) -> bool:
    """Whether they differ in no more than a status. The entry has the status among its words."""
    old, new = set(entry.text.split()), set(passage.text.split()) - {passage.label}
    status = set(passage.status.split())
    if passage.kind != "row" or not new <= old:
        return False
    if status <= old:
        return old - new <= status
    return len(old - new) <= len(status) + 2


def _has_label_of(entry: Listed, passage: Passage) -> bool:
    """Whether the entry's id is still the passage's in the spec, however it was spelled: REQ-1, 要件1."""
    if is_made_from_words(entry.id) or entry.id in passage.written:
        return True
    if normal_id(entry.id) == normal_id(passage.label):
        return True
    if is_number(entry.id) and passage.label and not is_number(passage.label):
        return True
    return passage.is_separate and re.findall(r"\d+", entry.id) == re.findall(r"\d+", passage.label)


def _differs(entry: Listed, passage: Passage, outline: Outline) -> bool:
    """Whether it is sure that the passage, or something under it, was reworded since it was listed."""
    if folded(entry.text) not in _spellings(passage, outline):
        return not _is_same_row(entry, passage) and not _was_split_otherwise(entry, passage, outline)
    below = [part for part in outline.below(passage) if part.kind not in ("html", "code", "header", "struck")]
    if not entry.mark or passage.kind not in ("heading", "item"):
        return False
    whole = [" ".join(part.written.split()) for part in below]
    by_line = [line for part in below for line in part.written.split("\n")]
    if entry.mark in (digest([entry.text, *whole]), digest([entry.text, *by_line])):
        return False
    # The digest depends on where rows and lines of a paragraph were split, so with those it says nothing.
    parts = [passage, *below]
    return not any(_may_be_split_otherwise(part, above) for above, part in pairwise([passage, *parts]))


def _may_be_split_otherwise(part: Passage, above: Passage) -> bool:
    if part.kind == "row" or any(not line[:1].islower() for line in part.written.split("\n")[1:]):
        return True
    return part.kind in ("paragraph", "lead-in") and above.end_line == part.line - 1
