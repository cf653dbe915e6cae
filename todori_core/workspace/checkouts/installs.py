"""A spare copy of a checkout's last install, from which the next tree with those manifests gets it whole."""

import json
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.checkouts.borrowing import duplicate, remove
from todori_core.workspace.temporary import digest


class SpareInstall:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root.parent / ".install"
        self._note = self.folder / "note.json"

    def paths_for(self, key: str) -> list[str] | None:
        """What it holds, if it was made for these manifests and is still there."""
        with suppress(OSError, ValueError):
            kept_key, paths = json.loads(self._note.read_bytes())
            if kept_key == key and all(self._copy_of(path).exists() for path in paths):
                return list(paths)
        return None

    def keep(self, key: str, paths: list[str]) -> None:
        remove(self._note)
        self.folder.mkdir(exist_ok=True)
        for other in set(self.folder.iterdir()) - {self._copy_of(path) for path in paths}:
            remove(other)
        for path in paths:
            duplicate(self.root / path, self._copy_of(path))
        self._note.write_text(json.dumps([key, paths]), encoding="utf-8")

    def restore(self, paths: list[str]) -> None:
        for path in paths:
            duplicate(self._copy_of(path), self.root / path)

    def _copy_of(self, path: str) -> Path:
        return self.folder / digest(path)
