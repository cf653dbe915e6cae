"""Reading many new tasks for `todori add --batch`: JSON, or a title on each line."""

import codecs
import re
import sys
from pathlib import Path

from todori_core.board.new_tasks import NewTask
from todori_core.errors import TodoriError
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
        tasks = _from_json(content, name)
    else:
        lines = content.decode(errors="surrogateescape").splitlines()
        tasks = [NewTask(title) for title in lines if title.strip()]
    if not tasks:
        raise TodoriError(f"{name} holds no task.", _FORM)
    return tasks


def _content(source: str, name: str) -> bytes:
    if source == "-":
        content = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        with files.open_text(Path(source), MAX_BYTES) as file:
            content = file.buffer.read(MAX_BYTES + 1)  # a named pipe has no size
    if len(content) > MAX_BYTES:
        raise TodoriError(f"{name} is larger than {MAX_BYTES:,} bytes.", "Split it.")
    return content.removeprefix(codecs.BOM_UTF8)


def _from_json(content: bytes, name: str) -> list[NewTask]:
    from todori_core.formats.parsing import load_json
    from todori_core.validation import checked

    try:
        data = load_json(content)
    except BadFile as error:
        raise TodoriError(f"{name}, line {error.line}: {error.problem}.", _FORM) from None
    entries = data if isinstance(data, list) else [data]
    tasks = [{"title": entry} if isinstance(entry, str) else entry for entry in entries]
    return checked(list[NewTask], tasks, name, _FIELDS)
