"""The description of one tool."""

import re
from dataclasses import dataclass

from todori_core.languages.check import Check, Kind, Step

_KINDS: dict[Kind, str] = {
    "tests": r"tests?|pytest|unit|spec",
    "types": r"types?|type-?check|tsc|mypy|pyright",
    "format": r"format|fmt|prettier",
    "lint": r"lint|eslint|ruff|clippy|vet",
    "build": r"build",
}


@dataclass(frozen=True)
class Tool:
    name: str
    kind: Kind
    start: str  # the words by which a command is known to run it
    default: str = ""  # its arguments, where the project has no command of its own
    configs: tuple[str, ...] = ()  # files that call for it, as patterns
    package: str = ""  # the dependency that calls for it
    unsafe: str = ""  # a pattern for arguments that write, watch or stop early
    safe: str = ""  # arguments that make it only check
    report: str = ""  # arguments that make it run to the end and tell all, in a form that we read

    @property
    def program(self) -> str:
        return self.start.split()[0]

    def check(self, folder: str, why: str, missing: str = "", prefix: str = "", arguments: str = "") -> Check:
        """The tool as it runs by default."""
        command = " ".join(filter(None, [prefix + self.start, self.safe, arguments or self.default])).strip()
        step = Step(f"{command} {self.report}".strip(), self.name, independent=True)
        return Check(self.name, self.kind, command, why, missing, folder, (step,))


def kind_named(name: str) -> Kind:
    words = re.split(r"[\s:_./-]", name.lower())
    return next(
        (kind for kind, form in _KINDS.items() if any(re.fullmatch(form, w) for w in words)), "custom"
    )
