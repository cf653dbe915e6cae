"""The description of one tool: how it runs as a check, and how a worker may run it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from todori_core.languages.check import Check, Kind, Step
from todori_core.languages.commands import Usage

_KINDS: dict[Kind, str] = {
    "tests": r"tests?|pytest|unit|spec",
    "types": r"types?|type-?check|tsc|mypy|pyright",
    "format": r"format|fmt|prettier",
    "lint": r"lint|eslint|ruff|clippy|vet",
    "build": r"build",
}


class ReadOnlyMode(NamedTuple):
    """The options with which a tool leaves the user's own checkout as it is, spelled as for getopt."""

    short: str = ""
    long: str = ""
    needs: tuple[str, ...] = ()  # one of these keeps it from writing
    harmless_end: tuple[str, ...] = ()  # arguments that may follow all others


@dataclass(frozen=True)
class Tool:
    name: str
    kind: Kind
    start: str  # the words by which a command is known to run it
    default: str = ""  # its arguments, where the project has no command of its own
    configs: tuple[str, ...] = ()  # files that call for it, as patterns
    package: str = ""  # the dependency that calls for it

    # As a check.
    check_mode: str = ""  # arguments that make it only check
    unsafe: tuple[str, ...] = ()  # arguments with which it writes, watches or stops early
    overrides: str = ""  # arguments that undo those when they come later, if it has any
    report: str = ""  # arguments that make it run to the end, and report to a path after $TODORI_REPORT
    report_variables: str = ""  # assignments that do the same, for a tool that takes no argument at its end
    reports_on_stdout: bool = False  # which then goes to "$TODORI_REPORT.out"
    only_once: tuple[str, ...] = ()  # those of its report's options that it refuses to be given twice
    builds: bool = False  # without its check mode it writes what other checks read, so it runs alone
    compiles: bool = False  # it compiles the folder in which it runs, and finds its tests by itself
    failure_follows: str = ""  # what it prints before this text is no cause of a failure
    printer: str = ""  # a formatter's arguments to print the file $TODORI_FILE, read from standard input

    # In a worker's shell. `Usage` explains the first four.
    flags: str | None = None  # with None, the architect may run it only as a check does
    never: str = ""
    writes: str = ""
    one_dash: bool = False
    read_only: ReadOnlyMode | None = None  # how the architect may run it outside a sprint

    @property
    def program(self) -> str:
        return self.start.split()[0]

    @property
    def usage(self) -> Usage | None:
        if self.flags is None:
            return None
        return Usage(self.start, self.flags, self.never, self.writes, self.one_dash)

    def check(self, folder: str, why: str, missing: str = "", prefix: str = "", arguments: str = "") -> Check:
        """The tool as it runs by default. `prefix` is what a person types before it."""
        parts = [prefix + self.start, self.check_mode, arguments or self.default]
        command = " ".join(filter(None, parts)).strip()
        step = self.step(f"{command} {self.report}".strip())
        return Check(self.name, self.kind, command, why, missing, folder, (step,))

    def step(self, text: str) -> Step:
        """A step that runs this tool with that command line."""
        only_checks = bool(self.check_mode) and self.check_mode.lower() in text.lower()
        builds = self.kind == "build" or (self.builds and not only_checks)
        return Step(text, self.name, independent=self.kind != "build", builds=builds)


def kind_named(name: str) -> Kind:
    """The kind of a check or a script, going by its name alone."""
    words = re.split(r"[\s:_./-]", name.lower())
    for kind, form in _KINDS.items():
        if any(re.fullmatch(form, word) for word in words):
            return kind
    return "custom"
