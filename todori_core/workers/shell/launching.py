"""Commands that run other commands: `timeout`, `uv run`, `npx`, `sh -c`, and a package's scripts."""

import re
import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from todori_core.languages.javascript.package import MANAGERS
from todori_core.languages.survey import read_json
from todori_core.languages.table import TOOLBOX
from todori_core.languages.toolbox import program_of
from todori_core.workers.shell.options import operands_of, values_of

SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
FOLDER_OPTIONS = TOOLBOX.folder_options
launch_of = TOOLBOX.launch_of


@dataclass(frozen=True)
class Script:
    """A call of one of package.json's scripts."""

    name: str
    folder: Path
    options: list[str]  # the package manager's own, but for its folder
    arguments: list[str]
    texts: list[str]  # the script between those that run before and after it; any may be empty

    @property
    def lines(self) -> list[str]:
        before, main, after = self.texts
        return [line for line in (before, f"{main} {shlex.join(self.arguments)}", after) if line]


def folder_given(words: list[str], folder: Path) -> Path:
    """The folder in which a command works, by its own options."""
    launch = launch_of(words)
    passes_on = launch and launch.launcher.start not in MANAGERS
    own = launch.options if launch and passes_on else list(takewhile(lambda word: word != "--", words))
    return folder.joinpath(*values_of(own, *FOLDER_OPTIONS.get(program_of(words[0]), ())))


def shell_text(words: list[str]) -> str | None:
    """The text that `sh -c` or `eval` is given."""
    program = program_of(words[0])
    if program in ("eval", "trap"):
        return " ".join(words[1:])
    if program in SHELLS and any(re.fullmatch(r"-[a-z]*c[a-z]*", word) for word in words):
        valued = [word for word in words if re.fullmatch(r"-[a-z]*[oO]", word)]
        return next(iter(operands_of(words[1:], valued)), "")
    return None


def script_of(words: list[str], folder: Path) -> Script | None:
    manager, *rest = words
    if manager not in MANAGERS:
        return None
    options, named = [], list[str]()
    while rest and rest[0] != "--" and (manager == "npm" or named in ([], ["run"], ["run-script"])):
        word = rest.pop(0)
        if word in FOLDER_OPTIONS[manager] and rest:
            folder = (folder / rest.pop(0)).resolve()
        elif word.startswith("-"):
            options.append(word)
        else:
            named.append(word)
    if named[:1] in (["run"], ["run-script"]):
        named = named[1:]
    elif named[:1] == ["t"] or (manager == "npm" and named[:1] == ["test"]):
        named[0] = "test"
    elif manager == "npm" or (manager == "bun" and named[:1] in (["test"], ["build"])):
        return None  # a command of the manager's own
    folder = next((above for above in (folder, *folder.parents) if (above / "package.json").exists()), folder)
    scripts = read_json(folder / "package.json").get("scripts")
    if not named or not isinstance(scripts, dict) or named[0] not in scripts:
        return None
    texts = [str(scripts.get(f"{when}{named[0]}", "")) for when in ("pre", "", "post")]
    return Script(named[0], folder, options, named[1:] + (rest[1:] if rest[:1] == ["--"] else rest), texts)


def last_launched(words: list[str]) -> list[str]:
    """The command that is left when every launcher is taken away."""
    while launch := launch_of(words):
        words = launch.command
    return words
