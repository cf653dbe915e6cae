"""From a path to a document, or to an error that names the line."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TextIO

from todori_core.errors import TodoriError
from todori_core.formats.items import BadFile, Document, digest_of
from todori_core.text import one_line
from todori_core.workspace import files

MAX_BYTES = 100_000_000
_CONFLICT = re.compile(r"\n(<{7}|>{7})(?![^ \n])")
_TAKE_INCOMING = (
    "Take the incoming side's whole file, then run `todori export`: the board still has your side."
)
_TODOIST_HEADER = re.compile(r'^(?=(.*[,;\t|])?[ "]*type[ "]*[,;\t|])(.*[,;\t|])?[ "]*content\b', re.I | re.M)
_BY_SUFFIX = {
    ".md": "markdown", ".markdown": "markdown", ".yaml": "tasks_yaml", ".yml": "tasks_yaml",
    ".csv": "todoist_csv", ".tsv": "todoist_csv",
}  # fmt: skip

Reader = Callable[[TextIO], Document]


def parse(path: Path, read: Reader | None = None) -> Document:
    """Without a reader, the format is recognised."""
    with opened(path) as file:
        digest = digest_of(_checked_pieces(path, file))
        file.seek(0)
        reader: Reader = read or import_module(f"{__package__}.{_format_of(path, file)}").read
        file.seek(0)
        document = reader(file)
    document.digest = digest
    return document


def digest_of_file(path: Path) -> str | None:
    """A BOM and the kind of line ending make no difference."""
    if not path.exists():
        return None
    with opened(path) as file:
        return digest_of(_checked_pieces(path, file))


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    if path.exists() and not path.is_file():
        raise TodoriError(f"{path} is not a file.", "Name the file that holds the tasks.")
    try:
        with files.open_text(path, MAX_BYTES, "surrogateescape") as file:  # so that a bad byte gets its line
            yield file
    except BadFile as error:
        cause = f"{path}, line {error.line}: {one_line(error.problem, 300)}. Nothing was changed."
        raise TodoriError(cause, error.next_step) from None
    except RecursionError:  # aliases can nest deeper than any text
        raise TodoriError(f"{path} is nested too deeply.", "Write its aliases out.") from None


def _checked_pieces(path: Path, file: TextIO) -> Iterator[bytes]:
    """Refuses what no format allows."""
    line, before = 1, "\n"
    for piece in files.pieces(file):
        if marker := _CONFLICT.search(before + piece):
            next_step = _TAKE_INCOMING if path.name == "tasks.yaml" else "Resolve the conflict."
            line += piece.count("\n", 0, marker.start())
            raise BadFile(line, "git left a conflict marker here", next_step)
        try:
            yield piece.encode()
        except UnicodeEncodeError as error:
            line += piece.count("\n", 0, error.start)
            raise BadFile(line, "this is not UTF-8 text", "Save the file as UTF-8 and try again.") from None
        line, before = line + piece.count("\n"), piece[-1]


def _format_of(path: Path, file: TextIO) -> str:
    """By what the file holds, and by its name where that says nothing."""
    suffix, start = path.suffix.lower(), file.read(20_000).lstrip()
    if not start and not file.read(1):
        raise BadFile(1, "the file is empty", "Name the file that holds the tasks.")
    if _BY_SUFFIX.get(suffix) in ("markdown", "tasks_yaml"):
        return _BY_SUFFIX[suffix]
    if re.match(r'\{[^\[]*"tasks"\s*:', start) and suffix != ".jsonl":
        return "task_master"
    if suffix == ".jsonl" or re.match(
        r'\{ *"(id|title|_type)".*\} *(\n|$)|(\{.*|\[\s*\{[\s\S]*)"(issue_type|created_at)"', start
    ):
        return "beads"
    if re.match(r"\{|\[\s*\{", start) or suffix == ".json":
        return "task_master"
    if _TODOIST_HEADER.search("\n".join(line[:500] for line in start.split("\n")[:50])):
        return "todoist_csv"
    if re.search(r"^(todori: *\d|tasks:\s*(\[|- +\w+:))", start, re.MULTILINE):
        return "tasks_yaml"
    return _BY_SUFFIX.get(suffix, "markdown")
