"""The one place that starts git."""

import os
import posixpath
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from todori_core.errors import TodoriError
from todori_core.workspace.project import common_dir_of, git_dir_in, prefix_in_git
from todori_core.workspace.remembering import remembered

# The other GIT_* variables could point a command at another repository or index.
_KEPT = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_CONFIG", "GIT_EXEC_PATH", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS")
# A worker's new file has LF endings, which safecrlf would refuse to store where checkouts have CRLF.
_OPTIONS = ("--literal-pathspecs", "--no-optional-locks", "-c", "core.quotePath=no", "-c", "core.safecrlf=no")
INDEX_WAIT_SECONDS = 10
EXECUTABLE, SYMLINK, SUBMODULE = "100755", "120000", "160000"  # modes in a tree
# Where this process keeps objects that must not enter the user's repository. Its git commands read them.
private_object_stores: list[Path] = []
# But not these: git does not store an object that it can read already.
_STORING = ("hash-object", "update-index", "write-tree", "merge-tree", "commit-tree")
ABSENT = "000000"  # the mode of a path that a tree lacks
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class GitError(TodoriError):
    """Git refused."""


class Entry(NamedTuple):
    """What a tree holds at one path."""

    mode: str
    id: str


class Difference(NamedTuple):
    before: Entry
    after: Entry
    status: str  # git's letter for it, such as A for added


class CommitHeader(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    committer_email: str
    subject: str


def environment() -> dict[str, str]:
    """This process's environment, fit for git and for anything that may start git. It holds no token."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "TODOIST_")) or name.startswith(_KEPT)
    }


def relative_path(path: str, prefix: str) -> str:
    """A path from git's root, as seen from the folder `prefix`. One outside that starts with `../`."""
    if path.startswith(prefix):
        return path.removeprefix(prefix)
    return posixpath.relpath(f"/{path}", f"/{prefix}")


def is_outside(path: str) -> bool:
    """Whether such a path leads out of the project, into the rest of its repository."""
    return path.startswith("../")


@dataclass(frozen=True)
class Git:
    """Git in one folder of a checkout. A read never rewrites the user's index.

    Paths are taken literally. The methods take and give them from that folder, also below git's root.
    """

    root: Path
    variables: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def prefix(self) -> str:
        return "" if "GIT_WORK_TREE" in self.variables else prefix_in_git(self.root)

    @cached_property
    def at_top(self) -> "Git":
        """Git at its root, for a command that concerns the whole repository."""
        return replace(self, root=self.root.parents[self.prefix.count("/") - 1]) if self.prefix else self

    @cached_property
    def git_dir(self) -> Path:
        if named := self.variables.get("GIT_DIR"):
            return Path(named)
        return git_dir_in(self.at_top.root) or self.at_top.root / ".git"

    @cached_property
    def common_dir(self) -> Path:
        """Where its objects, branches and settings lie, which all worktrees share."""
        return common_dir_of(self.git_dir)

    def from_here(self, paths: Iterable[str]) -> list[str]:
        """For the commands that name paths from git's root, wherever they are run."""
        return [relative_path(path, self.prefix) for path in paths]

    def from_top(self, path: str) -> str:
        return posixpath.normpath(self.prefix + path) if self.prefix else path

    def raw(self, *arguments: str, stdin: bytes = b"", codes: tuple[int, ...] = (0,)) -> bytes:
        import subprocess  # most hooks never start git

        variables = {**remembered("environment", environment), **self.variables}
        if private_object_stores and private_object_stores[0].is_dir() and arguments[0] not in _STORING:
            variables.setdefault("GIT_ALTERNATE_OBJECT_DIRECTORIES", str(private_object_stores[0]))
        try:
            result = subprocess.run(
                ["git", *_OPTIONS, *arguments],
                cwd=self.root,
                env=variables,
                input=stdin,
                capture_output=True,
            )
        except FileNotFoundError:
            raise TodoriError("git was not found.", "Install git 2.38 or later.") from None
        if result.returncode not in codes:
            said = (result.stderr or result.stdout).decode(errors="replace").strip()
            name = arguments[2] if arguments[0] == "-c" else arguments[0]
            raise GitError(f"git {name} failed: {said}", "Mend that, then run the command again.")
        return result.stdout

    def __call__(self, *arguments: str, stdin: bytes = b"") -> str:
        return self.raw(*arguments, stdin=stdin).decode(errors="replace").removesuffix("\n")

    def optional(self, *arguments: str) -> str | None:
        """For questions that git answers with its exit status."""
        try:
            return self(*arguments)
        except GitError:
            return None

    def fields(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.raw(*arguments, stdin=stdin)).split("\0")[:-1]

    def head(self) -> str | None:
        """HEAD's commit. Git is asked only if that is not in a file of its own."""
        with suppress(OSError):
            named = os.fsdecode((self.git_dir / "HEAD").read_bytes()).strip()
            if named.startswith("ref: refs/heads/"):
                named = os.fsdecode((self.common_dir / named.removeprefix("ref: ")).read_bytes()).strip()
            if _OBJECT_ID.fullmatch(named):
                return named
        return self.optional("rev-parse", "--quiet", "--verify", "HEAD^{commit}")

    def settings(self) -> list[tuple[str, str]]:
        """Each setting with its value. Of several for one name, the last counts."""

        def ask() -> list[tuple[str, str]]:
            rows = (row.partition("\n") for row in self.fields("config", "-z", "--list"))
            return [(name, value if has_value else "true") for name, has_value, value in rows]

        return remembered(("settings", self.git_dir), ask)

    def header(self, commit: str) -> CommitHeader:
        options = ("--no-walk", "--no-commit-header", "--format=%H%x00%T%x00%P%x00%ce%x00%s%x00")
        fields = self._fields_about("rev-list", *options, revisions=[commit])
        return CommitHeader(fields[0], fields[1], fields[2].split(), fields[3], fields[4])

    def differences(self, before: str, after: str) -> dict[str, Difference]:
        """By path. A rename counts as both of its paths."""
        options = ("-r", "-z", "--raw", "--no-renames")
        fields = self._fields_about("diff-tree", *options, revisions=[before, after])
        found = {}
        for about, path in zip(fields[::2], self.from_here(fields[1::2]), strict=True):
            old_mode, new_mode, old_id, new_id, status = about.removeprefix(":").split()
            found[path] = Difference(Entry(old_mode, old_id), Entry(new_mode, new_id), status)
        return found

    def _fields_about(self, *command: str, revisions: list[str]) -> list[str]:
        """What never changes is asked once. A name other than HEAD may mean another commit next time."""
        ids = [(self.head() or name) if name == "HEAD" else name for name in revisions]
        if not all(map(_OBJECT_ID.fullmatch, ids)):
            return self.at_top.fields(*command, *ids, "--")
        if command[0] == "diff-tree" and ids[0] == ids[1]:
            return []
        return remembered((*command, *ids), lambda: self.at_top.fields(*command, *ids, "--"))

    def contents(self, blobs: list[str]) -> dict[str, bytes]:
        """The content of each of these objects, by its id."""
        if not blobs:
            return {}
        answer = self.raw("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs).encode())
        found, start = {}, 0
        for blob in blobs:
            body = answer.index(b"\n", start) + 1
            size = answer[start:body].split()[-1]
            if not size.isdigit():
                raise GitError(f"The repository lacks the object {blob}.", "See what `git fsck` says.")
            found[blob], start = answer[body : body + int(size)], body + int(size) + 1
        return found

    def branch(self) -> str | None:
        reference = self.optional("symbolic-ref", "--quiet", "HEAD")
        return reference and reference.removeprefix("refs/heads/")

    def file_at(self, revision: str, path: str) -> bytes | None:
        try:
            return self.raw("cat-file", "blob", f"{revision}:{self.from_top(path)}")
        except GitError:
            return None

    def checked_out(self, revision: str, path: str) -> bytes | None:
        """The file as a checkout has it, after line-ending and LFS-style filters."""
        if self.file_at(revision, path) is None:
            return None
        return self.at_top.raw("cat-file", "--filters", f"{revision}:{self.from_top(path)}")

    def entries(self, revision: str) -> dict[str, tuple[str, str]]:
        """The mode and object id of each path below this folder."""
        rows = (row.split("\t", 1) for row in self.fields("ls-tree", "-r", "-z", revision))
        return {path: (about[:6], about.rpartition(" ")[2]) for about, path in rows}

    def hook_path(self, name: str) -> Path:
        if "core.hookspath" not in dict(self.settings()):
            return self.common_dir / "hooks" / name
        return self.root / os.fsdecode(self.raw("rev-parse", "--git-path", f"hooks/{name}")).rstrip("\n")

    def mode_at(self, revision: str, path: str) -> str:
        """The path's mode in a tree, or nothing if it is not there."""
        return self("ls-tree", revision, "--", path)[:6]

    def changed_paths(self, before: str, after: str) -> list[str]:
        """A rename counts as both of its paths."""
        return list(self.differences(before, after))

    def uncommitted_paths(self, *paths: str) -> list[str]:
        """Staged, unstaged and untracked, among the given paths or everywhere."""
        entries = self.fields(
            "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *paths
        )
        return self.from_here(entry[3:] for entry in entries)

    def ignores(self, path: str) -> bool:
        # check-ignore takes no pathspecs, and refuses the option that makes them literal.
        return (
            self.optional("--no-literal-pathspecs", "check-ignore", "--quiet", "--", f"./{path}") is not None
        )

    def on_index(self, *arguments: str, stdin: bytes = b"") -> None:
        """Change the user's index, which their editor may be holding for a moment."""
        for _ in range(INDEX_WAIT_SECONDS * 5):
            try:
                self(*arguments, stdin=stdin)
                return
            except GitError as error:
                if "index.lock" not in error.cause:
                    raise
                time.sleep(0.2)
        self(*arguments, stdin=stdin)

    def contains(self, commit: str, tip: str = "HEAD") -> bool:
        if tip == "HEAD" and commit == self.head():
            return True
        return self.optional("merge-base", "--is-ancestor", commit, tip) is not None

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        """A three-way merge that touches no file: its tree, and the paths that conflict in it."""

        def bare(revision: str, *parent: str) -> str:
            return self("commit-tree", "--no-gpg-sign", "-m", "Merge", *parent, f"{revision}^{{tree}}")

        ancestor = bare(base)
        sides = (bare(side, "-p", ancestor) for side in (ours, theirs))
        said = self.at_top.raw(
            "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", *sides, codes=(0, 1)
        )
        tree, *conflicts = filter(None, os.fsdecode(said).split("\0"))
        return tree, self.from_here(conflicts)

    def commit(self, tree: str, parent: str, message: str) -> str:
        """A commit on no branch yet, signed if the user's commits are."""
        is_set = "commit.gpgsign" in dict(self.settings())
        signed = is_set and self.optional("config", "--type=bool", "commit.gpgSign") == "true"
        return self("commit-tree", *(["-S"] if signed else []), "-p", parent, tree, stdin=message.encode())

    def advance(self, before: str, after: str) -> None:
        """Move the current branch, unless someone else has moved it."""
        self("update-ref", "-m", f"commit: {self.header(after).subject}", "HEAD", after, before)

    @contextmanager
    def with_index_copy(self, **variables: str) -> Iterator["Git"]:
        """Git on a throwaway copy of the index, whose times spare it reading the files that are unchanged."""
        import shutil
        import tempfile

        with tempfile.TemporaryDirectory(prefix="todori-") as folder:
            copy = os.path.join(folder, "index")
            with suppress(FileNotFoundError):
                shutil.copy2(self.git_dir / "index", copy)
            yield replace(self, variables={**self.variables, **variables, "GIT_INDEX_FILE": copy})

    @contextmanager
    def with_own_index(self, revision: str) -> Iterator["Git"]:
        """Git on a throwaway index that starts as this revision."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="todori-") as folder:
            git = replace(self, variables={**self.variables, "GIT_INDEX_FILE": os.path.join(folder, "index")})
            git("read-tree", revision)
            yield git
