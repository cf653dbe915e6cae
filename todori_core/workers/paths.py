"""Where a worker may write."""

import os
from pathlib import Path

from todori_core.workspace.checkouts.reading import INSTRUCTIONS, OUTSIDE_PROJECT
from todori_core.workspace.git import SUBMODULE, Git
from todori_core.workspace.project import Project

# Git's own files, and what configures Todori and the host, which may have been started in any folder.
PROTECTED = (".git", ".todori", ".claude", ".mcp.json", ".review-artifacts")


class RefusedError(Exception):
    """Why a worker's call is denied, in words for the worker."""


class ImpossibleWriteError(RefusedError):
    """No commit could hold the file."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path} cannot be committed: {cause}.")
        self.path, self.cause = path, cause


def resolved(root: Path, target: Path) -> str:
    """The path in the repository that a write would really reach."""
    real = Path(os.path.realpath(target.parent)) / target.name
    if not real.is_relative_to(root) or target.name in ("", ".."):
        raise RefusedError(
            f"{target} is outside your working tree, or leads out through a symlink. Stay in {root}."
        )
    folder = root
    for part in real.relative_to(root).parts:
        folder /= _as_spelled(folder, part)
    return folder.relative_to(root).as_posix()


def writable(project: Project, root: Path, target: Path) -> str:
    """The path that a write reaches in `root`, which is a workbench or the user's checkout."""
    if not target.is_relative_to(root) and target.is_relative_to(project.top_of(root)):
        raise ImpossibleWriteError(Path(os.path.relpath(target, root)).as_posix(), OUTSIDE_PROJECT)
    path = resolved(root, target)
    if is_protected(path):
        raise RefusedError(f"{path} belongs to git, Todori or Claude Code. No worker may change it.")
    if (root / path).is_dir() and not (root / path).is_symlink():
        raise RefusedError(f"{path} is a folder. Name its files one by one.")
    if project.git_dir and (cause := why_uncommittable(project, root, path)):
        raise ImpossibleWriteError(path, cause)
    return path


def is_protected(path: str) -> bool:
    return not {*PROTECTED}.isdisjoint(path.lower().split("/"))


def why_uncommittable(project: Project, root: Path, path: str) -> str:
    """The cause for which no commit could hold this file, or nothing."""
    if cause := other_repository(project, root, path):
        return cause
    git = Git(project.root)
    if git.ignores(path):
        return "it is ignored by git"
    is_borrowed = root != project.root and path in INSTRUCTIONS and (project.root / path).is_file()
    return "it is an untracked file of the user's" if is_borrowed and not git.mode_at("HEAD", path) else ""


def other_repository(project: Project, root: Path, path: str) -> str:
    """Which submodule or nested repository the file lies in, as a cause, or nothing."""
    # Git is asked in the user's checkout: on a workbench it would obey what a worker's code has set.
    git = Git(project.root)
    for folder in (folder.as_posix() for folder in Path(path).parents[:-1] if folder.name != ".."):
        is_repository = (project.root / folder / ".git").exists() or (root / folder / ".git").exists()
        may_be_submodule = is_repository or (root / ".gitmodules").exists()
        if may_be_submodule and git.mode_at("HEAD", folder) == SUBMODULE:
            return f"{folder} is a submodule"
        if is_repository:
            return f"{folder} is another repository"
    return ""


def _as_spelled(folder: Path, name: str) -> str:
    """On macOS and Windows, Cart.py opens cart.py. Git must be given the name on the disk."""
    names = os.listdir(folder) if os.path.lexists(folder / name) else [name]
    return name if name in names else next((other for other in names if other.lower() == name.lower()), name)
