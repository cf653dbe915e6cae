"""What one run of a tool has left behind, and the forms into which a language reads that."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from todori_core.languages.check import Outcome
from todori_core.languages.survey import upwards
from todori_core.text import printable

NOT_FORMATTED = "not formatted"
PATH_FORM = r"(?P<path>[^\s:][^:\n]*?\.\w+)"
# As in `a.c:3:1: message`, which most tools print.
USUAL_DIAGNOSTIC = (
    rf"^ *{PATH_FORM}:(?:cell \d+:)?(?P<line>\d+)(?::\d+)*(?::| -) (?!note:|warning)(?P<message>.+)"
)
# The message on one line, and an arrow to its place on the next.
ARROW_DIAGNOSTIC = rf"^(?P<message>(?!warning|note|help)\S.*)\n *--> {PATH_FORM}:(?P<line>\d+):\d+$"
_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


@dataclass(frozen=True)
class Case:
    """What became of one test."""

    id: str  # its file or package, its groups and its name, joined by `::`
    outcome: Outcome
    path: str = ""  # from the project's root
    message: str = ""
    detail: str = ""
    is_test: bool = True  # not so for a file that could not be loaded
    in_set_up: bool = False  # the test itself never began
    line: int | None = None  # where it failed; with None, that is looked for in `detail`


class Diagnostic(NamedTuple):
    """One complaint of a compiler, a linter or a formatter."""

    path: str  # as the tool printed it
    line: int | None
    message: str


@dataclass(frozen=True)
class Report:
    """One step of a check, after it has run."""

    tool: str  # empty for a command that may have started any runner, such as `make test`
    exit_code: int
    output: str  # made plain by `tidy_text`
    root: Path
    folder: str  # the check's
    prefix: Path  # what $TODORI_REPORT was
    started: float  # by the clock of the file system

    def content(self, suffix: str) -> bytes | None:
        """What the tool wrote to "$TODORI_REPORT" with this suffix."""
        path = self.prefix.with_name(self.prefix.name + suffix)
        return path.read_bytes() if path.is_file() else None

    def written_files(self, pattern: str) -> list[Path]:
        """The files that this run wrote below the check's folder. An older one tells nothing about it."""
        found = (self.root / self.folder).glob(pattern)
        return sorted(path for path in found if path.is_file() and path.stat().st_mtime >= self.started)

    def tidy(self, text: str) -> str:
        return tidy_text(text, self.root, self.folder)

    def locate(self, path: str) -> str:
        """A file's path from the root. A runner names files from its configuration, which may lie higher."""
        guesses = [path_from_root(folder, self.tidy(path)) for folder in upwards(self.folder)]
        for guess in guesses:
            if (self.root / guess).exists():
                return guess
        return guesses[0]


def tidy_text(text: str, root: Path, folder: str) -> str:
    """Plain text with paths as seen from the check's folder, wherever the tree lay."""
    here, up = root / folder, "../" * len(Path(folder).parts)
    text = _ESCAPES.sub("", text).replace("\r\n", "\n").replace(f"file://{root}/", f"{root}/")
    return printable(text.replace(f"{here}/", "").replace(f"{root}/", up).replace(str(here), "."))


def path_from_root(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def case_from_text(test_id: str, outcome: Outcome, detail: str = "") -> Case:
    """For a runner that gives no message apart from a failure's text."""
    lines = [line.strip() for line in detail.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"^\w*(Error|Exception)\b|^assert|^error:", line)]
    message = "".join(errors[:1] or lines[-1:])
    return Case(test_id, outcome, "", message, detail.strip("\n"))


def diagnostics_in(output: str, forms: Iterable[str]) -> list[Diagnostic]:
    """Each form has the group `path`, and may have `line`, `message` and `more`. The first to fit wins.

    One with no message names a file that is not formatted.
    """
    found: dict[int, Diagnostic] = {}
    for form in forms:
        for match in re.finditer(form, output, re.MULTILINE):
            parts = match.groupdict()
            message = " ".join(filter(None, [parts.get("message"), parts.get("more")]))
            line = int(parts["line"]) if parts.get("line") else None
            found.setdefault(match.start(), Diagnostic(parts["path"], line, message or NOT_FORMATTED))
    return [found[start] for start in sorted(found)]
