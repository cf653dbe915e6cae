"""YAML and JSON as data, with each fault at its line."""

import re
from collections.abc import Callable
from typing import Any, TextIO, TypeVar

import yaml
from pydantic_core import from_json

from todori_core import yaml_text
from todori_core.formats.items import UNKNOWN_LINE, BadFile
from todori_core.workspace import files

T = TypeVar("T")

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(rb"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|(\\u[dD][89a-fA-F]..)")


def load_yaml(file: TextIO) -> Any:
    try:
        return yaml_text.load(file)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        if isinstance(error, yaml_text.Refusal):
            raise BadFile(line, str(error.problem)) from None
        start = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise BadFile(line, f"this is not YAML: {error.problem}{start}") from None
    except yaml.reader.ReaderError as error:
        file.seek(0)
        line = file.read(error.position).encode()[: error.position].count(b"\n") + 1
        raise BadFile(line, f"this is not YAML: {error.reason}") from None


def load_json(content: bytes, first_line: int = 1) -> Any:
    """From bytes, since one emoji would make a whole file's text take four times the memory."""
    if _SURROGATE.search(content):
        # Tools that cut text short can leave half a character, which nothing could store.
        content = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], content)
    try:
        return from_json(content)
    except ValueError as error:
        reason, _, place = str(error).rpartition(" at line ")
    line = first_line - 1 + int(place.split()[0])
    if reason.startswith("recursion"):
        raise BadFile(line, "the JSON is nested too deeply")
    raise BadFile(line, f"this is not JSON ({reason})")


def read_json(file: TextIO, read: Callable[[Any], T]) -> T:
    """What `read` makes of the file's data. If it finds a fault, it is given data that knows its lines."""
    data = load_json(b"".join(piece.encode(errors="surrogateescape") for piece in files.pieces(file)))
    try:
        return read(data)
    except BadFile as fault:
        if fault.line == UNKNOWN_LINE:
            fault.line = _line_of_fault(file, read)
        raise


def _line_of_fault(file: TextIO, read: Callable[[Any], object]) -> int:
    """JSON is YAML too, once its escapes and tabs are gone, and YAML keeps the line of each field."""
    file.seek(0)
    text = re.sub(r"\\.|[\x7f-\x9f\u2028\u2029]", "_", file.read()).replace("\t", " ")
    try:
        read(yaml_text.load(text))
    except BadFile as fault:
        return max(fault.line, 1)
    except yaml.YAMLError:
        pass
    return 1
