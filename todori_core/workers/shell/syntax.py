"""A command line as a sequence of simple commands.

tree-sitter skips some text that a shell obeys, so all text between its nodes is checked too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from todori_core.languages.bash import parse_bash
from todori_core.text import one_line
from todori_core.workers.shell.documents import document_named, lift_documents
from todori_core.workers.shell.ruling import Refusal

MAX_LENGTH = 10_000
UNKNOWN = "\0"  # stands in a word for text that is only known when the command runs

PIPES = ("|", "|&")
OPERATORS = ("&&", "||", ";", *PIPES)
NO_DOCUMENTS = "Here-documents are not allowed. Pass the text as a quoted argument."
NO_VARIABLES = "Setting variables is not allowed. Write each value where it is used."

_SEQUENCES = ("program", "list", "pipeline", "negated_command", "redirected_statement")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_WORDS = ("word", "number", "string", "raw_string", "concatenation", "simple_expansion", "==", "$")
_SPACE = re.compile(rb"(?:[ \t]++(?:\\\n)*+)*+")
_SPACE_OR_LINES = re.compile(rb"(?:[ \t]++(?:\\\n)*+|\n)*+")
_ASSIGNMENT = re.compile(r"""(\w+=)(['"]?)([\w.:/,=@+-]*)\2""")
_OUTPUT = re.compile(r"(?:[12]?>>?|&>>?) *[^ !=&|>(]")  # zsh has meanings of its own for >! and =
_SAFE_OUTPUT = re.compile(r"(?:[12]?>>?|&>>?) */dev/null|[12]?>& *[12]")
_ADVICE = {
    "heredoc_redirect": NO_DOCUMENTS,
    "variable_assignment": NO_VARIABLES,
    "for_statement": "Loops are not allowed. Give one command several paths, or a glob.",
    "test_command": "[ … ] is not allowed. Use `test -e PATH` or `ls PATH`.",
    "&": "Background jobs are not allowed. Remove the `&`.",
}


@dataclass
class Step:
    """A simple command or a subshell. Words are as they were typed, apart from UNKNOWN."""

    operator: str  # what joins it to the step before
    words: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # files given with `<`
    texts: list[str] = field(default_factory=list)  # words given with `<<<`
    documents: list[str] = field(default_factory=list)  # the texts of its here-documents
    outputs: list[str] = field(default_factory=list)  # files given with `>` or `>>`
    variables: list[str] = field(default_factory=list)  # each as NAME=value, with no quotes
    inner: list[list["Step"]] = field(default_factory=list)  # its subshell, or its substitutions


def parse(command: str) -> list[Step]:
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", command):
        raise Refusal("The command holds control characters. Remove them.")
    command, documents = lift_documents(command)
    if len(command) > MAX_LENGTH:
        raise Refusal(f"The command is longer than {MAX_LENGTH:,} characters. Split it up.")
    source = command.encode()
    tree = parse_bash(source)
    around = source[: tree.start_byte] + source[tree.end_byte :]
    if tree.has_error or around.strip():
        raise Refusal("The command does not parse as plain shell. Simplify it, and put patterns in 'quotes'.")
    return _Reader(source, documents).steps([tree])


def no_output(redirection: str) -> Refusal:
    return Refusal(
        f"`{one_line(redirection, 60)}` is not allowed: the shell may not write files. "
        "Only `2>&1` and `>/dev/null` are, after a command's last argument."
    )


@dataclass
class _Reader:
    source: bytes
    documents: list[str]

    def steps(self, nodes: list[Node]) -> list[Step]:
        """Flat, since tree-sitter's nesting of lists, pipes and redirections is not the shell's."""
        steps: list[Step] = []
        operator = ";"
        for node in self._flattened(nodes):
            if node.type in OPERATORS:
                operator = node.type
            elif node.type.endswith("_redirect"):
                # With no command of its own, zsh hands a redirection to a pager.
                if not steps or node.prev_sibling is None:
                    raise self._not_understood(node)
                self._redirect(node, steps[-1])
            else:
                steps.append(self._step(node, operator))
                operator = ";"
        return steps

    def _flattened(self, nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.type in _SEQUENCES:
                one_line_only = node.type in ("redirected_statement", "negated_command")
                yield from self._flattened(self._children(node, _SPACE if one_line_only else _SPACE_OR_LINES))
            elif node.type == "comment":
                if (
                    self.source[: node.start_byte][-1:].strip()
                    or self.source[: node.start_byte][-2:-1] == b"\\"
                ):
                    raise self._not_understood(node)
            elif node.type != "!":
                yield node

    def _step(self, node: Node, operator: str) -> Step:
        step = Step(operator)
        if node.type == "subshell":
            step.inner.append(self._enclosed(node))
            return step
        if node.type not in ("command", "declaration_command"):
            raise self._not_understood(node)
        end = -1
        for child in self._children(node, _SPACE):
            if child.start_byte == end and not child.type.endswith("_redirect"):
                raise self._not_understood(node)  # one word to the shell, two to the parser
            end = child.end_byte
            if child.type.endswith("_redirect"):
                self._redirect(child, step)
            elif child.type == "export":
                step.words.append("export")
            elif child.type == "variable_assignment" and (found := _ASSIGNMENT.fullmatch(self._text(child))):
                step.variables.append(found[1] + found[3])
            else:
                step.words.append(
                    self._word(child.children[0] if child.type == "command_name" else child, step)
                )
        return step

    def _redirect(self, node: Node, step: Step) -> None:
        if node.type == "heredoc_redirect":
            raise self._not_understood(node)
        ends_word = self.source[node.end_byte : node.end_byte + 1] in b" \t\n;|&)"
        if self._text(node)[0].isdigit() and self.source[: node.start_byte][-1:].strip():
            raise self._not_understood(node)  # the shell takes the digit for the end of the word before
        match [child.type for child in self._children(node, _SPACE)]:
            case ["<", _] if (text := document_named(self._text(node)[1:], self.documents)) is not None:
                step.documents.append(text)
            case ["<" | "<<<" as kind, _] if ends_word:
                (step.inputs if kind == "<" else step.texts).append(self._word(node.children[1], step))
            case _ if ends_word and _SAFE_OUTPUT.fullmatch(self._text(node)):
                pass
            case [_, _] | ["file_descriptor", _, _] if ends_word and _OUTPUT.match(self._text(node)):
                step.outputs.append(self._word(node.children[-1], step))
            case _:
                raise no_output(self._text(node))

    def _word(self, node: Node, step: Step) -> str:
        if node.type not in _WORDS + _SUBSTITUTIONS:
            raise self._not_understood(node)
        text, position = b"", node.start_byte
        for part in self._substitutions(node):
            step.inner.append(self._enclosed(part))
            start = part.start_byte + self._text(part).index("(") - 1
            text += self.source[position:start] + UNKNOWN.encode()
            position = part.end_byte
        return (text + self.source[position : node.end_byte]).decode()

    def _substitutions(self, node: Node) -> Iterator[Node]:
        if node.type in _SUBSTITUTIONS:
            if not re.match(r" *[$<]\((?!\()", self._text(node)):
                raise Refusal("Backticks and >(…) are not allowed. Use a pipe, or 'single quotes' for text.")
            yield node
        elif node.type in ("string", "concatenation"):
            for child in node.children:
                yield from self._substitutions(child)

    def _enclosed(self, node: Node) -> list[Step]:
        inside = self._children(node, _SPACE_OR_LINES)[1:-1]
        if self._text(node).startswith("((") or any(child.type == "comment" for child in inside):
            raise self._not_understood(node)
        return self.steps(inside)

    def _children(self, node: Node, gap: re.Pattern[bytes]) -> list[Node]:
        position = node.start_byte
        for child in node.children:
            if not gap.fullmatch(self.source, position, child.start_byte):
                raise self._not_understood(node)
            position = child.end_byte
        if not gap.fullmatch(self.source, position, node.end_byte):
            raise self._not_understood(node)
        return node.children

    def _text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def _not_understood(self, node: Node) -> Refusal:
        general = (
            f"`{one_line(self._text(node), 60)}` is not allowed. Use plain commands joined by |, && or ;."
        )
        return Refusal(_ADVICE.get(node.type, general))
