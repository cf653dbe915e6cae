"""The setting `allow_commands`. An entry is held against one simple command, as it was typed."""

from fnmatch import fnmatchcase
from glob import escape

from todori_core.workers.shell.launching import last_launched, shell_text
from todori_core.workers.shell.syntax import UNKNOWN


def is_listed(words: list[str], patterns: list[str]) -> bool:
    """An entry that ends in ` *` also fits the command with no further word."""
    text = " ".join(words)
    if not words or UNKNOWN in text:
        return False
    entries = [pattern.strip() for pattern in patterns]
    if shell_text(last_launched(words)) is not None:  # a wildcard would span the commands in that text
        return escape(text) in entries
    return any(fnmatchcase(text, entry) or fnmatchcase(text, entry.removesuffix(" *")) for entry in entries)


def entry_for(words: list[str]) -> str:
    return escape(" ".join(words))
