"""A checkout of Todori's own: one commit's files, and copies of the ignored files that they need to run."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from todori_core.workspace.checkouts import borrowing, equipping, repository, siblings
from todori_core.workspace.checkouts.borrowing import Relocation, remove
from todori_core.workspace.checkouts.python import redirecting_folder
from todori_core.workspace.checkouts.reading import (
    ignored,
    is_cache,
    is_own,
    own_files,
    project_git,
    untracked,
)
from todori_core.workspace.files import behind_symlink
from todori_core.workspace.git import SUBMODULE, Git, GitError
from todori_core.workspace.processes import environment
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".mcp.json")  # these hold before they are committed


@dataclass
class Inventory:
    """What a checkout holds besides its commit's files. It is kept in the checkout's git directory."""

    borrowed: list[str] = field(default_factory=list)
    lasting: list[str] = field(default_factory=list)  # those that are slow to copy, and so stay between uses
    too_large: list[str] = field(default_factory=list)  # ignored paths that were not copied
    prepared: list[str] = field(default_factory=list)  # files that `prepare` made and git does not ignore
    install: str = ""  # stands for the manifests of its own install, if it has one
    installed: list[str] = field(default_factory=list)  # what that install made or changed


class Checkout:
    def __init__(self, project: Project, root: Path, environments: Iterable[str] = ()) -> None:
        """`environments` are the checks' Python environments. One outside the project is borrowed too."""
        self.project, self.root, self.git = project, root, repository.git_in(root)
        self._outside_environments = {
            name: root.parent / f".venv-{digest(name)[:6]}" for name in environments if os.path.isabs(name)
        }
        self._siblings = {str(path): root.parent / path.name for path in siblings.leading_back(project.root)}
        folders = {str(project.root): root, **self._outside_environments, **self._siblings}
        self.relocation = Relocation({theirs: str(ours) for theirs, ours in folders.items()})

    @cached_property
    def inventory(self) -> Inventory:
        with suppress(OSError, ValueError, TypeError):
            return Inventory(**json.loads(self._inventory_path.read_bytes()))
        return Inventory()

    def move_to(self, commit: str, head: str, *, may_install: bool = False) -> None:
        """Hold just this commit's files, with fresh copies of the user's ignored ones, and HEAD at `head`.

        With `may_install`, dependencies that the user's own commit lacks are installed here.
        """
        wanted = equipping.install_needed(self.project, commit) if may_install else None
        if not wanted or wanted.key != self.inventory.install:
            self.inventory.install, self.inventory.installed = "", []
        try:
            self._fill(commit, head)
        except GitError:  # the system clears out old temporary files, and a kill can leave a lock
            remove(self.root)
            self.inventory = Inventory()
            self._fill(commit, head)
        if wanted and not self.inventory.install:
            self.install(wanted)
            self.git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit)  # a lock file, say

    def install(self, wanted: equipping.Install) -> None:
        """Run the project's install command here. Raises EquipError."""
        before = set(ignored(self.git))
        equipping.install(self.project, self.root, wanted.manifests, self.variables())
        made = [
            path.rstrip("/")
            for path in ignored(self.git)
            if path not in before or borrowing.holds_packages(self.root / path)
        ]
        self.inventory.install = wanted.key
        self.inventory.installed = sorted({*self.inventory.installed, *made})
        self._save_inventory()

    def prepare(self) -> None:
        """Remake the ignored outputs that the files here call for. Raises EquipError."""
        commands = equipping.prepare_commands(self.project, self.root)
        if not commands:
            return
        before = set(self.changed_paths())
        for command in commands:
            equipping.prepare(self.project, self.root, self.relocation.apply(command), self.variables())
        made = sorted(set(untracked(self.git)) - before)
        repository.exclude(self.root, made)
        self.inventory.prepared += made
        self._save_inventory()
        if edited := sorted(set(self.edited_paths()) - before):  # no candidate may get these by the way
            self.git("checkout-index", "--force", "-z", "--stdin", stdin=os.fsencode("\0".join(edited)))

    def edited_paths(self) -> list[str]:
        """The tracked files that differ from the index."""
        listed = self.git.fields("diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=untracked")
        return [path for path in listed if not is_own(path)]

    def changed_paths(self) -> list[str]:
        """Those, and the new files that git does not ignore."""
        return sorted({*self.edited_paths(), *untracked(self.git)})

    def variables(self) -> dict[str, str]:
        """What a process here needs in its environment, so as not to reach the user's code instead."""
        variables = {"PYTHONDONTWRITEBYTECODE": "1", "CARGO_TARGET_DIR": str(self.caches / "cargo")}
        for name, value in environment().items():
            moved = self.relocation.apply(value)
            if name not in ("HOME", "PWD", *variables) and moved != value:
                variables[name] = moved
        if len(self._outside_environments) == 1:  # or Poetry would make another for this folder
            variables["VIRTUAL_ENV"] = str(*self._outside_environments.values())
        redirecting = redirecting_folder(self.root.parent / ".python", self.project.root, self.root)
        python_path = variables.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(redirecting), python_path]))
        return variables

    @property
    def caches(self) -> Path:
        return self.root.parent / ".caches"

    def return_borrowed(self) -> None:
        """Remove the copies of the user's own files, such as `.env`. Packages and large folders stay."""
        for path in set(self.inventory.borrowed) - set(self.inventory.lasting):
            if not behind_symlink((self.root / path).parent, self.root):
                remove(self.root / path)

    @property
    def _inventory_path(self) -> Path:
        return self.root / ".git/todori-inventory.json"

    def _save_inventory(self) -> None:
        self._inventory_path.write_text(json.dumps(asdict(self.inventory)), encoding="utf-8")

    def _fill(self, commit: str, head: str) -> None:
        self.inventory = Inventory(install=self.inventory.install, installed=self.inventory.installed)
        self._fill_repository(project_git(self.project), "", commit, head)
        self._save_inventory()
        if not self.inventory.install:
            for theirs, ours in self._outside_environments.items():
                borrowing.borrow(Path(theirs), ours, self.relocation)
        for theirs, ours in self._siblings.items():
            borrowing.borrow(Path(theirs), ours, self.relocation)
        borrowing.link_neighbours(self.project.root, self.root, copied=self._siblings)

    def _fill_repository(self, source: Git, prefix: str, commit: str, head: str) -> None:
        """`prefix` is empty for the project itself, and else a submodule's path with a slash at the end."""
        git = repository.follow(source, self.root / prefix, head)
        git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
        files = git.entries(commit)
        theirs = [path.rstrip("/") for path in ignored(source)]
        if not prefix:
            theirs += [
                name for name in _INSTRUCTIONS if name not in theirs and (source.root / name).is_file()
            ]
        theirs = _beside(theirs, set(files))
        repository.exclude(git.root, theirs)
        wanted = [prefix + path for path in theirs if self._wants(prefix + path)]
        self._clean(git, prefix, keep=[*wanted, *self.inventory.installed])
        for path in wanted:
            self._borrow(path)
        for path in self.inventory.too_large:
            if (self.project.root / path).is_dir():
                (self.root / path).mkdir(parents=True, exist_ok=True)
        for path in [] if prefix else own_files(source):
            if not behind_symlink((self.root / path).parent, self.root):
                self._borrow(path)
        for path, (mode, pinned) in files.items():
            if mode == SUBMODULE and (source.root / path / ".git").exists():
                self._fill_repository(Git(source.root / path), f"{prefix}{path}/", pinned, pinned)

    def _wants(self, path: str) -> bool:
        theirs, patterns = self.project.root / path, self.project.settings.worktree_files
        if is_cache(path) or borrowing.is_build_folder(theirs):
            return False
        if borrowing.holds_packages(theirs):
            self.inventory.lasting.append(path)
            return True
        named = any(fnmatch(path, pattern.strip("/")) for pattern in patterns or ())
        if patterns is not None and not named and path not in _INSTRUCTIONS:
            return False
        if borrowing.fits(theirs, borrowing.SMALL):
            return True
        if named or borrowing.fits(theirs, borrowing.LARGEST):
            self.inventory.lasting.append(path)
            return True
        self.inventory.too_large.append(path)
        return False

    def _borrow(self, path: str) -> None:
        self.inventory.borrowed.append(path)
        if path not in self.inventory.installed:
            borrowing.borrow(self.project.root / path, self.root / path, self.relocation)

    def _clean(self, git: Git, prefix: str, keep: list[str]) -> None:
        """Remove all that the commit lacks, but for the paths in `keep`."""
        kept = set(keep)
        on_the_way = {parent for path in keep for parent in _parents(path)}
        strays = [
            prefix + path.rstrip("/") for path in git.fields("ls-files", "-z", "--others", "--directory")
        ]
        while strays:
            path = strays.pop()
            if path in on_the_way and not (self.root / path).is_symlink() and (self.root / path).is_dir():
                strays += [f"{path}/{name}" for name in os.listdir(self.root / path)]
            elif path not in kept:
                remove(self.root / path)


def _beside(paths: list[str], tracked: set[str]) -> list[str]:
    """The paths that can lie beside the tracked files: neither one of them, nor above or below one."""
    folders = {os.path.dirname(path) for path in tracked}
    folders.update([parent for folder in folders for parent in _parents(folder)])
    return [
        path
        for path in paths
        if path not in tracked and path not in folders and tracked.isdisjoint(_parents(path))
    ]


def _parents(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/"]
