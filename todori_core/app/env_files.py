"""The `.env` files from which an application reads its settings."""

import io
import os
from collections.abc import Callable
from pathlib import Path

from dotenv import dotenv_values

from todori_core.languages.survey import read_manifest, upwards

# A later one wins.
_NAMES = (".flaskenv", ".env", ".env.dev", ".env.development", ".env.local", ".env.development.local")


def env_files(root: Path, folder: str) -> list[Path]:
    """Those in the application's folder and above it, the one that wins last."""
    paths = [root / above / name for above in reversed(upwards(folder)) for name in _NAMES]
    return [path for path in paths if path.is_file()]


def values_in(path: Path) -> dict[str, str]:
    values = dotenv_values(stream=io.StringIO(read_manifest(path)))
    return {name: value for name, value in values.items() if value is not None}


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    """For a copy in one of Todori's checkouts."""
    text = os.fsdecode(path.read_bytes())
    if (changed := change(text)) != text:
        path.unlink()  # it may be a link to the user's own
        path.write_bytes(os.fsencode(changed))
