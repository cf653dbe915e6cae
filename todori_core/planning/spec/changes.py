"""What became of each passage between two versions of a spec. Its words say more than its number."""

import re
from collections import deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from todori_core.planning.merge import digest
from todori_core.planning.spec.labels import is_made_from_words
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.text import folded

_FEWEST_SHARED = 0.7  # of the words of a passage and its rewording
_MOST_COMPARISONS = 250_000


class Change(NamedTuple):
    passage: Passage
    kind: str = ""  # new, changed, renumbered or gone
    before: Passage | None = None

    @property
    def was(self) -> str:
        """Its id before, if that was another."""
        return self.before.id if self.before and self.before.id != self.passage.id else ""


class _Traits(NamedTuple):
    id: str
    text: str
    parent: str  # the words of what it lies under
    body: str  # a digest of all that lies under it


# From the surest sign that two passages are one to the weakest. An empty key says nothing.
_SAME_WORDS: tuple[Callable[[_Traits], Hashable], ...] = (
    lambda x: (x.id, x.text, x.body),
    lambda x: (x.parent, x.text, x.body),
    lambda x: (x.text, x.body),
    lambda x: x.text and (x.id, x.text),
    lambda x: x.text and (x.parent, x.text),
    lambda x: x.text,
)
_OTHER_WORDS: tuple[Callable[[_Traits], Hashable], ...] = (lambda x: x.id, lambda x: x.body)


def compare(before: Outline, now: Outline) -> list[Change]:
    """One change for each passage there is now, then one for each that has gone."""
    old, new = _traits(before), _traits(now)
    same = _take_pairs(old, new, _SAME_WORDS)
    reworded = _take_pairs(old, new, _OTHER_WORDS)
    reworded |= _take_similar(old, new)
    changes = []
    for passage in now.passages:
        if passage.id in same:
            kind = "" if same[passage.id] == passage.id else "renumbered"
            changes.append(Change(passage, kind, before.by_id[same[passage.id]]))
        elif passage.id in reworded:
            earlier = before.by_id[reworded[passage.id]]
            changes.append(Change(passage, "" if earlier.text == passage.text else "changed", earlier))
        else:
            changes.append(Change(passage, "new"))
    gone = [before.by_id[name] for name in old]
    changes += [Change(passage._replace(line=0, end_line=0), "gone", passage) for passage in gone]
    return _with_wholes_changed(_with_moves_changed(changes, before, now), before, now)


def _with_moves_changed(changes: list[Change], before: Outline, now: Outline) -> list[Change]:
    """The same words say something else under another heading, as when they move to "Later"."""
    new_ids = {x.before.id: x.passage.id for x in changes if x.before and x.kind != "gone"}
    result = []
    for change in changes:
        parent = before.parent.get(change.before.id) if change.before else None
        if parent and parent.id in new_ids and parent.kind == "heading" and change.kind != "gone":
            sections = [above.id for above in now.above(change.passage)]
            if new_ids[parent.id] not in sections:
                change = change._replace(kind="changed")
        result.append(change)
    return result


def _with_wholes_changed(changes: list[Change], before: Outline, now: Outline) -> list[Change]:
    """A passage has changed too when a part of it has, or has come or gone."""
    touched_now: set[str] = set()
    touched_before: set[str] = set()
    for change in changes:
        if change.kind in ("new", "changed"):
            touched_now.update(_wholes(change.passage, now))
        elif change.kind == "gone":
            touched_before.update(_wholes(change.passage, before))
    result = []
    for change in changes:
        is_kept = change.before and change.kind != "gone"
        if is_kept and (
            change.passage.id in touched_now or (change.was or change.passage.id) in touched_before
        ):
            change = change._replace(kind="changed")
        result.append(change)
    return result


def _wholes(passage: Passage, outline: Outline) -> list[str]:
    """The ids of the passages of which it is a part."""
    ids = []
    while not passage.is_separate and passage.id in outline.parent:
        passage = outline.parent[passage.id]
        ids.append(passage.id)
    return ids


def _traits(outline: Outline) -> dict[str, _Traits]:
    traits = {}
    for passage in outline.passages:
        parent = outline.parent.get(passage.id)
        below = [part.text for part in outline.below(passage)]
        traits[passage.id] = _Traits(
            passage.id,
            # What is struck out has left the spec, however like its old self it reads.
            f"~{passage.id}" if passage.kind == "struck" else passage.text,
            parent.text if parent else "",
            digest(below) if below else "",
        )
    return traits


def _take_pairs(
    old: dict[str, _Traits], new: dict[str, _Traits], keys: tuple[Callable[[_Traits], Hashable], ...]
) -> dict[str, str]:
    """The old id for each new one that has the same key. Both are taken out."""
    pairs = {}
    for key in keys:
        waiting: dict[Hashable, deque[str]] = {}
        for traits in old.values():
            waiting.setdefault(key(traits), deque()).append(traits.id)
        for traits in list(new.values()):
            if key(traits) and waiting.get(key(traits)):
                pairs[traits.id] = waiting[key(traits)].popleft()
                del old[pairs[traits.id]], new[traits.id]
    return pairs


def _take_similar(old: dict[str, _Traits], new: dict[str, _Traits]) -> dict[str, str]:
    """Like `_take_pairs`, for passages with no label, whose id changes with a single letter."""
    old_words = {name: _words(traits.text) for name, traits in old.items()}
    new_words = {name: _words(traits.text) for name, traits in new.items() if is_made_from_words(name)}
    if len(old_words) * len(new_words) > _MOST_COMPARISONS:
        return {}
    likely = []
    for new_id, words in new_words.items():
        for old_id, earlier in old_words.items():
            shared = 2 * len(words & earlier) / (len(words) + len(earlier) or 1)
            if shared >= _FEWEST_SHARED:
                likely.append((shared, new_id, old_id))
    pairs = {}
    for _, new_id, old_id in sorted(likely, reverse=True):
        if new_id in new and old_id in old:
            pairs[new_id] = old_id
            del old[old_id], new[new_id]
    return pairs


def _words(text: str) -> set[str]:
    """In scripts that are written without spaces, each character counts as a word."""
    return set(re.findall(r"[^\W\u2e80-\ud7ff]+|\w", folded(text)))
