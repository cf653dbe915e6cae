"""A checkout of Todori's own: one commit's files, and copies of the ignored files that they need to run."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from todori_core.languages.table import LANGUAGES
from todori_core.workspace.checkouts import equipping, repository, siblings
from todori_core.workspace.checkouts.borrowing import borrow, holds_packages, remove
from todori_core.workspace.checkouts.filling import Filling, clear_out
from todori_core.workspace.checkouts.installs import SpareInstall
from todori_core.workspace.checkouts.inventory import Inventory
from todori_core.workspace.checkouts.python import redirecting_folder
from todori_core.workspace.checkouts.reading import ignored, is_cache, is_own, tracked_and_untracked
from todori_core.workspace.checkouts.relocation import Relocation
from todori_core.workspace.git import GitError, relative_path
from todori_core.workspace.processes import environment
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest


class Changes(NamedTuple):
    """What has been written in a checkout, by paths from git's root."""

    edited: list[str]  # tracked files that differ from the index
    new: list[str]  # files that git neither tracks nor ignores

    @property
    def paths(self) -> set[str]:
        return {*self.edited, *self.new}


class Checkout:
    def __init__(self, project: Project, root: Path, environments: Iterable[str] = ()) -> None:
        """`root` is the project's folder here. The checkout holds the whole repository, from `top` down.

        `environments` are the checks' Python environments. One outside the repository is borrowed too.
        """
        self.project, self.root, self.top = project, root, project.top_of(root)
        self.git = repository.git_in(self.top)
        self.caches = self.top.parent / ".caches"
        self._outside_environments = {
            name: self.top.parent / f".venv-{digest(name)[:6]}"
            for name in environments
            if os.path.isabs(name) and not Path(name).is_relative_to(project.top)
        }
        self._siblings = {
            str(path): self.top.parent / path.name for path in siblings.leading_back(project.top)
        }
        folders = {str(project.top): self.top, **self._outside_environments, **self._siblings}
        self.relocation = Relocation({theirs: str(ours) for theirs, ours in folders.items()})
        self._spare = SpareInstall(self.top)
        self._files: list[str] = []  # the commit's in the project's folder, after a move

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.load(self.top)

    def move_to(self, commit: str, head: str, install: equipping.Install | None = None) -> None:
        """Hold just this commit's files, with fresh copies of the user's ignored ones, and HEAD at `head`.

        With `install`, it has those dependencies too. Raises EquipError.
        """
        spare = self._spare.paths_for(install.key) if install else None
        if spare is not None and set(self._outside_paths) <= set(spare):
            self._fill(commit, head, spare)
            return
        self._fill(commit, head, [])
        if install:
            self.install(install)
            self._fill(commit, head, self.inventory.installed)  # without what else it wrote, as a lock file

    def install(self, wanted: equipping.Install) -> None:
        """Run the project's install command here. Raises EquipError."""
        before = set(ignored(self.git, self.project.prefix))
        equipping.install(self.project, self.root, wanted, self.variables())
        made = {
            path.rstrip("/")
            for path in ignored(self.git, self.project.prefix)
            if (path not in before and not is_cache(path)) or holds_packages(self.top / path)
        }
        self.inventory.installed = sorted({*self.inventory.installed, *made, *self._outside_paths})
        self.inventory.save(self.top)
        self._spare.keep(wanted.key, self.inventory.installed)
        self._spare.restore(self.inventory.installed)  # which undoes the installer's hard links

    def prepare(self) -> None:
        """Remake the ignored outputs that the files of the last move call for. Raises EquipError."""
        commands = equipping.prepare_commands(self.project, self.root, self._files)
        if not commands:
            return
        before = self.changes()
        try:
            for command in commands:
                equipping.prepare(self.project, self.root, self.relocation.apply(command), self.variables())
        finally:  # no candidate may get what it wrote
            after = self.changes()
            made = [path.rstrip("/") for path in sorted({*after.new} - {*before.new})]
            self.inventory.prepared += made
            self.inventory.save(self.top)
            repository.exclude(self.top, made)
            if edited := sorted({*after.edited} - {*before.edited}):
                self.git("checkout-index", "--force", "-z", "--stdin", stdin=os.fsencode("\0".join(edited)))

    def return_borrowed(self) -> None:
        """Remove the copies of the user's own files, such as `.env`. Packages and large folders stay."""
        clear_out(self.top, self.inventory)
        for sibling in self._siblings.values():
            if sibling.is_dir() and not sibling.is_symlink():  # a link leads to the user's own
                for path in sibling.iterdir():
                    if not holds_packages(path):
                        remove(path)

    def changes(self) -> Changes:
        listed, new = tracked_and_untracked(self.git, "--modified", prefix=self.project.prefix)
        if submodules := self.inventory.submodules:  # only the slower `git diff` looks into those
            question = ("diff", "-z", "--name-only", "--ignore-submodules=untracked", "--", *submodules)
            listed = sorted({*listed, *self.git.fields(*question)})
        edited = [path for path in listed if not is_own(relative_path(path, self.project.prefix))]
        return Changes(edited, new)

    def variables(self) -> dict[str, str]:
        """What a process here needs in its environment, so as not to reach the user's code instead."""
        variables: dict[str, str] = {}
        for language in LANGUAGES:
            variables |= language.cache_variables(self.caches)
        for name, value in environment().items():
            moved = self.relocation.apply(value)
            if name not in ("HOME", "PWD", *variables) and moved != value:
                variables[name] = moved
        if len(self._outside_environments) == 1:  # or Poetry would make another for this folder
            variables["VIRTUAL_ENV"] = str(*self._outside_environments.values())
        redirecting = redirecting_folder(self.top.parent / ".python", self.project.top, self.top)
        python_path = variables.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(redirecting), python_path]))
        return variables

    @property
    def _outside_paths(self) -> list[str]:
        return [f"../{copy.name}" for copy in self._outside_environments.values()]

    def _fill(self, commit: str, head: str, installed: list[str]) -> None:
        """The `installed` paths come from the spare copy, not from the user."""
        try:
            self._fill_root(commit, head, installed)
        except (GitError, OSError):  # a test has broken it, or the system has cleared out old files
            remove(self.top)
            self._fill_root(commit, head, installed)
        self._spare.restore(installed)
        if not installed:
            for theirs, ours in self._outside_environments.items():
                real = Path(theirs).resolve()
                borrow(real, ours, self.relocation.including(real, ours))
        for theirs, ours in self._siblings.items():
            borrow(Path(theirs), ours, self.relocation)
        siblings.link_others(self.project.top, self.top, self.relocation)
        self.inventory.save(self.top)

    def _fill_root(self, commit: str, head: str, installed: list[str]) -> None:
        self.inventory = Inventory(installed=installed)
        filling = Filling(self.project, self.top, self.relocation, self.inventory)
        filling.fill(commit, head)
        prefix = self.project.prefix
        self._files = [path.removeprefix(prefix) for path in filling.files if path.startswith(prefix)]
