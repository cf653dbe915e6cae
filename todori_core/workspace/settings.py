"""Settings: the project's .todori/config.toml over the user's own config.toml."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_args

from todori_core.board.task import Role
from todori_core.workspace.files import read_text, write_atomically

MAX_BYTES = 100_000
FEWEST_LINES = 2
SIZES = ("max_lines", "target_lines")
SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}

Compaction = Literal["none", "compact", "compact>75K", "compact>125K", "compact>200K", "compact>500K"]


@dataclass(frozen=True)
class Settings:
    """Only JSON's own types, so that validated settings can be cached and read back without pydantic."""

    columns: dict[Role, str] = field(default_factory=dict)
    checks: dict[str, str | Literal[False]] = field(default_factory=dict)  # a command, or false for off
    junit: dict[str, str] = field(default_factory=dict)  # by check, a pattern for the reports that it writes
    check_timeout: int = 600
    trust_checks: bool = False  # build without showing that the checks see the workbench's code
    scaffold: str = ""  # writes a new product's first files, before its first story
    install: str = ""
    prepare: str | Literal[False] = ""  # remakes ignored outputs on each fresh tree; false for nothing
    allow_dependencies: bool | list[str] = False
    allow_commands: list[str] = field(default_factory=list)  # patterns of what the architect may run too
    commit_subject: str = ""
    worktree_files: list[str] | None = None  # the ignored files that Todori's own checkouts get
    dev_command: str | Literal[False] = ""  # serves the UI on $HOST and $PORT; false for no screenshots
    dev_variables: dict[str, str] = field(default_factory=dict)  # for the app, such as a spare database's URL
    migrate: str | Literal[False] = ""  # brings the app's own database up to date; false for nothing
    seed: str = ""  # then puts in the rows that its pages need
    allow_clicks: bool | None = None  # whether walks may click; unset, only in an app that gets no .env
    dev_timeout: int = 90
    browser: str = ""
    browser_state: str = ""
    compact_after_complete: Compaction = "none"
    follow_up: bool = True
    max_lines: int = 7
    target_lines: int = 5
    collapsed: bool = False


TYPES: dict[str, Any] = {entry.name: entry.type for entry in fields(Settings)}


def as_meant(name: str, value: object) -> Any:
    """A value as people type it: a number or a switch in quotes, a choice in any letter case."""
    kind, word = TYPES.get(name), str(value).strip().lower()
    if kind is int and (digits := word.removesuffix(".0")).isdecimal() and len(digits) < 16:
        return int(digits)
    if bool in (kind, *get_args(kind)):
        return {**SWITCHES, "1": True, "0": False}.get(word, value)
    if kind == Compaction:
        return {choice.lower(): choice for choice in get_args(kind)}.get(word.replace(" ", ""), value)
    return value


def parsed(text: str) -> dict[str, Any]:
    """A file's values, not yet checked. A size of the panel that makes no sense is its default."""
    import tomllib

    values = {name: as_meant(name, value) for name, value in tomllib.loads(text).items()}
    for name in values.keys() & SIZES:
        if type(values[name]) is not int or values[name] < FEWEST_LINES:
            values[name] = getattr(Settings, name)
    return values


def with_target_clamped(values: dict[str, Any]) -> dict[str, Any]:
    most, target = (values.get(name, getattr(Settings, name)) for name in SIZES)
    return values | {"target_lines": min(target, most)}


def settings_paths(root: Path) -> list[Path]:
    """The user's file, then the project's."""
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [Path(config_home, "todori", "config.toml"), root / ".todori" / "config.toml"]


def settings_texts(root: Path) -> dict[str, str]:
    return {str(path): read_text(path, MAX_BYTES) for path in settings_paths(root) if os.path.exists(path)}


def load_settings(root: Path, cache_dir: Path) -> Settings:
    sources = settings_texts(root)
    if not sources:
        return Settings()
    cache, key = cache_dir / "settings.json", [sources, [*TYPES]]
    with suppress(OSError, ValueError):
        cached_key, values = json.loads(cache.read_bytes())
        if cached_key == key:
            return Settings(**values)

    from todori_core.workspace.settings_validation import validated

    values = validated(sources)
    with suppress(OSError):  # no board yet, or a read-only one
        write_atomically(cache, json.dumps([key, values]))
    return Settings(**values)
