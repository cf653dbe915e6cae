"""Finding the passage that a plan means by a name."""

from collections import Counter

from todori_core.planning.spec.labels import is_number, normal_id, split_label
from todori_core.planning.spec.passage import Passage
from todori_core.text import folded


class Names:
    """A name is an id in any spelling, a label that only one passage has, or a passage's words."""

    def __init__(self, passages: list[Passage]) -> None:
        uses = Counter(passage.label for passage in passages if not is_number(passage.label))
        self._by_id = {normal_id(x.label): x.id for x in passages if x.label and uses[x.label] == 1}
        self._by_id |= {normal_id(passage.id): passage.id for passage in passages}
        self._by_words: dict[str, str] = {}
        self._by_label_and_words: dict[tuple[str, str], str] = {}
        # A heading goes before the line in the table of contents that repeats it.
        for passage in sorted(passages, key=lambda passage: not passage.is_heading):
            if passage.text:
                self._by_words.setdefault(_bare(passage.text), passage.id)
            self._by_label_and_words.setdefault((passage.label, _bare(passage.text)), passage.id)
        for passage in passages:
            if passage.is_heading and (title := passage.text.partition(": ")[2]):
                self._by_words.setdefault(_bare(title), passage.id)  # "Scenario: Add" is also "Add"
            elif passage.status:
                self._by_words.setdefault(_bare(f"{passage.text} {passage.status}"), passage.id)

    def id_of(self, name: str) -> str | None:
        if found := self._by_id.get(normal_id(name)):
            return found
        label, words, _ = split_label(name.lstrip("# "), is_heading=True)
        return self._by_label_and_words.get((label, _bare(words))) or self._by_words.get(_bare(name))


def _bare(words: str) -> str:
    return folded(words).lstrip("# ").rstrip(".:")
