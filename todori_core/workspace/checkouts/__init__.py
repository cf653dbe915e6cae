"""Running something on exactly one commit's files, and leaving the user's as they were."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from todori_core.workspace.checkouts.lending import relocated, remove
from todori_core.workspace.checkouts.python import drop_stale_bytecode, redirecting_folder
from todori_core.workspace.checkouts.reading import (
    CACHES,
    is_cache,
    is_own,
    project_git,
    untracked,
    working_commit,
    working_tree,
)
from todori_core.workspace.checkouts.restoring import Changes, restore
from todori_core.workspace.checkouts.scratch import home, scratch_checkout
from todori_core.workspace.files import content_of, write_atomically
from todori_core.workspace.git import SUBMODULE, Git
from todori_core.workspace.processes import environment
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project

T = TypeVar("T")


def snapshot(project: Project) -> str:
    """A dangling commit of the working tree as it is. The same files give the same commit."""
    return working_commit(project_git(project))


def run_on_tree(project: Project, commit: str, action: Callable[[Path], T]) -> tuple[T, Changes]:
    """The action's result on the commit's files, and what it changed there. It may be called twice.

    A process that the action starts needs `tree_variables`.
    """
    with checkout(project, commit) as first:
        result = action(first.root)
        if first.root != project.root:
            return result, first.changes()
        if first.is_undisturbed():
            return result, {}
        seen = first.changes()
    with checkout(project, commit, scratch=True) as second:
        result, changes = action(second.root), second.changes()
        first.put_back(seen, changes, second.root, project)
    return result, changes


def tree_variables(project: Project, root: Path) -> dict[str, str]:
    """What a process in this root needs in its environment, so as not to reach the user's code instead."""
    variables = {"PYTHONDONTWRITEBYTECODE": "1"}
    if root == project.root:
        return variables
    for name, value in environment().items():
        if name not in ("HOME", "PWD") and (moved := relocated(value, (project.root, root))) != value:
            variables[name] = moved
    python_path = variables.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
    redirecting = str(redirecting_folder(home(project) / "python", project.root, root))
    return {**variables, "PYTHONPATH": os.pathsep.join(filter(None, [redirecting, python_path]))}


class Checkout:
    """A folder that is meant to hold a commit's files, as it was when this was made."""

    def __init__(self, git: Git, commit: str) -> None:
        self.git, self.root, self.commit = git, git.root, commit
        self.files = {path: entry for path, entry in git.entries(commit).items() if not is_own(path)}
        self._appearance = self._look()
        self._loose_folders = tuple(path for path in untracked(git, "--directory") if path.endswith("/"))

    def changes(self) -> Changes:
        return {path: content_of(self.root / path) for path in self.changed_paths()}

    def changed_paths(self) -> list[str]:
        # Files that the commit lacks differ from it whatever they hold, so git need not read or store them.
        extra = {path for path in untracked(self.git) if path not in self.files and not path.endswith("/")}
        changed = self.git.changed_paths(self.commit, working_tree(self.git, leave_out=extra))
        return sorted(extra.union(path for path in changed if not is_own(path)))

    def is_undisturbed(self) -> bool:
        """An edit that was undone again counts too: a check may have read it."""
        has_submodules = any(mode == SUBMODULE for mode, _ in self.files.values())
        return self._look() == self._appearance and not (has_submodules and self.changed_paths())

    def put_back(self, seen: Changes, repeated: Changes, scratch: Path, project: Project) -> None:
        """Undo those changes `seen` here that the same tool `repeated` on the scratch checkout."""
        for path, text in seen.items():
            if text is not None and repeated.get(path, text) != text:  # the two runs do not quite agree
                copy = project.scratch("put-back") / "files" / path
                with suppress(OSError):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(copy, text)
        for path in restore(self.git, self.files, seen, repeated, scratch):
            self.discard(path)

    def discard(self, path: str) -> None:
        """Remove what a tool made, with the folders that it made for it."""
        remove(self.root / path)
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                if not f"{folder.as_posix()}/".startswith(self._loose_folders):
                    (self.root / folder).rmdir()

    def _look(self) -> dict[str, tuple[int, int, int]]:
        appearance = {}
        for path in {*self.files, *untracked(self.git, "--cached")}:
            with suppress(OSError):
                found = os.lstat(f"{self.root}/{path}")
                if not is_own(path) and not stat.S_ISDIR(found.st_mode):
                    appearance[path] = (found.st_mtime_ns, found.st_size, found.st_mode)
        return appearance


@contextmanager
def checkout(project: Project, commit: str, *, scratch: bool = False) -> Iterator[Checkout]:
    """The user's checkout if it holds just this commit's files, else the scratch one."""
    reap_leftovers()
    git = project_git(project)
    commit = git("rev-parse", "--verify", f"{commit}^{{commit}}")
    if not scratch and not (place := Checkout(git, commit)).changed_paths():
        drop_stale_bytecode(place.root, place.files)
        before = _visible_caches(git)
        try:
            yield place
        finally:
            for path in _visible_caches(git) - before:
                place.discard(path)
    else:
        with scratch_checkout(project, commit) as root:
            yield Checkout(Git(root), commit)


def _visible_caches(git: Git) -> set[str]:
    """Tools' caches that `git status` would show."""
    others = ("ls-files", "-z", "--others")
    named = git.fields(*others, "--ignored", "--directory", *(f"--exclude={name}" for name in CACHES))
    caches = [path for path in named if is_cache(path) and not is_own(path)]
    shown = git.fields(*others, "--exclude-standard", "--", *caches) if caches else []
    return {cache for cache in caches if any(path.startswith(cache) for path in shown)}
