"""From a path to a document, or to an error that names the line."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TextIO

from todori_core.errors import TodoriError
from todori_core.formats import open_subtasks, phases, recognising
from todori_core.formats.items import BadFile, Document, digest_of
from todori_core.text import one_line
from todori_core.workspace import files

MAX_BYTES = 100_000_000
_CONFLICT = re.compile(r"\n(<{7}|>{7})(?![^ \n])")
_TAKE_INCOMING = (
    "Take the incoming side's whole file, then run `todori export`: the board still has your side."
)

Reader = Callable[[TextIO], Document]


def parse(path: Path, read: Reader | None = None) -> Document:
    """Without a reader, the format is recognised."""
    if read is None and path.is_dir():
        from todori_core.formats.backlog_md import read_folder

        document = read_folder(path)
    else:
        with opened(path) as file:
            digest = digest_of(_checked_pieces(path, file))
            file.seek(0)
            reader = read or _reader_of(path, file)
            file.seek(0)
            document = reader(file)
        document.digest = digest
    if not document.is_ours:
        open_subtasks.reopen_in_file(document)
        phases.link(document)
    return document


def checked_text(path: Path) -> str:
    """Of a small file."""
    with opened(path) as file:
        return b"".join(_checked_pieces(path, file)).decode()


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
    # With surrogateescape, a bad byte gets its line.
    with faults_named(path), files.open_text(path, MAX_BYTES, "surrogateescape") as file:
        yield file


@contextmanager
def faults_named(path: Path) -> Iterator[None]:
    try:
        yield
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


def _reader_of(path: Path, file: TextIO) -> Reader:
    start = file.read(recognising.START)
    if not start.strip() and not any(map(str.strip, files.pieces(file))):
        raise BadFile(1, "the file is empty", "Name the file that holds the tasks.")
    name = recognising.reader_of(path.suffix.lower(), start) or "markdown"
    reader: Reader = import_module(f"{__package__}.{name}").read
    return reader
