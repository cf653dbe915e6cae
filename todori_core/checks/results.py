"""What came of running a check. All of it survives `asdict` and JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from todori_core.languages.check import Outcome

Status = Literal["passed", "failed", "flaky", "missing", "timeout"]


@dataclass(frozen=True)
class Failure:
    key: str  # a test's id, or a diagnostic without its position
    path: str = ""  # relative to the project's root
    line: int | None = None
    message: str = ""
    detail: str = ""  # the part of the output that is about it
    in_set_up: bool = False  # the test itself never began


@dataclass(frozen=True)
class CheckResult:
    name: str
    command: str
    status: Status
    failures: list[Failure] = field(default_factory=list)
    output: str = ""
    tests: dict[str, Outcome] | None = None  # None where the output does not tell
    inconclusive: str = ""  # why the run says little or nothing about the code, and how to mend that
    seconds: float = field(default=0, compare=False)
    cached: bool = field(default=False, compare=False)

    @property
    def ok(self) -> bool:
        return self.status in ("passed", "flaky")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        values: dict[str, Any] = {**data, "failures": [Failure(**item) for item in data.get("failures", ())]}
        return cls(**values)


@dataclass(frozen=True)
class Regression:
    check: str
    summary: str  # one line
    output: str = ""  # for the builder
