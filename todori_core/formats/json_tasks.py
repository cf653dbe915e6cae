"""Telling whose JSON a file is, by the fields of its entries."""

from typing import Any, TextIO

from todori_core.formats import github_issues, task_master
from todori_core.formats.items import UNKNOWN_LINE, Document
from todori_core.formats.parsing import read_json


def read(file: TextIO) -> Document:
    return read_json(file, _from_data)


def _from_data(data: Any) -> Document:
    entries = data if isinstance(data, list) else [data]  # `gh issue view` writes one
    if entries and github_issues.is_issue(entries[0]):
        return github_issues.from_records(
            [(getattr(entry, "line", UNKNOWN_LINE), entry) for entry in entries]
        )
    return task_master.from_data(data)
