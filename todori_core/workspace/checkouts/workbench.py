"""The checkout in which a unit is built. What its workers leave in the tree is the candidate."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from todori_core.workspace.checkouts.borrowing import remove
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.copies import find_copies
from todori_core.workspace.checkouts.equipping import EquipError, Install, install_needed
from todori_core.workspace.checkouts.reading import OUTSIDE_PROJECT, is_own, untracked
from todori_core.workspace.checkouts.snapshots import commit_of, reveal, update_index
from todori_core.workspace.files import behind_symlink, content_of, write_atomically
from todori_core.workspace.git import EXECUTABLE, SUBMODULE, SYMLINK, Git, relative_path
from todori_core.workspace.project import WORKBENCH_NOTE

SHELL_SETUP = ".todori-shell"  # beside a workbench; claude/shell-setup.sh knows this name too
_IDLE = ".idle"
_MOST_ARGUMENTS = 200


@dataclass(frozen=True)
class Snapshot:
    commit: str  # on no branch, with the base as its parent
    left_out: dict[str, str]  # changes that no commit can hold, by path, each with the cause
    copies: dict[str, str]  # new files that were left out too, each with the ignored file that it repeats


class Workbench(Checkout):
    def open(self, task: int, base: str, attempt: str) -> None:
        """Hold the base, with the attempt's changes, if there is one, as uncommitted work."""
        with suppress(OSError):
            (self.top.parent / _IDLE).rename(self.top)
        install = install_needed(self.project, base)
        if install and attempt:  # the attempt's own manifests may not be approved
            self.move_to(base, base, install)
        self.move_to(attempt or base, base, install)
        try:
            self.prepare()
        except EquipError:
            if not attempt:  # else it may be the attempt's fault, which its worker must get to mend
                raise
        if attempt:
            self.git("read-tree", "--reset", base)
            if self.project.prefix:
                self._admit(self.git.changed_paths(base, attempt))
        note = {"checkout": str(self.project.root), "lane": self.project.lane, "task": task}
        write_atomically(self.top / WORKBENCH_NOTE, json.dumps(note))

    def install(self, wanted: Install) -> None:
        """What it changes outside the project, such as a workspace's lock file, may join the commit."""
        if not self.project.prefix:
            super().install(wanted)
            return
        before = self.changes().paths
        try:
            super().install(wanted)
        finally:
            self._admit(self.changes().paths - before)

    def close(self) -> None:
        """Put it away. Its files stay under another name, so that the next unit need not check them out."""
        remove(self.top.parent / SHELL_SETUP)
        if self.top.is_dir():
            remove(self.top / WORKBENCH_NOTE)
            self.return_borrowed()
        if self.top.is_dir():
            remove(self.top.parent / _IDLE)
            self.top.rename(self.top.parent / _IDLE)

    def snapshot(self, base: str) -> Snapshot:
        """Store the tree as it is in the user's repository. The same files give the same commit."""
        with suppress(FileNotFoundError):  # a script has made the repository anew
            os.utime(self.top / WORKBENCH_NOTE)
        common_dir = Git(self.project.root).common_dir
        objects, excludes = common_dir / "objects", common_dir / "info/exclude"
        with self.git.with_index_copy(GIT_OBJECT_DIRECTORY=str(objects)) as git:
            git("read-tree", "--reset", base)
            edited, left_out = self._edited(git)
            new = self._new(git, base, edited, excludes)
            left_out |= {path.rstrip("/"): "it is another repository" for path in new if path.endswith("/")}
            copies = self._copies(git, base, new)
            files = [path for path in [*edited, *new] if not path.endswith("/") and path not in copies]
            files = [path for path in files if not self._is_redirected(path)]
            left_out |= {path: OUTSIDE_PROJECT for path in files if not self._may_change(path)}
            update_index(git, [path for path in files if path not in left_out])
            commit = commit_of(git, git("write-tree"), base)
        prefix = self.project.prefix
        return Snapshot(
            commit,
            {relative_path(path, prefix): cause for path, cause in left_out.items()},
            {relative_path(copy, prefix): relative_path(path, prefix) for copy, path in copies.items()},
        )

    def write(self, files: dict[str, bytes | None], modes: dict[str, str] | None = None) -> None:
        """Make changes of Todori's own, such as a formatter's. None deletes a file."""
        for path, content in files.items():
            file, mode = Path(os.path.normpath(self.root / path)), (modes or {}).get(path)
            self._admit([file.relative_to(self.top).as_posix()])
            if behind_symlink(file.parent, self.top):
                continue
            executable = mode == EXECUTABLE if mode else os.access(file, os.X_OK)
            remove(file)
            if content is None:
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            if mode == SYMLINK:
                file.symlink_to(os.fsdecode(content))
            else:
                write_atomically(file, content, 0o777 if executable else 0o666)

    def _may_change(self, path: str) -> bool:
        return path.startswith(self.project.prefix) or path in self.inventory.outside

    def _admit(self, paths: Iterable[str]) -> None:
        """Let these paths from git's root join the commit, also those outside the project's folder."""
        if outside := [path for path in paths if not self._may_change(path)]:
            self.inventory.outside += outside
            self.inventory.save(self.top)

    def _edited(self, git: Git) -> tuple[list[str], dict[str, str]]:
        """The base's files that differ, and its submodules that do."""
        reveal(git, [row[2:] for row in git.fields("ls-files", "-z", "-v") if row[0] != "H"])
        fields = git.fields("diff-files", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
        edited, submodules, blobs = [], {}, {}
        for about, path in zip(fields[::2], fields[1::2], strict=True):
            if about.startswith(f":{SUBMODULE} {SUBMODULE}"):
                submodules[path] = "it is a submodule"
            elif not is_own(relative_path(path, self.project.prefix)) and not _is_withheld(self.top / path):
                edited.append(path)
                old_mode, new_mode, blob, *_ = about[1:].split()
                if old_mode == new_mode != SYMLINK and not behind_symlink(self.top / path, self.top):
                    blobs[path] = blob
        # Git would store anew a file that was committed before its line endings or filter were set.
        untouched = {path for path, blob in _hashes(git, list(blobs), "--no-filters") if blob == blobs[path]}
        return [path for path in edited if path not in untouched], submodules

    def _copies(self, git: Git, base: str, new: list[str]) -> dict[str, str]:
        """What the base holds already is no secret, as when `.env` is still the same as its sample."""
        copies = find_copies(self.project, self.top, self.inventory, new)
        committed = {blob for _, blob in git.entries(base).values()} if copies else set()
        return {path: copies[path] for path, blob in _hashes(git, list(copies)) if blob not in committed}

    def _is_redirected(self, path: str) -> bool:
        """Whether it is a link that Todori has turned from the user's checkout, and nobody has changed."""
        target = self.inventory.redirected.get(path)
        return target is not None and content_of(self.top / path) == os.fsencode(target)

    def _new(self, git: Git, base: str, edited: list[str], excludes: Path) -> list[str]:
        """The new files, but for all that is borrowed, or ignored here or in the base."""
        inventory = self.inventory
        apart = [*inventory.borrowed, *inventory.too_large, *inventory.prepared, *inventory.installed]
        folders = tuple(f"{path}/" for path in apart)
        options = [f"--exclude-from={excludes}"] if excludes.is_file() else []
        listed = untracked(git, *options, prefix=self.project.prefix)
        new = [path for path in listed if not f"{path}/".startswith(folders)]
        new = [path for path in new if not (self.top / path).is_char_device()]  # the sandbox's placeholders
        if new and any(os.path.basename(path) == ".gitignore" for path in [*edited, *new]):
            ignored_before = _ignored_in(git, base, new)
            return [path for path in new if path not in ignored_before]
        return new


def _is_withheld(file: Path) -> bool:
    """Whether the sandbox hides it, as it does a file that the user's rules forbid reading."""
    return not file.is_symlink() and file.exists() and (file.is_char_device() or not os.access(file, os.R_OK))


def _hashes(git: Git, paths: list[str], *options: str) -> Iterator[tuple[str, str]]:
    """Each file with the id that git would give it. Nothing is stored."""
    for start in range(0, len(paths), _MOST_ARGUMENTS):
        some = paths[start : start + _MOST_ARGUMENTS]
        yield from zip(some, git("hash-object", *options, "--", *some).split(), strict=True)


def _ignored_in(git: Git, commit: str, paths: list[str]) -> set[str]:
    """A scaffolder may overwrite .gitignore, and so lay bare what must never be committed."""
    with tempfile.TemporaryDirectory(prefix="todori-") as folder:
        for name in git.entries(commit):
            if os.path.basename(name) == ".gitignore":
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(git.file_at(commit, name) or b"")
        there = Git(Path(folder), {**git.variables, "GIT_WORK_TREE": folder})
        listing = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        question = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
        answer = there.raw(*question, stdin=listing, codes=(0, 1))
    return {path.removeprefix("./") for path in os.fsdecode(answer).split("\0")}
