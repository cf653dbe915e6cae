"""A file with JSON on each line: Beads' issues, or GitHub's after `--jq '.[]'`."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from todori_core.formats import beads, github_issues
from todori_core.formats.items import BadFile, Document, refuse_too_many
from todori_core.formats.parsing import load_json


def read(file: TextIO) -> Document:
    refuse_too_many(sum(not line.isspace() for line in file))
    file.seek(0)
    records = _records(file)
    first = next(records)
    if not github_issues.is_issue(first[1]):
        return beads.from_records(chain([first], records))
    return github_issues.from_records([first, *records])


def _records(file: TextIO) -> Iterator[tuple[int, Any]]:
    """Each with its line."""
    for line, text in enumerate(file, 1):
        if text.lstrip().startswith("["):
            problem = "this is a JSON array, not an issue on each line"
            raise BadFile(line, problem, "Write the file with: bd export")
        if text.strip():
            yield line, load_json(text.rstrip().encode(), line)
