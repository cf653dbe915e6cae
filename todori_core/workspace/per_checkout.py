"""A small JSON file with one entry for each checkout, for what is only costly to work out again."""

import json
from pathlib import Path
from typing import Any


def load_entry(path: Path, checkout: str) -> Any:
    """None if there is none, also if the file was cut short."""
    return _entries(path).get(checkout)


def save_entry(path: Path, checkout: str, entry: object) -> None:
    path.write_text(json.dumps(_entries(path) | {checkout: entry}))


def _entries(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
