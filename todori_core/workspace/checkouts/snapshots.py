"""A working tree as a commit, made without touching its index."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from todori_core.workspace.checkouts.reading import is_own, project_git, untracked
from todori_core.workspace.git import ABSENT, SUBMODULE, Git, private_object_stores, relative_path
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import private_folder

UNTRACKED_BYTES = 30_000_000  # they are stored and checked out anew for each call
_EMAIL = "todori@localhost"
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in {"NAME": "Todori", "EMAIL": _EMAIL, "DATE": "946684800 +0000"}.items()
}


def snapshot(project: Project, too_large: list[str] | None = None) -> str:
    """The user's files as they are, as a commit that only this process can read.

    Untracked files may be huge or secret, so their content never enters the user's repository. Past a
    limit, the largest are left out, and are added to `too_large`.
    """
    return _working_commit(
        project_git(project).at_top, project.prefix, [] if too_large is None else too_large
    )


def added_by_snapshot(git: Git, commit: str) -> list[str]:
    """The files that a snapshot has and its parent lacks. A commit of the user's has none."""
    header = git.header(commit)
    if header.committer_email != _EMAIL:
        return []
    if not header.parents:
        return list(git.entries(commit))
    differences = git.differences(header.parents[0], commit)
    return [path for path, difference in differences.items() if difference.before.mode == ABSENT]


def commit_of(git: Git, tree: str, parent: str | None) -> str:
    """A commit on no branch. The same tree and parent give the same commit."""
    signed = replace(git, variables={**git.variables, **_IDENTITY})
    return signed(
        "commit-tree", "--no-gpg-sign", "-m", "Working tree", *(["-p", parent] if parent else []), tree
    )


def update_index(git: Git, paths: list[str]) -> None:
    """Bring these paths of the index up to date with the files."""
    gone = {path for path in paths if not _is_file_or_checkout(git.root, path)}
    update_paths(git, ["--force-remove"], sorted(gone))
    update_paths(git, ["--add", "--remove", "--replace"], sorted(set(paths) - gone))


def _working_commit(git: Git, prefix: str, too_large: list[str], *, unless_clean: bool = False) -> str:
    private = {
        "GIT_OBJECT_DIRECTORY": str(_private_store()),
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(git.common_dir / "objects"),
    }
    with git.with_index_copy(**private) as own:
        tree, head = _working_tree(own, prefix, too_large), git.head()
        if unless_clean and head and git("rev-parse", "HEAD^{tree}") == tree:
            return head
        return commit_of(own, tree, head)


def _working_tree(git: Git, prefix: str, too_large: list[str]) -> str:
    listed = git.fields("ls-files", "-z", "-v", "--stage")
    rows = [row.split("\t", 1) for row in listed if not row.startswith("H 10")]  # but for ordinary files
    reveal(git, [path for about, path in rows if about[0] in "hsS" and os.path.lexists(git.root / path)])
    modified = git.fields("ls-files", "-z", "--modified")
    paths = [path for path in modified if not is_own(relative_path(path, prefix))]
    paths += [path for about, path in rows if not about.endswith(" 0")]
    # A path with a slash at its end is another repository.
    new = [path for path in untracked(git, prefix=prefix) if not path.endswith("/")]
    left_out = _past_the_limit(git.root, new)
    too_large += sorted(left_out)
    update_index(git, [*paths, *(path for path in new if path not in left_out)])
    for about, path in rows:
        if about[2:8] == SUBMODULE and (git.root / path / ".git").exists():
            inside: list[str] = []
            commit = _working_commit(Git(git.root / path), "", inside, unless_clean=True)
            too_large += [f"{path}/{name}" for name in inside]
            git("update-index", "--add", "--cacheinfo", SUBMODULE, commit, path)
    return git("write-tree")


def _past_the_limit(root: Path, paths: list[str]) -> set[str]:
    """The largest files, without which the others fit."""
    sizes = {}
    for path in paths:
        with suppress(OSError):
            sizes[path] = os.lstat(root / path).st_size
    smallest_first = sorted(sizes, key=lambda path: sizes[path])
    totals = accumulate(sizes[path] for path in smallest_first)
    return {path for path, total in zip(smallest_first, totals, strict=True) if total > UNTRACKED_BYTES}


def _private_store() -> Path:
    """A folder for git objects that ends with this process. Those of killed processes are cleared away."""
    if not private_object_stores or not private_object_stores[0].is_dir():
        import psutil

        folder = private_folder("snapshots")
        for other in folder.iterdir():
            owner = other.name.partition("-")[0]
            if not owner.isdecimal() or not psutil.pid_exists(int(owner)):
                shutil.rmtree(other, ignore_errors=True)
        private_object_stores[:] = [Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=folder))]
        atexit.register(shutil.rmtree, private_object_stores[0], ignore_errors=True)
    return private_object_stores[0]


def _is_file_or_checkout(root: Path, path: str) -> bool:
    file = root / path
    if file.parent.resolve() != file.parent:  # a folder on the way became a symlink
        return False
    return file.is_symlink() or file.is_file() or (file / ".git").exists()


def reveal(git: Git, paths: list[str]) -> None:
    """Edits that are hidden from `git status` are in the tree all the same."""
    update_paths(git, ["--no-assume-unchanged"], paths)
    update_paths(git, ["--no-skip-worktree"], paths)


def update_paths(git: Git, options: list[str], paths: list[str]) -> None:
    """Run `git update-index` on any number of paths."""
    if paths:
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        git("update-index", "--no-split-index", *options, "-z", "--stdin", stdin=names)
