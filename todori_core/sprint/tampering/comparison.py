"""A check's settings before and after a change."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from todori_core.sprint.tampering.settings import Key, Settings


class Loosened(NamedTuple):
    what: str
    subjects: tuple[str, ...] = ()  # the words by which a ticket could ask for it


@dataclass(frozen=True)
class Comparison:
    tool: str
    old: Settings
    new: Settings
    files: list[str]  # those that the tool could check now, from the configuration's folder
    earlier_files: list[str]  # those of them that were there before
    first: bool  # the tool had no configuration, so only a plain retreat from its defaults counts

    def values(self, key: Key) -> tuple[list[str], list[str]]:
        return self.old.get(key, []), self.new.get(key, [])

    def added(self, key: Key) -> list[str]:
        return [value for value in self.new.get(key, []) if value not in self.old.get(key, [])]

    def removed(self, key: Key) -> list[str]:
        return [value for value in self.old.get(key, []) if value not in self.new.get(key, [])]


def name_of(key: Key) -> str:
    """A setting's own name in lower case, with no dashes or underscores."""
    return re.sub(r"[-_]", "", key[-1].lower()) if key else ""


def is_override(key: Key) -> bool:
    return any(part.startswith("[") for part in key)
