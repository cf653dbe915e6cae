"""Reading many new tasks for `todori add --batch`: JSON, or a title on each line."""

import codecs
import re
import shlex
import sys
from pathlib import Path

from todori_core.board.new_tasks import NewTask
from todori_core.errors import TodoriError
from todori_core.formats import csv_rows, issue_columns, recognising
from todori_core.formats.items import BadFile
from todori_core.workspace import files

MAX_BYTES = 50_000_000
_FORM = 'Give a title on each line, or a JSON array such as [{"title": "Add a page", "after": ["T1"]}].'
_FIELDS = f"The fields are: {', '.join(NewTask.__annotations__)}."


def read(source: str) -> list[NewTask]:
    """`source` is a path, or - for standard input."""
    name = "The input" if source == "-" else source
    content = _content(source, name)
    # A title may open with a bracket too: "[bug] Totals are wrong".
    if re.match(rb'\s*(\{\s*"|\[\s*[\]{"])', content):
        tasks = _from_json(content, name, _import_advice(source))
    else:
        text = content.decode(errors="surrogateescape").replace("\r\n", "\n")
        _refuse_other_formats(text, source, name)
        lines = text.splitlines()
        tasks = [NewTask(title) for title in lines if title.strip()]
    if not tasks:
        raise TodoriError(f"{name} holds no task.", _FORM)
    return tasks


def _refuse_other_formats(text: str, source: str, name: str) -> None:
    """The lines of a table or a checklist are no titles."""
    start = text[: recognising.START]
    is_table = Path(source).suffix.lower() in (".csv", ".tsv") and _has_columns_or_header(start)
    if is_table or recognising.reader_of("", start) not in (None, "json_tasks", "json_lines"):
        raise TodoriError(f"{name} is no list of titles, so nothing was added.", _import_advice(source))


def _has_columns_or_header(start: str) -> bool:
    lines = [line for line in start.split("\n") if line.strip()]
    if csv_rows.find_header(lines[:1], issue_columns.is_header):
        return True
    return any(all(mark in line for line in lines[:5]) for mark in csv_rows.SEPARATORS) and bool(lines)


def _import_advice(source: str) -> str:
    file = "FILE" if source == "-" else shlex.quote(source)
    return f"For another tool's tasks, use: todori import {file}"


def _content(source: str, name: str) -> bytes:
    if source == "-":
        content = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with files.open_text(Path(source), MAX_BYTES) as file:
            content = file.buffer.read(MAX_BYTES + 1)  # a named pipe has no size
    if len(content) > MAX_BYTES:
        raise TodoriError(f"{name} is larger than {MAX_BYTES:,} bytes.", "Split it.")
    return content.removeprefix(codecs.BOM_UTF8)


def _from_json(content: bytes, name: str, advice: str) -> list[NewTask]:
    from todori_core.formats.parsing import load_json
    from todori_core.validation import checked

    try:
        data = load_json(content)
    except BadFile as error:
        raise TodoriError(f"{name}, line {error.line}: {error.problem}.", f"{_FORM} {advice}") from None
    entries = data if isinstance(data, list) else [data]
    tasks = [{"title": entry} if isinstance(entry, str) else entry for entry in entries]
    return checked(list[NewTask], tasks, name, f"{_FIELDS} {advice}")
