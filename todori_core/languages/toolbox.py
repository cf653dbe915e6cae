"""Recognising what a shell command runs: the links of its chain, its launchers, and its tool."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from todori_core.languages.bash import parse_bash
from todori_core.languages.check import Step
from todori_core.languages.commands import Commands, Launcher
from todori_core.languages.syntax import text_of
from todori_core.languages.tool import Tool


@dataclass(frozen=True)
class Launch:
    """A launcher at the start of a command, and the command that it runs."""

    language: Commands
    launcher: Launcher
    options: list[str]
    variables: list[str]
    command: list[str]


@dataclass(frozen=True)
class Command:
    """A simple command. Its words are as typed, quotes and all."""

    words: list[str]
    start: int  # where the program stands, after variables and launchers such as `npx`
    tool: Tool | None

    def report_arguments(self) -> list[str]:
        """Its tool's, but for those that it has already and that the tool refuses to be given twice."""
        if self.tool is None:
            return []
        given = {word.partition("=")[0] for word in self.words}.intersection(self.tool.only_once)
        return [word for word in self.tool.report.split() if word.partition("=")[0] not in given]

    def report_variables(self) -> str:
        """What to put before the command, with a space at its end. Empty if it has a reporter of its own."""
        if self.tool is None or not self.tool.report_variables:
            return ""
        given = {word.partition("=")[0] for word in self.words}
        return f"{self.tool.report_variables} " if given.isdisjoint(self.tool.only_once) else ""

    def with_report(self, added: Iterable[str] = ()) -> str:
        """The command line, made to report."""
        return self.report_variables() + self.with_arguments([*added, *self.report_arguments()])

    def with_arguments(self, added: list[str]) -> str:
        """The command line with these too. What follows `--` is for another program, so they come first."""
        if "--" not in self.words[self.start :]:
            return " ".join([*self.words, *added])
        end = self.words.index("--", self.start)
        own, passed_on = self.words[:end], self.words[end + 1 :]
        if "--" in added:
            return " ".join([*own, *added, *passed_on])
        return " ".join([*own, *added, "--", *passed_on])

    def __str__(self) -> str:
        return " ".join(self.words)


class Toolbox:
    """The tools and commands of all languages, since one command line may mix them."""

    def __init__(self, tools: Iterable[Tool], commands: Iterable[Commands]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.languages = tuple(commands)
        self.folder_options = {
            program: options
            for language in self.languages
            for program, options in language.folder_options.items()
        }

    def simple_command(self, text: str) -> Command | None:
        """None for a pipe, a chain or anything else that is more than one command."""
        root = _parse(text)
        if root.has_error or root.child_count != 1 or root.children[0].type != "command":
            return None
        return self._command(root.children[0])

    def commands_in(self, text: str) -> list[Command]:
        return [self._command(node) for node in _command_nodes(_parse(text))]

    def steps_of(self, text: str) -> tuple[Step, ...]:
        """Each link of a chain as it is written. A known tool is also asked for its report."""
        steps = []
        for link in links(text):
            command = self.simple_command(link)
            if command and command.tool:
                steps.append(command.tool.step(command.with_report()))
            else:
                steps.append(Step(link))
        return tuple(steps)

    def launch_of(self, words: list[str]) -> Launch | None:
        """None unless the words start with a launcher, and give it a command."""
        for language in self.languages:
            for launcher in language.launchers:
                if starts_with(words, launcher.start):
                    launch = self._split(language, launcher, words[len(launcher.start.split()) :])
                    return launch if launch.command else None
        return None

    def _split(self, language: Commands, launcher: Launcher, rest: list[str]) -> Launch:
        valued = [flag.partition("=")[0] for flag in (launcher.harmless or "").split() if "=" in flag]
        valued += [*launcher.valued.split(), *self.folder_options.get(launcher.start.split()[0], ())]
        options: list[str] = []
        while rest and rest[0].startswith("-") and options[-1:] not in (["--"], ["-m"]):
            if launcher.start == "python" and re.match(r"-m.", rest[0]):
                rest = ["-m", rest[0][2:], *rest[1:]]
            taken = 2 if rest[0] in valued else 1
            options, rest = options + rest[:taken], rest[taken:]
        rest = rest[launcher.operands :]
        variables = _leading_variables(rest)
        return Launch(language, launcher, options, variables, rest[len(variables) :])

    def _command(self, node: Node) -> Command:
        words = [text_of(child) for child in node.children]
        rest = words[len(_leading_variables(words)) :]
        while rest:
            for tool in self.tools.values():
                if starts_with(rest, tool.start):
                    return Command(words, len(words) - len(rest), tool)
            launch = self.launch_of(rest)
            if launch is None or launch.launcher.harmless is None:
                break
            rest = launch.command
        return Command(words, len(words) - len(rest), None)


def links(text: str) -> list[str]:
    """The parts of `a && b && c`. Anything more involved is one part."""
    root = _parse(text)
    if root.has_error or root.child_count != 1:
        return [text]
    return [text_of(node) for node in _link_nodes(root.children[0])]


def program_of(word: str) -> str:
    """A program's name, with no folder and no version."""
    return re.sub(r"^(python|pip)[\d.]+$", r"\1", os.path.basename(word))


def starts_with(words: list[str], start: str) -> bool:
    wanted = start.split()
    return words[1 : len(wanted)] == wanted[1:] and program_of(words[0]) == wanted[0]


def _leading_variables(words: list[str]) -> list[str]:
    return list(takewhile(lambda word: re.match(r"\w+=", word), words))


def _parse(text: str) -> Node:
    return parse_bash(text.encode(errors="replace"))


def _link_nodes(node: Node) -> list[Node]:
    if node.type == "list" and node.child_count == 3 and node.children[1].type == "&&":
        return [*_link_nodes(node.children[0]), *_link_nodes(node.children[2])]
    return [node]


def _command_nodes(node: Node) -> Iterator[Node]:
    if node.type == "command":
        yield node
    else:
        for child in node.children:
            yield from _command_nodes(child)
