"""Which item of a file is which task of its last import. An id alone never hands on a task's progress."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

_MAX_COMPARED = 20
_LEADING_NUMBER = re.compile(r"^(\\?\* )?\d+\.[\d.]* ")


class Trace(NamedTuple):
    """What an item is known by. Boards store these, so a new field goes last and has a default."""

    uuid: str
    title: str
    place: str  # its parent's title, its column and its tags; of a tracker's issue, the file
    source_id: str
    description: str = ""  # a digest, if it is long enough to tell tasks apart
    closed: bool = False
    created: str = ""


class Matcher:
    def __init__(self, traces: list[Trace], known: list[Trace], is_untouched: Callable[[str], bool]) -> None:
        """`is_untouched` tells of a UUID whether nothing has happened to its task since the import."""
        self.traces, self.known, self.is_untouched = traces, known, is_untouched
        self.uuids: dict[str, str] = {}

    def match_list(self) -> dict[str, str]:
        """For a file whose ids, if any, are places in it. The surest evidence goes first."""
        self._pair(lambda trace: (trace.title, trace.place, trace.source_id))
        self._pair(lambda trace: (trace.title, trace.place))
        self._pair(lambda trace: trace.source_id and (trace.title, trace.source_id), self._may_have_moved)
        self._pair(lambda trace: trace.title, self._may_have_moved)
        self._pair(_bare_title, self._may_have_moved)
        self._pair(_id_and_description, _may_follow)
        self._pair(lambda trace: trace.source_id, _is_reworded)
        is_same_file = self._is_same_file(self.known)
        self._pair(lambda trace: trace.place, _is_reworded)
        self._pair(lambda _: is_same_file, _is_reworded)
        if is_same_file:
            self._pair(lambda trace: trace.source_id, self._has_no_progress)
        else:
            self._pair(lambda trace: trace.source_id, self._is_like_one_with_no_progress)
        return self.uuids

    def match_issues(self, file: str) -> dict[str, str]:
        """For a tracker, whose ids last, but recur in other projects."""
        self._pair(lambda trace: trace.source_id and trace.created and (trace.source_id, trace.created))
        self._pair(lambda trace: (trace.source_id, trace.title), _may_be_as_old)
        self._pair(_id_and_description, _may_be_as_old)
        self._pair(lambda trace: trace.source_id, lambda *both: _may_be_as_old(*both) and _is_reworded(*both))
        if self._is_same_file([trace for trace in self.known if trace.place == file]):
            self._pair(
                lambda trace: trace.source_id and (trace.source_id, trace.place), self._has_no_progress
            )
        return self.uuids

    def _is_same_file(self, known: list[Trace]) -> bool:
        """As opposed to another one under its name."""
        return 2 * len(self.uuids) >= min(len(known), len(self.traces))

    def _may_have_moved(self, old: Trace, new: Trace) -> bool:
        """A finished "Write tests" is not the open one under another story that has replaced its own."""
        if _may_follow(old, new):
            return True
        others, remaining = self._company[old.place]
        if not others:
            others, remaining = self._company[None]
        return not others or 2 * remaining > others

    @cached_property
    def _company(self) -> dict[str | None, tuple[int, int]]:
        """For an item whose title remains: how many others had its place, and how many of those remain.

        The place None is the whole file.
        """
        titles = set(map(_bare_title, self.traces))
        remains: dict[str | None, list[bool]] = defaultdict(list)
        for old in self.known:
            for place in (old.place, None):
                remains[place].append(_bare_title(old) in titles)
        return {place: (len(each) - 1, sum(each) - 1) for place, each in remains.items()}

    def _has_no_progress(self, old: Trace, new: Trace) -> bool:
        return not old.closed and _may_be_as_old(old, new) and self.is_untouched(old.uuid)

    def _is_like_one_with_no_progress(self, old: Trace, new: Trace) -> bool:
        is_alike = SequenceMatcher(None, old.title.split(), new.title.split()).ratio() >= 0.5
        return is_alike and self._has_no_progress(old, new)

    def _pair(
        self, key: Callable[[Trace], Hashable], fits: Callable[[Trace, Trace], bool] = lambda *_: True
    ) -> None:
        taken = set(self.uuids.values())
        waiting: dict[Hashable, list[Trace]] = defaultdict(list)  # the first in the file is at the end
        for old in reversed(self.known):
            if old.uuid not in taken and key(old):
                waiting[key(old)].append(old)
        for trace in self.traces if waiting else ():
            candidates = waiting.get(key(trace), []) if trace.uuid not in self.uuids else []
            for index in reversed(range(len(candidates))[-_MAX_COMPARED:]):
                if fits(candidates[index], trace):
                    self.uuids[trace.uuid] = candidates.pop(index).uuid
                    break


def _bare_title(trace: Trace) -> str:
    return _LEADING_NUMBER.sub("", trace.title)


def _id_and_description(trace: Trace) -> Hashable:
    return trace.source_id and trace.description and (trace.source_id, trace.description)


def _may_follow(old: Trace, new: Trace) -> bool:
    """Open work under another title is never the task that was finished."""
    return new.closed or not old.closed


def _may_be_as_old(old: Trace, new: Trace) -> bool:
    """Jira writes times with no zone, so one may move by hours."""
    if not (old.created and new.created):
        return True
    return abs(datetime.fromisoformat(old.created) - datetime.fromisoformat(new.created)) < timedelta(days=1)


def _is_slip(old: str, new: str) -> bool:
    return (old + new).isalpha() and old[0] == new[0] and SequenceMatcher(None, old, new).ratio() >= 0.8


def _is_reworded(old: Trace, new: Trace) -> bool:
    """Words added or taken away, or a slip mended. "Add login" and "Add logout" are two tasks."""
    if not _may_follow(old, new):
        return False
    before, after = old.title.split(), new.title.split()
    shorter, longer = sorted((before, after), key=len)
    words = iter(longer)
    if len(shorter) > 1 and all(word in words for word in shorter):
        return True
    changed = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
    return len(before) == len(after) and len(changed) == 1 and _is_slip(*changed[0])
