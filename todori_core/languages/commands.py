"""The forms in which a language says what its commands do."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Usage:
    """A command, with the flags that load no code, write nowhere else and do not watch.

    `flags` stand between spaces. `-x` is a switch, `-k=` takes any text, `--ignore=PATH` a path in the
    project, and `-n=\\d+` what fits the pattern. `--cov[=PATH]` may also stand with no value.
    """

    start: str  # the program, and its subcommand if it has one
    flags: str = ""
    never: str = ""  # operands that make it do another job, between spaces
    writes: str = ""  # the flags with which it rewrites the files that it is given, or ALWAYS
    one_dash: bool = False  # its long flags are typed with one dash, and listed here with two
    goals: str = ""  # for a build tool, whose operands are not paths: a pattern for the harmless ones

    @property
    def program(self) -> str:
        return self.start.split()[0]


ALWAYS = "always"


@dataclass(frozen=True)
class Launcher:
    """A command that runs the command which follows its own options."""

    start: str
    harmless: str | None = None  # its harmless flags, as for a Usage; with None it is never allowed unasked
    valued: str = ""  # its other options that take a value
    operands: int = 0  # how many words of its own follow its options
    installing: str = ""  # options with which it installs something first
    fetches: bool = False  # it downloads a program that is not installed


@dataclass(frozen=True)
class Commands:
    """What one language's commands do. Installers and publishers are given by their first words."""

    other_tools: tuple[Usage, ...] = ()  # never found as a check, and allowed in a project that has them
    generators: tuple[Usage, ...] = ()  # these write only files, or only read
    launchers: tuple[Launcher, ...] = ()
    installers: tuple[str, ...] = ()
    publishers: tuple[str, ...] = ()
    valued: str = ""  # options that take a value and may stand before a subcommand
    variables: tuple[str, ...] = ()  # patterns for harmless assignments
    # By program, the options with which it works in another folder.
    folder_options: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


def each(programs: str, subcommands: str) -> tuple[str, ...]:
    """Every one of the programs with every one of the subcommands. Both are given between commas."""
    return tuple(
        f"{program.strip()} {subcommand.strip()}"
        for program in programs.split(",")
        for subcommand in subcommands.split(",")
    )
