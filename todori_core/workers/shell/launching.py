"""Commands that run other commands: `timeout`, `uv run`, `npx`, `sh -c`, and a package's scripts."""

import os
import re
import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from todori_core.workers.shell.options import operands_of, values_of
from todori_core.workspace.toolchains.known_commands import LANGUAGES
from todori_core.workspace.toolchains.node_package import MANAGERS
from todori_core.workspace.toolchains.survey import read_json
from todori_core.workspace.toolchains.usage import Commands, Launcher

SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
# The options with which a program works in another folder.
FOLDER_OPTIONS = {
    "env": ("-C", "--chdir"),
    "make": ("-C", "--directory"),
    "npm": ("--prefix", "-C"),
    "pnpm": ("--dir", "-C"),
    "yarn": ("--cwd",),
    "bun": ("--cwd",),
    "uv": ("--directory",),
    "poetry": ("-C", "--directory"),
    "go": ("-C",),
    "cargo": ("-C",),
}


@dataclass(frozen=True)
class Launch:
    language: Commands
    launcher: Launcher
    options: list[str]
    variables: list[str]
    command: list[str]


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


def program_of(word: str) -> str:
    """A program's name, with no folder and no version."""
    return re.sub(r"^(python|pip)[\d.]+$", r"\1", os.path.basename(word))


def starts_with(words: list[str], start: str) -> bool:
    return [program_of(words[0]), *words[1:]][: len(start.split())] == start.split()


def launch_of(words: list[str]) -> Launch | None:
    """None unless the words start with a launcher, and give it a command."""
    for language in LANGUAGES:
        for launcher in language.launchers:
            if starts_with(words, launcher.start):
                launch = _split(language, launcher, words[len(launcher.start.split()) :])
                return launch if launch.command else None
    return None


def _split(language: Commands, launcher: Launcher, rest: list[str]) -> Launch:
    valued = [flag.partition("=")[0] for flag in (launcher.harmless or "").split() if "=" in flag]
    valued += [*launcher.valued.split(), *FOLDER_OPTIONS.get(launcher.start.split()[0], ())]
    options: list[str] = []
    while rest and rest[0].startswith("-") and options[-1:] not in (["--"], ["-m"]):
        if launcher.start == "python" and re.match(r"-m.", rest[0]):
            rest = ["-m", rest[0][2:], *rest[1:]]
        taken = 2 if rest[0] in valued else 1
        options, rest = options + rest[:taken], rest[taken:]
    rest = rest[launcher.operands :]
    variables = list(takewhile(lambda word: re.match(r"\w+=", word), rest))
    return Launch(language, launcher, options, variables, rest[len(variables) :])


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
