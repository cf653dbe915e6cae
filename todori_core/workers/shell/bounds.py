"""Where the architect works in a sprint, and what the user has allowed it."""

import os
import posixpath
from dataclasses import dataclass, replace
from pathlib import Path

from todori_core.languages.check import Check
from todori_core.workers.paths import PROTECTED
from todori_core.workers.shell.ruling import Refusal, is_inside
from todori_core.workers.shell.words import Unbounded


@dataclass(frozen=True)
class Bounds:
    workbench: Path  # the architect's checkout
    users_checkout: Path  # never written
    checks: list[Check]
    allowed_patterns: list[str]  # the setting allow_commands
    approved_commands: list[str]  # whole command lines, compared exactly

    def is_users(self, path: Path) -> bool:
        """Whether a path with no symlinks lies in the user's checkout. The workbench may lie there too."""
        return path.is_relative_to(self.users_checkout) and not path.is_relative_to(self.workbench)


def seen_from_top(check: Check, prefix: str) -> Check:
    """The check of a project below git's root, with its folders named from that root."""
    folder = posixpath.normpath(posixpath.join(prefix, check.folder))
    environment = check.environment and posixpath.normpath(posixpath.join(prefix, check.environment))
    return replace(check, folder=folder, environment=environment)


def entry_of(folder: Path, name: str) -> Path:
    """What `rm` would remove: a symlink at the end is not followed, unless a slash comes after it."""
    given = folder / name
    if name.rpartition("/")[2] in ("", ".", ".."):
        return Path(os.path.realpath(given))
    return Path(os.path.realpath(given.parent), given.name)


def target_of(folder: Path, name: str) -> Path:
    """What a write would reach."""
    return Path(os.path.realpath(folder / name))


def require_own(folder: Path, name: str, root: Path, *, follow: bool = True) -> Path:
    """The entry that a name stands for. Refuses all but the root and the project's files in it."""
    entry = entry_of(folder, name)
    if isinstance(name, Unbounded) or name.startswith("=") or climbs_from_link(folder / name, root):
        raise Refusal(f"It is not certain where {name} leads.")
    for path in [entry, target_of(folder, name)] if follow else [entry]:
        if not path.is_relative_to(root) or is_protected(path.relative_to(root)):
            raise Refusal(f"{name} is not one of the workbench's own files.")
    return entry


def is_protected(relative: Path) -> bool:
    return any(part.casefold() in PROTECTED for part in relative.parts)


def climbs_from_link(path: Path, root: Path) -> bool:
    """Whether `..` follows one of the workbench's symlinks, which the same line could remove."""
    return any(
        step.is_symlink() and is_inside(step.parent, root) and ".." in path.parts[len(step.parts) :]
        for step in path.parents
    )
