"""Keeping other people's text harmless and short."""

import re
import unicodedata

# C0 and C1 controls but tab and newline, bidirectional overrides, and lone surrogates.
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
STAND_IN = "\ufffd"  # takes the place of each


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, STAND_IN, text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line. If that is too long, it is cut after a whole word, unless that loses half."""
    line = printable(" ".join(text.split()))
    if limit is None or len(line) <= limit:
        return line
    words = line[:limit].rpartition(" ")[0]
    if len(words) < limit // 2:
        words = line[: limit - 1]
    return words.rstrip() + "…"


def fenced(text: str, kind: str = "") -> str:
    """The text in a code fence that nothing inside it can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{kind}\n{printable(text).strip(chr(10))}\n{fence}"


def cut_bytes(text: str, limit: int) -> str:
    """The longest start of the text that fits the limit in UTF-8."""
    return text.encode(errors="replace")[:limit].decode(errors="ignore")


def folded(text: str) -> str:
    """The form in which names are compared: case, width and spacing make no difference."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def abridged(lines: list[str], limit: int, rest: str = "and {} more") -> list[str]:
    """The first lines, then `rest` with the number of those left out."""
    return [*lines[:limit], rest.format(len(lines) - limit)] if len(lines) > limit else lines


def listed(names: list[str], limit: int = 5) -> str:
    return " ".join([", ".join(names[:limit]), *abridged(names, limit)[limit:]])


def location(path: str, line: int | None) -> str:
    """What goes before a message about a place in a file."""
    return f"{path}{f':{line}' if line else ''}: " if path else ""
