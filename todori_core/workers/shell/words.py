"""What the shell makes of a word: quote removal, braces, the tilde and globs."""

import glob
import os
import re
from itertools import islice, product
from math import prod
from pathlib import Path

from todori_core.text import one_line
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import UNKNOWN

MAX_ALTERNATIVES = 100
MAX_MATCHES = 5000
MAX_GLOB_DEPTH = 4

# While a word is expanded, a quoted special character is a lone surrogate, which no command can hold.
_SPECIAL = "*?[]{},~"
_MASK = {ord(character): 0xD800 + ord(character) for character in _SPECIAL}
_UNMASK = {masked: plain for plain, masked in _MASK.items()}
_PIECE = re.compile(
    r"""'(?P<single>[^'\0]*)'
    | "(?P<double>(?:[^"\\$`]|\\[^\n\0]|\$(?=["|)/]|\\[^\n])|\$(?:\?|\{PIPESTATUS\[\d\]\})(?![\[:]))*)"
    | \\(?P<escaped>[^\n\0])
    | (?P<plain>[^\s'"\\$`;&|<>()]+|\$\Z|\$\?\Z)""",
    re.VERBOSE,
)
_BRACES = re.compile(r"\{([^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[]")


class Matched(str):
    """An argument that came from a glob. Another shell may match more names, or sort them otherwise."""


class Unbounded(Matched):
    """A glob whose matches are not all known."""


def expand(word: str, folder: Path) -> list[str]:
    """The arguments that a word becomes. Those that hold UNKNOWN could be anything."""
    masked = _unquoted(word)
    if UNKNOWN in masked:
        return [UNKNOWN]
    return [
        name for choice in _alternatives(masked, word) for name in _globbed(_with_home(choice), folder, word)
    ]


def expand_all(words: list[str], folder: Path) -> list[str]:
    return [name for word in words for name in expand(word, folder)]


def _unquoted(word: str) -> str:
    text, position = "", 0
    while position < len(word):
        piece = _PIECE.match(word, position)
        if piece is None:
            raise Refusal(
                f"The shell would expand part of {_shown(word)}. "
                "Write the value out, and put patterns in 'single quotes'."
            )
        value = piece[piece.lastgroup or 0]
        if piece.lastgroup in ("double", "plain"):
            value = re.sub(
                r'\\([$`"\\])|\$\?|\$\{PIPESTATUS\[\d\]\}', lambda found: found[1] or UNKNOWN, value
            )
        text += value if piece.lastgroup == "plain" else value.translate(_MASK)
        position = piece.end()
    return text


def _alternatives(masked: str, word: str) -> list[str]:
    parts = _BRACES.split(masked)
    outside, inside = parts[::2], parts[1::2]
    choices = [
        [part] if index % 2 == 0 else part.split(",") if "," in part else [f"{{{part}}}"]
        for index, part in enumerate(parts)
    ]
    unclear = any("{" in part or "}" in part for part in outside) or any(
        ".." in part and "," not in part for part in inside
    )
    if unclear or prod(map(len, choices)) > MAX_ALTERNATIVES:
        raise Refusal(f"The braces in {_shown(word)} are not allowed. Quote them, or list each name.")
    results = ["".join(choice) for choice in product(*choices)]
    if inside and "" in results:  # bash drops an empty one, and zsh keeps it
        raise Refusal(f"The braces in {_shown(word)} give an empty word. List each name.")
    return results


def _with_home(masked: str) -> str:
    if not masked.startswith("~"):
        return masked
    if masked.partition("/")[0] != "~":
        raise Refusal("Only ~ and ~/ are understood. Write the path out.")
    return os.path.expanduser("~").translate(_MASK) + masked[1:]


def _globbed(masked: str, folder: Path, word: str) -> list[str]:
    literal = masked.translate(_UNMASK)
    if not _WILDCARD.search(masked):
        return [literal]
    wild = [part for part in masked.split("/") if _WILDCARD.search(part)]
    if "[" in re.sub(r"\[[\w.-]+\]", "", masked) or len(wild) > MAX_GLOB_DEPTH:
        raise Refusal(f"The pattern {_shown(word)} is too involved for the shell. Put it in 'single quotes'.")
    if masked[0] in "-*?[" and any(name.startswith("-") for name in os.listdir(folder)):
        raise Refusal(
            f"{_shown(word)} could match a file named like an option. Quote it, or start it with ./"
        )
    pattern = "".join(glob.escape(chr(_UNMASK[ord(c)])) if ord(c) in _UNMASK else c for c in masked)
    names = sorted(islice(glob.iglob(pattern, root_dir=folder), MAX_MATCHES))
    # zsh takes ** to any depth, and an older bash lets .* match the parent folder.
    if (
        "**" in masked
        or len(names) == MAX_MATCHES
        or any(re.fullmatch(r"\.\**[*?]\**|\.\[.*|\.\*+\.\**", part) for part in wild)
    ):
        return [Unbounded(name) for name in names or [literal]]
    return [Matched(name) for name in names or [literal]]


def _shown(word: str) -> str:
    return f"`{one_line(word.replace(UNKNOWN, '$(…)'), 60)}`"
