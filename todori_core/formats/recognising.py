"""Which format a file has: by what it holds, and by its name where that says nothing."""

import re

from todori_core.formats import csv_rows, issue_columns

START = 100_000  # characters are enough to tell; Jira's header alone may have tens of thousands

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:.*\n)*?)---")
_ID_OF_BACKLOG_MD = re.compile(r"^id: *['\"]?[^\W\d]\w*-\d", re.MULTILINE)
_JSON = re.compile(r"\{|\[\s*(\{|\]\s*\Z)")
_JSON_LINES = re.compile(
    r'\{.*\}[ \t]*\n\s*\{|\{ *"(id|title|_type)".*\} *(\n|$)|\{.*"(issue_type|created_at)".*\}'
)
_TASKS_YAML = re.compile(r"^(todori: *\d|tasks:\s*(\[|- +\w+:))", re.MULTILINE)
_CHECKBOX = re.compile(r"^[ \t>]*([-*+]|\d+[.)]) *\[[ xX]\]", re.MULTILINE)


def reader_of(suffix: str, start: str) -> str | None:
    """The name of the module that reads it; None if nothing speaks for one."""
    start = start.lstrip()
    if _is_backlog_md(start):
        return "backlog_md"
    if suffix in (".md", ".markdown"):
        return "markdown"
    if suffix in (".yaml", ".yml"):
        return "tasks_yaml"
    if re.match(r'\{[^\[]*"tasks"\s*:', start) and suffix != ".jsonl":
        return "json_tasks"
    if suffix == ".jsonl" or _JSON_LINES.match(start):
        return "json_lines"
    if suffix == ".json" or _JSON.match(start):
        return "json_tasks"
    lines = start.split("\n")
    if csv_rows.find_header(lines, is_todoist_header):
        return "todoist_csv"
    if suffix in (".csv", ".tsv"):
        return "issue_csv"
    if _TASKS_YAML.search(start):
        return "tasks_yaml"
    if csv_rows.find_header(lines, _is_plainly_header) and not (
        start.startswith("|") or _CHECKBOX.match(start)
    ):
        return "issue_csv"
    return "markdown" if _CHECKBOX.search(start) else None


def is_todoist_header(names: list[str]) -> bool:
    return "type" in names and "content" in names


def _is_plainly_header(names: list[str]) -> bool:
    """One known name could be a word of a sentence, and a row of a Markdown table starts with a bar."""
    return issue_columns.is_header(names) and bool(names[0]) and len(issue_columns.known_columns(names)) > 1


def _is_backlog_md(start: str) -> bool:
    found = _FRONT_MATTER.match(start)
    if not found or not _ID_OF_BACKLOG_MD.search(found[1]):
        return False
    return all(re.search(f"^{field}:", found[1], re.MULTILINE) for field in ("title", "status"))
