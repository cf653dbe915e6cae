"""What a checkout holds besides its commit's files. All paths are from git's root there."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

_FILE = ".inventory.json"  # beside the checkout, where no script that tidies up there finds it


@dataclass
class Inventory:
    borrowed: list[str] = field(default_factory=list)
    lasting: list[str] = field(default_factory=list)  # those that are slow to copy, and so stay between uses
    too_large: list[str] = field(default_factory=list)  # ignored paths that were not copied
    prepared: list[str] = field(default_factory=list)  # files that `prepare` made and git does not ignore
    installed: list[str] = field(default_factory=list)  # what its own install made or changed
    redirected: dict[str, str] = field(default_factory=dict)  # tracked links that led back, with new targets
    submodules: list[str] = field(default_factory=list)
    transient: list[str] = field(default_factory=list)  # the user's own files, which go after each use
    outside: list[str] = field(default_factory=list)  # what a commit may change outside the project's folder

    @classmethod
    def load(cls, top: Path) -> "Inventory":
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads((top.parent / _FILE).read_bytes()))
        return cls()

    def save(self, top: Path) -> None:
        (top.parent / _FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")
