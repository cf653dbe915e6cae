"""Making a folder hold one commit's files and the user's ignored ones, and clearing the latter out again."""

import os
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workspace.checkouts import repository
from todori_core.workspace.checkouts.borrowing import borrow, link, remove
from todori_core.workspace.checkouts.inventory import Inventory
from todori_core.workspace.checkouts.loans import loan_of
from todori_core.workspace.checkouts.reading import ignored_by_user, instruction_paths, own_files, project_git
from todori_core.workspace.checkouts.relocation import Relocation
from todori_core.workspace.checkouts.snapshots import added_by_snapshot, update_paths
from todori_core.workspace.files import behind_symlink
from todori_core.workspace.git import SUBMODULE, SYMLINK, Git, GitError
from todori_core.workspace.project import Project
from todori_core.workspace.remembering import remembered


@dataclass
class Filling:
    """One such change. It notes in the inventory what it puts there. Paths are from git's root."""

    project: Project
    top: Path
    relocation: Relocation
    inventory: Inventory
    files: list[str] = field(default_factory=list)  # the commit's, once it is filled

    def fill(self, commit: str, head: str) -> None:
        source = project_git(self.project).at_top
        self.files = self._fill_repository(source, "", commit, head)
        prefix = self.project.prefix
        for path in remembered(("own files", source.root, prefix), lambda: own_files(source, prefix)):
            if not behind_symlink((self.top / path).parent, self.top):
                self.inventory.transient.append(path)
                self._borrow(path)
        (self.top / prefix).mkdir(parents=True, exist_ok=True)  # the commit may have none of it

    def _fill_repository(self, source: Git, prefix: str, commit: str, head: str) -> list[str]:
        """`prefix` is empty, or a submodule's path with a slash at the end."""
        git = repository.follow(source, self.top / prefix, head)
        self.inventory.transient += [prefix + path for path in added_by_snapshot(source, commit)]
        rows, others = _check_out(git, commit)
        files = [row[row.index("\t") + 1 :] for row in rows]
        self._borrow_ignored(source, git, prefix, sorted(files), others)
        for row, path in zip(rows, files, strict=True):
            if row.startswith(SUBMODULE, 2):
                self._fill_submodule(prefix + path, pinned=row.split()[2])
        links = [path for row, path in zip(rows, files, strict=True) if row.startswith(SYMLINK, 2)]
        update_paths(git, ["--assume-unchanged"], [path for path in links if self._redirect(prefix + path)])
        return files

    def _fill_submodule(self, path: str, pinned: str) -> None:
        if (self.project.top / path / ".git").exists():
            self.inventory.submodules.append(path)
            self._fill_repository(Git(self.project.top / path), f"{path}/", pinned, pinned)
        else:
            remove(self.top / path)
            (self.top / path).mkdir(parents=True)

    def _borrow_ignored(
        self, source: Git, git: Git, prefix: str, tracked: list[str], others: list[str]
    ) -> None:
        """`tracked` and `others` are what the checkout holds now, in its index and beside that."""
        listed = ignored_by_user(source, "" if prefix else self.project.prefix)
        theirs = [path.rstrip("/") for path in listed]
        if not prefix:
            instructions = instruction_paths(self.project.prefix)
            theirs += [path for path in instructions if path not in theirs and (source.root / path).is_file()]
        theirs = [path for path in theirs if _fits_beside(path, tracked)]
        repository.exclude(git.root, theirs)
        loans = {prefix + path: loan_of(self.project, prefix + path) for path in theirs}
        wanted = [path for path, loan in loans.items() if loan in ("brief", "lasting")]
        self.inventory.lasting += [path for path, loan in loans.items() if loan == "lasting"]
        _remove_strays(self.top, prefix, others, keep=[*wanted, *self.inventory.installed])
        self.inventory.transient += [path for path, loan in loans.items() if loan == "brief"]
        for path in wanted:
            self._borrow(path)
        for path in (path for path, loan in loans.items() if loan == "too large"):
            self.inventory.too_large.append(path)
            if (self.project.top / path).is_dir():
                (self.top / path).mkdir(parents=True, exist_ok=True)

    def _borrow(self, path: str) -> None:
        self.inventory.borrowed.append(path)
        if path not in self.inventory.installed:
            borrow(self.project.top / path, self.top / path, self.relocation)

    def _redirect(self, path: str) -> bool:
        """Turn a tracked link that leads into the user's checkout to this one. Whether it had to be."""
        theirs, ours = str(self.project.top / path), str(self.top / path)
        if not os.path.islink(ours):  # core.symlinks is off
            return False
        target = os.readlink(ours)
        moved = self.relocation.link_target(theirs, ours, target)
        if moved is None or moved == target:
            return False
        link(ours, moved)
        self.inventory.redirected[path] = moved
        return True


def clear_out(root: Path, inventory: Inventory) -> None:
    """Leave only what is committed, and what is slow to copy. So `.env` goes, and all that was made of it."""
    keep = [*inventory.lasting, *inventory.installed]
    try:
        for path in inventory.transient:
            if not behind_symlink((root / path).parent, root):
                remove(root / path)
        for prefix in ["", *(f"{path}/" for path in inventory.submodules)]:
            if not behind_symlink(root / prefix, root):
                others = repository.git_in(root / prefix).fields("ls-files", "-z", "--others", "--directory")
                _remove_strays(root, prefix, others, keep)
    except (GitError, OSError):  # what ran there has broken its repository
        remove(root)


def _check_out(git: Git, commit: str) -> tuple[list[str], list[str]]:
    """Returns the index, each row as `TAG MODE ID STAGE<tab>PATH`, and the paths that it lacks."""
    repository.check_out(git, commit)
    listed = git.fields("ls-files", "-z", "-v", "--stage", "--others", "--directory")
    rows = [row for row in listed if row[0] != "?"]
    # Git passes over a file that is marked as unchanged, as a redirected link is.
    if marked := [row.partition("\t")[2] for row in rows if row[0] != "H"]:
        update_paths(git, ["--force-remove"], marked)
        repository.check_out(git, commit)
    return rows, [row[2:] for row in listed if row[0] == "?"]


def _remove_strays(root: Path, prefix: str, others: list[str], keep: list[str]) -> None:
    """Remove the `others`, which the index lacks, but for the paths in `keep`."""
    kept = set(keep)
    on_the_way = {parent for path in keep for parent in _parents(path)}
    strays = [prefix + path.rstrip("/") for path in others]
    while strays:
        path = strays.pop()
        if path in on_the_way and not (root / path).is_symlink() and (root / path).is_dir():
            strays += [f"{path}/{name}" for name in os.listdir(root / path)]
        elif path not in kept:
            remove(root / path)


def _fits_beside(path: str, tracked: list[str]) -> bool:
    """Whether the path is neither one of these sorted files, nor above or below one."""

    def first_from(start: str) -> str:
        index = bisect_left(tracked, start)
        return tracked[index] if index < len(tracked) else ""

    taken = any(first_from(other) == other for other in [path, *_parents(path)])
    return not taken and not first_from(f"{path}/").startswith(f"{path}/")


def _parents(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/"]
