"""Holding a command against what its language lists for it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from todori_core.languages import system
from todori_core.languages.commands import Commands, Usage
from todori_core.languages.table import LANGUAGES
from todori_core.languages.toolbox import starts_with
from todori_core.workers.shell.bounds import require_own
from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import Refusal

_FLAG = re.compile(r"(?P<dashes>--?)(?P<name>[\w.-]+)(?:=(?P<needed>.*)|\[=(?P<optional>.*)\])?")


def _all_usages() -> Iterator[tuple[Commands, Usage]]:
    for language in LANGUAGES:
        yield from ((language.commands, tool.usage) for tool in language.tools if tool.usage)
    for commands in [*(language.commands for language in LANGUAGES), system.COMMANDS]:
        yield from ((commands, usage) for usage in (*commands.other_tools, *commands.generators))


_USAGES = list(_all_usages())


def usage_of(words: list[str]) -> tuple[Commands, Usage] | None:
    for language, usage in _USAGES:
        if starts_with(words, usage.start):
            return language, usage
    return None


def arguments_for(usage: Usage, words: list[str]) -> list[str]:
    return words[len(usage.start.split()) :]


def require_listed(usage: Usage, arguments: list[str], folder: Path, root: Path) -> None:
    """Refuses a flag that is not listed, and a path that is not the workbench's own."""
    # What follows `--` is often handed to another program, whose flags are listed too.
    arguments = [argument for argument in arguments if argument != "--"]
    if usage.one_dash:
        arguments = [f"-{word}" if re.match(r"-\w", word) else word for word in arguments]
    listed = map(_FLAG.fullmatch, ["--help", "--version", *usage.flags.split()])
    flags = {found["name"]: found for found in listed if found}
    given = _options(list(flags.values())).read(usage.start, arguments)
    for goal in given.operands if usage.goals else ():
        if not re.fullmatch(usage.goals, goal):
            raise Refusal(f"`{usage.start} {goal}` is not known to be harmless.")
    paths = [] if usage.goals else list(given.operands)
    for name, value in given.options:
        needed, optional = flags[name]["needed"], flags[name]["optional"]
        form = (needed or "(?s).*") if needed is not None else optional if value else ""
        if form == "PATH":
            paths.append(value)
        elif form is None or not re.fullmatch(form, value):
            raise Refusal(f"`{usage.start}` is not known to be harmless with {name} {value}.")
    for path in paths:
        # @ starts a file of further options, and a tool may expand a quoted ~ or $ by itself.
        if path in usage.never.split() or re.match(r"[@~$]|\w+://", path) or re.search(r"[{,]\.*/", path):
            raise Refusal(f"`{usage.start}` would not take {path} for a path.")
        if path != os.devnull:
            require_own(folder, path, root)
            require_own(folder, path.partition("::")[0], root)  # the file of a test's id


def _options(flags: list[re.Match[str]]) -> Options:
    short, long = "", ""
    for flag in flags:
        if flag["dashes"] == "-":
            short += flag["name"] + ("" if flag["needed"] is None else ":")
        else:
            long += flag["name"] + (" " if flag["needed"] is None else "= ")
    return Options(short, long)
