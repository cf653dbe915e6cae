"""Reading CMake's own language, as far as that goes without running it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LISTFILE = "CMakeLists.txt"
_TOKEN = r"""(?sx)
    (?P<comment> \#\[(?P<level>=*)\[ .*? \](?P=level)\] | \#[^\n]* )
    | \[(?P<depth>=*)\[ (?P<bracketed>.*?) \](?P=depth)\]
    | " (?P<quoted> (?:[^"\\]|\\.)* ) "
    | (?P<bracket> [()] )
    | (?P<word> (?:[^\s()\#"\\]|\\.)+ )
"""


class Call(NamedTuple):
    name: str  # in lower case
    arguments: list[str]
    conditions: list[list[str]]  # the arguments of each `if` that it stands in

    def value_after(self, *keywords: str) -> str:
        for keyword, value in zip(self.arguments, self.arguments[1:], strict=False):
            if keyword in keywords:
                return value
        return ""


def read_calls(text: str) -> list[Call]:
    """Raises ValueError if the brackets do not match."""
    calls: list[Call] = []
    conditions: list[list[str]] = []
    for name, arguments in _commands_in(text):
        if name in ("elseif", "else", "endif"):
            conditions = conditions[:-1]
        if name in ("if", "elseif"):
            conditions = [*conditions, arguments]
        elif name == "else":
            conditions = [*conditions, []]
        elif name != "endif":
            calls.append(Call(name, arguments, conditions))
    return calls


def calls_in(text: str) -> list[Call]:
    """None of a file that cannot be read. CMake itself will say what is wrong with it."""
    try:
        return read_calls(text)
    except ValueError:
        return []


def _commands_in(text: str) -> Iterator[tuple[str, list[str]]]:
    name, depth = "", 0
    arguments: list[str] = []
    for token in re.finditer(_TOKEN, text):
        if token["bracket"] == "(":
            depth += 1
        elif token["bracket"] == ")":
            depth -= 1
            if depth < 0:
                break
            if depth == 0:
                yield name, arguments
                arguments = []
        elif token["comment"]:
            continue
        elif depth == 0:
            name = token[0].lower()
        else:
            arguments.append(token["word"] or token["quoted"] or token["bracketed"] or "")
    if depth:
        raise ValueError("its brackets do not match")
