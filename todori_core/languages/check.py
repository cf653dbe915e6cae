"""What a check is. All of it survives `asdict` and JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from todori_core.board.versioned import reading_record

Kind = Literal["format", "lint", "types", "tests", "build", "custom"]
READING_KINDS = ("format", "lint", "types")  # these run none of the project's code
Outcome = Literal["passed", "failed", "flaky", "skipped"]  # an expected failure counts as skipped


@dataclass(frozen=True)
class Step:
    """One link of a chain of commands."""

    text: str  # for the shell; it may write a report to a path that starts with $TODORI_REPORT
    tool: str = ""  # the known tool that it runs
    independent: bool = False  # it only judges, so the chain may go on when it fails
    builds: bool = False  # it is meant to write output, which later steps may need


@dataclass(frozen=True)
class Check:
    name: str
    kind: Kind
    command: str  # as a person would type it in `folder`
    why: str
    missing: str = ""  # what is not installed, and how to mend that
    folder: str = "."
    steps: tuple[Step, ...] = ()  # what really runs; with none, the command
    environment: str = ""  # a Python environment: relative to the root, or absolute
    scripts: dict[str, str] = field(default_factory=dict, hash=False)  # those of package.json that it uses
    pinned: tuple[Step, ...] = ()  # the same spelled out, for a tree in which they have been edited
    prelude: str = ""  # a command that generates what the steps read
    junit: str = ""  # a pattern for the JUnit files that it writes, from `folder`

    @property
    def builds(self) -> bool:
        """Whether it is meant to write output."""
        steps = self.pinned or self.steps
        return self.kind == "build" or bool(self.prelude) or any(step.builds for step in steps)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        with reading_record(cls.__name__):
            steps = {name: tuple(Step(**step) for step in data.get(name, ())) for name in ("steps", "pinned")}
            values: dict[str, Any] = {**data, **steps}
            return cls(**values)
