"""Here-documents, which are taken out of a command line before it is parsed.

tree-sitter does not always end one where the shell does.
"""

import re

from todori_core.languages.bash import parse_bash

STAND_IN = "/dev/here-document/"  # with a document's number, the file that is read in its place
MAX_OPENINGS = 50

_OPENING = re.compile(
    r"""(?<![<\d\\])<<(?P<tabs>-?)[ \t]*(?P<quote>['"]?)(?P<name>\w+)(?P=quote)(?=[ \t\n])"""
)


def lift_documents(command: str) -> tuple[str, list[str]]:
    """The line with `< STAND_IN` for each document that is plain text, and those texts. Others stay."""
    documents: list[str] = []
    position = 0
    for _ in range(MAX_OPENINGS):
        opening = _OPENING.search(command, position)
        if opening is None:
            break
        before, position = command[: opening.start()], opening.end()
        rest_of_line, _, below = command[position:].partition("\n")
        line = f"{before}<{STAND_IN}{len(documents)}{rest_of_line}"
        if re.search(r"[)`]|\\$", rest_of_line) or not _is_redirection(line, len(before.encode())):
            continue
        indent = r"\t*" if opening["tabs"] else ""
        closing = re.search(rf"(?m)^{indent}{opening['name']}$", below)
        if closing is None or (not opening["quote"] and re.search(r"[$`\\]", below[: closing.start()])):
            break
        documents.append(below[: closing.start()])
        command, position = line + below[closing.end() :], len(before)
    return command, documents


def document_named(word: str, documents: list[str]) -> str | None:
    """The text that a word after `<` stands for, if it is a stand-in."""
    return {f"{STAND_IN}{number}": text for number, text in enumerate(documents)}.get(word)


def _is_redirection(line: str, offset: int) -> bool:
    """Whether the line is complete, and the `<` at that offset is neither quoted nor in a comment."""
    tree = parse_bash(line.encode())
    node = tree.descendant_for_byte_range(offset, offset + 1)
    return not tree.has_error and node is not None and node.type == "<"
