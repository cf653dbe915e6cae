"""What spec-kit adds to a checklist: `T014 [P] [US1] Title (depends on T012, T013)`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from todori_core.formats.items import BadFile, Document, Stub, Values

MAX_LINKS = 1_000_000

_ID = r"T[0-9]{1,6}[a-z]?\b"
_IDS = rf"{_ID}(?:\s*(?:,\s*and|,|and|&|\+|/|[-–—]|to|through)\s*{_ID})*"
_HEAD = re.compile(rf"[*`\[]*({_ID}|TXXX)[*`\]]*[:.]?\s+((?:\[(?:P|US-?\d+\w?)\]\s*)*)(?:[-–—]\s+)?(.+)")
_WAITS = r"(?i:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by|requires)"
_NEEDS = re.compile(rf"(?:\b{_WAITS}|\((?i:after))[*:\s]+({_IDS})")
_SENTENCE = re.compile(rf"\s*(?:[-*+]\s+)?({_IDS})\s+(?:(blocks?|before)|{_WAITS}|depend on)\s+({_IDS})")
_ORDERING = re.compile(rf"(?i:\bdepends? on\b)|{_ID}[^T]*(?:→|->|\bbefore\b|\bafter\b)\s*{_ID}")


def has_ids(titles: Iterable[str], top_level: int) -> bool:
    """Whether most tasks start with one."""
    return 2 * sum(bool(_HEAD.match(title)) for title in titles) >= top_level


def without_marks(values: Values) -> Values:
    """With the id and the marks moved out of the title."""
    if not (head := _HEAD.match(values["title"])):
        return values
    marks = ["parallel" if mark == "P" else mark for mark in re.findall(r"\[(.+?)\]", head[2])]
    return values | {"title": head[3], "tags": values["tags"] + marks, "details": {"source_id": head[1]}}


def link(document: Document, prose: dict[int, str]) -> None:
    """Gives the tasks their dependencies, and takes the lines that it has understood out of the prose."""
    stubs: dict[str, list[Stub]] = defaultdict(list)
    waits = []
    for stub in document.stubs:
        task = stub.values
        if task["details"]:
            stubs[task["details"]["source_id"]].append(stub)
        waits += [(stub, names) for names in _NEEDS.findall(f"{task['title']}\n{task['description']}")]
    ids = _Ids(stubs)
    for stub, names in waits:
        ids.link([stub], names)
    for line, text in list(prose.items()):
        if sentence := _SENTENCE.match(text):  # "T008 blocks T009, T015", or "T009 depends on T008"
            waiters, needs = (sentence[3], sentence[1]) if sentence[2] else (sentence[1], sentence[3])
            ids.link(ids.named(waiters), needs)
            del prose[line]
    if shared := [name for name, named in stubs.items() if len(named) > 1]:
        document.notes.append(f"Several tasks have the id {', '.join(shared[:10])}. Each was imported.")
    if said := [str(line) for line, text in prose.items() if _ORDERING.search(text)]:
        document.notes.append(
            f"Dependencies in prose (line {', '.join(said[:10])}) were not read. "
            "Add any that the order of phases misses with: todori edit ID --after ID"
        )


def _rank(name: str) -> tuple[int, str]:
    return int(name[1:].rstrip("abcdefghijklmnopqrstuvwxyz")), name


class _Ids:
    def __init__(self, stubs: dict[str, list[Stub]]) -> None:
        self.stubs = stubs
        self.ordered = sorted(stubs.keys() - {"TXXX"}, key=_rank)
        self.links = 0

    def expand(self, text: str) -> list[str]:
        names = re.findall(_ID, text)
        for first, last in re.findall(rf"({_ID})\s*(?:[-–—]|to|through)\s*({_ID})", text):
            start = bisect_left(self.ordered, _rank(first), key=_rank)
            names += self.ordered[start : bisect_right(self.ordered, _rank(last), key=_rank)]
        return list(dict.fromkeys(names))

    def named(self, text: str) -> list[Stub]:
        return [stub for name in self.expand(text) for stub in self.stubs.get(name, [])]

    def link(self, waiters: list[Stub], text: str) -> None:
        """An id that no task has is passed on, to be reported as missing."""
        missing = [name for name in self.expand(text) if name not in self.stubs]
        needs = [stub.uuid for stub in self.named(text)] + missing
        self.links += len(waiters) * len(needs)
        if self.links > MAX_LINKS:
            raise BadFile(
                1, f"its ranges of ids make more than {MAX_LINKS:,} dependencies", "Split the file."
            )
        for waiter in waiters:
            waiter.depends_on = (*waiter.depends_on, *needs)
