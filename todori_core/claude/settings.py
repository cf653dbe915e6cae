"""Claude Code's settings files. Values are never printed whole, since `env` may hold a token."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from todori_core.errors import TodoriError
from todori_core.workspace.files import read_text
from todori_core.workspace.project import Project
from todori_core.workspace.system import config_folder

MAX_BYTES = 5_000_000
MANAGED = Path(
    {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}.get(
        sys.platform, "/etc/claude-code"
    )
)


class HostSettings:
    def __init__(self, project: Project) -> None:
        self.managed = [
            *sorted(MANAGED.glob("managed-settings.d/*.json"), reverse=True),
            MANAGED / "managed-settings.json",
        ]
        folders = dict.fromkeys([project.root, project.top])
        names = ("settings.local.json", "settings.json")
        own = [folder / ".claude" / name for folder in folders for name in names]
        self.unreadable: list[TodoriError] = []
        self._files: dict[Path, Any] = {}  # the one that wins comes first
        for path in filter(os.path.exists, [*self.managed, *own, Path(config_folder(), "settings.json")]):
            try:
                self._files[path] = _read(path)
            except TodoriError as error:
                self.unreadable.append(error)

    def every(self, *keys: str) -> Iterator[tuple[Path, Any]]:
        for path, value in self._files.items():
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                yield path, value

    def where(self, *keys: str, equals: object = True) -> Path | None:
        """The file that decides this setting, if it gives it that value."""
        path, value = next(self.every(*keys), (None, None))
        return path if value == equals else None

    def listed(self, *keys: str) -> Iterator[tuple[Path, str]]:
        """Lists add up across the files."""
        for path, values in self.every(*keys):
            if isinstance(values, list):
                yield from ((path, value) for value in values if isinstance(value, str))

    def advice(self, path: Path, change: str) -> str:
        return f"Ask your administrator to {change}." if path in self.managed else f"There, {change}."


def project_state(project: Project) -> dict[str, Any]:
    """What the host keeps for this checkout outside it, such as the servers of `claude mcp add`."""
    path = Path(config_folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home(), ".claude.json")
    try:
        projects = json.loads(path.read_bytes())["projects"]
    except (OSError, ValueError, KeyError):
        return {}
    main_checkout = project.common_dir.parent if project.common_dir else project.root
    return projects.get(main_checkout.as_posix()) or projects.get(project.root.as_posix()) or {}


def _read(path: Path) -> Any:
    try:
        return json.loads(read_text(path, MAX_BYTES).strip() or "{}")
    except json.JSONDecodeError as error:
        raise TodoriError(f"{path} is not valid JSON, at line {error.lineno}.", "Mend it.") from None
