"""Checking settings. This is the slow path, taken when one of their files has changed."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import ValidationError

from todori_core.board.task import DEFAULT_COLUMNS
from todori_core.errors import TodoriError
from todori_core.text import folded, one_line
from todori_core.validation import adapter
from todori_core.workspace.settings import FEWEST_LINES, SIZES, TYPES, Compaction, parsed, with_target_clamped

# Each with what an entry's key is.
TABLES = {"columns": "ROLE", "checks": "NAME", "junit": "NAME", "dev_variables": "NAME"}
_MAY_NAME_A_CHECK = ("install", "prepare", "browser", "migrate", "seed")

_WANTED: dict[Any, str] = {
    bool: "true or false",
    str: "text",
    TYPES["dev_command"]: "a command, or false",
    TYPES["allow_dependencies"]: "true, false or a list of names",
    TYPES["allow_commands"]: "a list of commands",
    TYPES["worktree_files"]: "a list of patterns",
    Compaction: ", ".join(get_args(Compaction)),
}


def validated(sources: dict[str, str]) -> dict[str, Any]:
    """The files' values. A later file wins, and tables merge by key."""
    merged: dict[str, Any] = {}
    for path, text in sources.items():
        for name, value in _checked(path, text).items():
            merged[name] = {**merged.get(name, {}), **value} if name in TABLES else value
    names = {folded(name) for name in {**DEFAULT_COLUMNS, **merged.get("columns", {})}.values()}
    if len(names - {""}) < len(DEFAULT_COLUMNS):
        raise TodoriError(
            "Each of the four roles needs a column of its own.",
            f"Choose another name for [columns] in {' or '.join(sources)}.",
        )
    return with_target_clamped(merged)


def flattened(values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each key with its value. A table's entries have keys such as `checks.test`."""
    for name, value in values.items():
        if name in TABLES and isinstance(value, dict) and value:
            yield from ((f"{name}.{entry}", inner) for entry, inner in value.items())
        else:
            yield name, value


def advice_on_key(key: str) -> str | None:
    """What to do about a key that is no setting; None for one that is."""
    name, dot, entry = key.partition(".")
    if name in TABLES and entry in TYPES and entry not in _MAY_NAME_A_CHECK:
        return f"In a file, {entry} belongs above the first [table]."
    if name == "columns" and dot and entry not in DEFAULT_COLUMNS:
        return f"The roles are {', '.join(DEFAULT_COLUMNS)}."
    if key in TYPES or (name in TABLES and entry):
        return None
    close = get_close_matches(name.lower(), TYPES, 1)
    return f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(TYPES)}."


def advice_on_value(key: str, value: object) -> str | None:
    """What the setting takes, if it does not take this value."""
    name, _, entry = key.partition(".")
    kind = get_args(TYPES[name])[1] if entry else TYPES[name]
    if kind is int:
        least = FEWEST_LINES if name in SIZES else 1
        fits = type(value) is int and value >= least
        return None if fits else f"It takes a whole number of at least {least}."
    try:
        adapter(kind).validate_python(value, strict=True)
    except ValidationError:
        if key in TABLES:
            return f"It is a table, with entries such as {key}.{TABLES[key]}."
        return f"It takes {_WANTED.get(kind, 'the values in docs/settings.md')}."
    return None


def _checked(path: str, text: str) -> dict[str, Any]:
    try:
        values = parsed(text)
    except ValueError as error:
        raise TodoriError(f"{path} is not valid TOML: {error}.", "Mend that line.") from None
    if problems := "".join(f"\n  {problem}" for problem in _problems(values)):
        raise TodoriError(f"{path} has invalid settings:{problems}", "Mend the file.")
    return values


def _problems(values: dict[str, Any]) -> Iterator[str]:
    for key, value in flattened(values):
        if advice := advice_on_key(key):
            yield f"{one_line(key, 80)}: no such setting. {advice}"
        elif advice := advice_on_value(key, value):
            yield f"{one_line(key, 80)}: {advice}"
