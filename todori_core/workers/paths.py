"""Where a worker may write."""

import os
from pathlib import Path

from todori_core.workspace.git import Git

# Git's own files, and what configures Todori and the host, which may have been started in any folder.
PROTECTED = (".git", ".todori", ".claude", ".mcp.json", ".review-artifacts")


class RefusedError(Exception):
    """Why a worker's call is denied, in words for the worker."""


def resolved(root: Path, target: Path) -> str:
    """The path in the repository that a write would really reach."""
    real = Path(os.path.realpath(target.parent)) / target.name
    if not real.is_relative_to(root) or target.name in ("", ".."):
        raise RefusedError(
            f"{target} is outside the repository, or leads out through a symlink. Stay in {root}."
        )
    folder = root
    for part in real.relative_to(root).parts:
        folder /= _as_spelled(folder, part)
    return folder.relative_to(root).as_posix()


def writable(root: Path, target: Path, *, in_git: bool) -> str:
    path = resolved(root, target)
    parts = path.lower().split("/")
    if not {*PROTECTED}.isdisjoint(parts):
        raise RefusedError(f"{path} belongs to git, Todori or Claude Code. No worker may change it.")
    if (root / path).is_dir() and not (root / path).is_symlink():
        raise RefusedError(f"{path} is a folder. Name its files one by one.")
    if any((root / folder / ".git").exists() for folder in Path(path).parents[:-1]):
        raise RefusedError(f"{path} is in another repository, which this commit cannot hold.")
    if in_git and Git(root).ignores(path):
        raise RefusedError(f"{path} is ignored by git, so it would not be committed. Change tracked sources.")
    return path


def _as_spelled(folder: Path, name: str) -> str:
    """On macOS and Windows, Cart.py opens cart.py. Git must be given the name on the disk."""
    names = os.listdir(folder) if os.path.lexists(folder / name) else [name]
    return name if name in names else next((other for other in names if other.lower() == name.lower()), name)
