"""The steps of any command line, as far as they can be made out. Good for refusing, never for allowing."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from todori_core.languages.bash import parse_bash
from todori_core.workers.shell.documents import document_named, lift_documents
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import OPERATORS, PIPES, Step
from todori_core.workers.shell.words import expand

UNSEEN = "\ufffd"  # stands in a word for text that is only known when the command runs
MAX_ROUNDS = 50  # of loops, in one line

_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_EXPANSIONS = ("simple_expansion", "expansion", "arithmetic_expansion")


def skim(command: str) -> list[Step]:
    """Loops and branches are laid out flat, and variables that the line itself sets are filled in."""
    text, documents = lift_documents(command.encode(errors="replace").decode().replace("\0", ""))
    source = text.encode()
    return _Skimmer(source, documents).steps([parse_bash(source)])


def guess_arguments(words: list[str], folder: Path) -> list[str]:
    arguments = []
    for word in words:
        try:
            arguments += expand(word, folder)
        except (Refusal, OSError):
            arguments += _unquoted(word)
    return arguments


def _unquoted(word: str) -> list[str]:
    try:
        return shlex.split(word.replace("\\\n", ""))
    except ValueError:
        return [UNSEEN]


@dataclass
class _Skimmer:
    source: bytes
    documents: list[str]
    values: dict[str, str] = field(default_factory=lambda: {"HOME": os.path.expanduser("~"), "PWD": "."})
    operator: str = ";"
    rounds: int = 0

    def steps(self, nodes: list[Node]) -> list[Step]:
        steps: list[Step] = []
        outer, self.operator = self.operator, ";"
        for node in nodes:
            self._add(node, steps)
        self.operator = outer
        return steps

    def _add(self, node: Node, steps: list[Step]) -> None:
        if node.type in OPERATORS:
            self.operator = node.type
        elif node.type == "command":
            self._command(node, steps)
        elif node.type in ("subshell", *_SUBSTITUTIONS):
            self._begin(steps).inner.append(self.steps(node.children))
        elif node.type == "variable_assignment":
            self._assign(node, self._begin(steps))
        elif node.type == "for_statement":
            self._loop(node, steps)
        elif node.type.endswith("_redirect"):
            alone = not steps or node.prev_sibling is None
            self._redirect(node, self._begin(steps) if alone else steps[-1], steps)
        else:
            for child in node.children:
                self._add(child, steps)

    def _begin(self, steps: list[Step]) -> Step:
        step, self.operator = Step(self.operator), ";"
        if steps and step.operator in PIPES:  # what is piped may be a script for a shell
            before = steps[-1]
            step.documents += before.documents
            if before.words[:1] in (["echo"], ["printf"]):
                step.texts += before.words[1:]
        steps.append(step)
        return step

    def _command(self, node: Node, steps: list[Step]) -> None:
        step = self._begin(steps)
        for child in node.children:
            if child.type.endswith("_redirect"):
                self._redirect(child, step, steps)
            elif child.type == "variable_assignment":
                self._assign(child, step)
            else:
                step.words.append(self._word(child, step))
        if step.words[:1] == ["pushd"] or step.words[:2] in (["builtin", "cd"], ["command", "cd"]):
            step.words = ["cd", *step.words[1 if step.words[0] == "pushd" else 2 :]]
        elif step.words[:1] == ["popd"]:
            step.words = ["cd", UNSEEN]

    def _assign(self, node: Node, step: Step) -> None:
        name, _, value = self._word(node, step).partition("=")
        self.values[name] = os.path.expanduser(" ".join(_unquoted(value)))

    def _loop(self, node: Node, steps: list[Step]) -> None:
        step = self._begin(steps)
        names = [self._word(name, step) for name in node.children_by_field_name("variable")]
        values = [self._word(value, step) for value in node.children_by_field_name("value")]
        for value in values[: max(1, MAX_ROUNDS - self.rounds)] or [UNSEEN]:
            self.rounds += 1
            self.values |= dict.fromkeys(names, " ".join(_unquoted(value)))
            for body in node.children_by_field_name("body"):
                self._add(body, steps)

    def _redirect(self, node: Node, step: Step, steps: list[Step]) -> None:
        if node.type == "heredoc_redirect":
            for child in node.children:  # the rest of its line is among them
                if child.type == "heredoc_body":
                    step.documents.append(self._word(child, step))
                else:
                    self._add(child, steps)
            return
        kind = next((child.type for child in node.children if not child.is_named), "")
        named = [child for child in node.named_children if child.type != "file_descriptor"]
        words = [self._word(child, step) for child in named]
        if not words:
            return
        step.words += words[1:]  # tree-sitter gives a redirection the arguments that follow it
        if (text := document_named(words[0], self.documents)) is not None:
            step.documents.append(text)
        elif kind == "<<<":
            step.texts.append(words[0])
        elif ">" in kind and not (kind == ">&" and re.fullmatch(r"\d+|-", words[0])):
            step.outputs.append(words[0])

    def _word(self, node: Node, step: Step) -> str:
        """As it was typed, with what the shell would put in."""
        typed = self.source[node.start_byte : node.end_byte].decode(errors="replace")
        if node.type in _SUBSTITUTIONS:
            step.inner.append(self.steps(node.children))
            located = re.fullmatch(r"(?:\$\(|`)(?:which|command -v) ([\w.-]+)[)`]", typed.strip())
            return located[1] if located else "." if typed == "$(pwd)" else UNSEEN
        if node.type == "ansi_c_string":
            return typed[1:].replace("\\n", "\n")
        text, position = "", node.start_byte
        for child in node.children:
            text += self.source[position : child.start_byte].decode(errors="replace") + self._word(
                child, step
            )
            position = child.end_byte
        if node.type in _EXPANSIONS:
            before, _, name = typed.partition("$")
            return before + self.values.get(name.strip("{}"), UNSEEN)
        return text + self.source[position : node.end_byte].decode(errors="replace")
