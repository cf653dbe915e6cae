"""Understanding a shell command: the links of its chain, the tools in it, and their check modes."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from todori_core.languages.check import Step
from todori_core.workspace.bash import parse_bash
from todori_core.workspace.toolchains.survey import Survey
from todori_core.workspace.toolchains.tool import Tool
from todori_core.workspace.toolchains.tools import TOOLS

_PROGRAMS = "|".join(re.escape(tool.program) for tool in TOOLS.values())
_LAUNCHERS = re.compile(
    rf"""(?: \w+=\S*\ | (?:cross-env|env)\ | (?:\S*/)?python[\d.]*\ (?:-m\ )? | coverage\ run\ -m[ ]
    | (?:uv|poetry|pdm|pipenv)\ run\ (?:--\S+\ )* | (?:npx|bunx|(?:npm|pnpm|yarn)\ exec)\ (?:-\S+\ )*
    | (?:pnpm|yarn)\ (?=(?:{_PROGRAMS})\ ) )*""",
    re.VERBOSE,
)
_MANAGER_OPTIONS = r"(?: (?:--prefix|--cwd|--dir|-C|--filter|-F|--workspace|-w) \S+| -\S+)*"
_INSTALL = re.compile(
    rf"(npm|pnpm|yarn|bun){_MANAGER_OPTIONS} (i|install|ci|add)( .*)?|yarn{_MANAGER_OPTIONS}"
    r"|(playwright|pip3?|uv pip) install( .*)?"
)
_SHELL_WORDS = {"cd", "export", "set", "source", ".", "exit", "exec", "eval", "unset", "command", ":", "trap"}


@dataclass(frozen=True)
class Command:
    """A simple command. Its words are as typed, quotes and all."""

    words: list[str]

    @property
    def start(self) -> int:
        """Where the program stands, after variables and launchers such as `npx`."""
        text = "".join(re.sub(r"\s", "_", word) + " " for word in self.words)
        launchers = _LAUNCHERS.match(text)
        return launchers[0].count(" ") if launchers else 0

    @property
    def tool(self) -> Tool | None:
        program, *arguments = self.words[self.start :] or [""]
        said = " ".join([os.path.basename(program), *arguments, ""])
        return next((tool for tool in TOOLS.values() if said.startswith(f"{tool.start} ")), None)

    @property
    def installs(self) -> bool:
        return bool(_INSTALL.fullmatch(" ".join(self.words[self.start :])))

    def in_check_mode(self, compiles: bool) -> "Command":
        if self.installs:
            return Command(["true"])
        if not (tool := self.tool):
            return self
        cut = self.start + len(tool.start.split())
        rest = re.sub(r"--bail\0\d+(?=\0|$)", "--bail", "\0".join(self.words[cut:])).split("\0")
        kept = [word for word in rest if word and not re.fullmatch(tool.unsafe, word)]
        # `vitest run` says it already, and `tsc --build` refuses --noEmit before version 5.6.
        needless = {"run", "-b", "--build", "--emitDeclarationOnly"}.intersection(kept[:1])
        added = (
            []
            if needless or (compiles and tool.kind == "types")
            else [word for word in tool.safe.split() if word.lower() not in map(str.lower, kept)]
        )
        return Command([*self.words[:cut], *added, *kept])

    def reporting(self) -> "Command":
        """With the tool's report arguments, but for those that it refuses to be given twice."""
        if not (tool := self.tool):
            return self
        given = {word.partition("=")[0] for word in self.words} & {"--max-diagnostics", "--no-fail-fast"}
        added = [word for word in tool.report.split() if word.partition("=")[0] not in given]
        cut = self.words.index("--", self.start) if "--" in self.words[self.start :] else len(self.words)
        return Command([*self.words[:cut], *added, *self.words[cut:]])

    def __str__(self) -> str:
        return " ".join(self.words)


def links(text: str) -> list[str]:
    """The parts of `a && b && c`. Anything more involved is one part."""
    root = _parsed(text)
    if root.has_error or root.child_count != 1:
        return [text]
    return [_text(node) for node in _links(root.children[0])]


def simple(text: str) -> Command | None:
    root = _parsed(text)
    plain = not root.has_error and root.child_count == 1 and root.children[0].type == "command"
    return _command(root.children[0]) if plain else None


def commands(text: str) -> list[Command]:
    return [_command(node) for node in _command_nodes(_parsed(text))]


def in_check_mode(text: str, *, compiles: bool = False) -> str:
    """The text with no install in it, and every known tool kept from writing and watching.

    With `compiles`, TypeScript still emits, for a later link may need its output.
    """
    source = text.encode(errors="replace")
    for node in reversed(list(_command_nodes(_parsed(text)))):
        if (safe := _command(node).in_check_mode(compiles)) != _command(node):
            source = source[: node.start_byte] + str(safe).encode() + source[node.end_byte :]
    return source.decode()


def steps_of(text: str) -> tuple[Step, ...]:
    steps = []
    for link in links(text):
        command = simple(link)
        if command and (tool := command.tool):
            steps.append(Step(str(command.reporting()), tool.name, independent=tool.kind != "build"))
        else:
            steps.append(Step(link))
    return tuple(steps)


def absent_program(survey: Survey, folder: str, environment: str, text: str) -> str:
    """The first program that the command is sure to need and that is not installed."""
    for link in links(text):
        command = simple(link)
        program = next((word for word in command.words if "=" not in word), "") if command else ""
        if not re.fullmatch(r"[\w+-][\w.+-]*", program) or program in _SHELL_WORDS or "PATH=" in link:
            break  # from here on, only running it will tell
        if not survey.which(program, folder, environment) and not shutil.which(program, path=os.defpath):
            return program
    return ""


def _parsed(text: str) -> Node:
    return parse_bash(text.encode(errors="replace"))


def _links(node: Node) -> list[Node]:
    if (
        node.type == "list"
        and [child.type for child in node.children][1:2] == ["&&"]
        and node.child_count == 3
    ):
        return [*_links(node.children[0]), *_links(node.children[2])]
    return [node]


def _command_nodes(node: Node) -> Iterator[Node]:
    if node.type == "command":
        yield node
    else:
        for child in node.children:
            yield from _command_nodes(child)


def _command(node: Node) -> Command:
    return Command([_text(child) for child in node.children])


def _text(node: Node) -> str:
    return (node.text or b"").decode()
