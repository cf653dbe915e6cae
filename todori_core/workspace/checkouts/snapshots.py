"""A working tree as a commit, made without touching its index."""

import atexit
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from todori_core.workspace.checkouts.reading import is_own, project_git, untracked
from todori_core.workspace.git import SUBMODULE, Git, private_object_stores
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import private_folder

_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in {"NAME": "Todori", "EMAIL": "todori@localhost", "DATE": "946684800 +0000"}.items()
}


def snapshot(project: Project) -> str:
    """The user's files as they are, as a commit that only this process can read.

    Untracked files may be huge or secret, so their content never enters the user's repository.
    """
    return _working_commit(project_git(project))


def commit_of(git: Git, tree: str, parent: str | None) -> str:
    """A commit on no branch. The same tree and parent give the same commit."""
    signed = replace(git, variables={**git.variables, **_IDENTITY})
    return signed(
        "commit-tree", "--no-gpg-sign", "-m", "Working tree", *(["-p", parent] if parent else []), tree
    )


def update_index(git: Git, paths: list[str]) -> None:
    """Bring these paths of the index up to date with the files."""
    gone = {path for path in paths if not _is_file_or_checkout(git.root, path)}
    _update(git, ["--force-remove"], sorted(gone))
    _update(git, ["--add", "--remove", "--replace"], sorted(set(paths) - gone))


def _working_commit(git: Git, *, unless_clean: bool = False) -> str:
    [objects] = git.own_paths("objects")
    private = {
        "GIT_OBJECT_DIRECTORY": str(_private_store()),
        "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(objects),
    }
    with git.with_index_copy(**private) as own:
        tree, head = _working_tree(own), git.head()
        if unless_clean and head and git("rev-parse", "HEAD^{tree}") == tree:
            return head
        return commit_of(own, tree, head)


def _working_tree(git: Git) -> str:
    rows = [row.split("\t", 1) for row in git.fields("ls-files", "-z", "-v", "--stage")]
    _reveal(git, [path for about, path in rows if about[0] in "hsS" and os.path.lexists(git.root / path)])
    paths = [path for path in git.fields("ls-files", "-z", "--modified") if not is_own(path)]
    paths += [path for about, path in rows if not about.endswith(" 0")]
    # A path with a slash at its end is another repository.
    paths += [path for path in untracked(git) if not path.endswith("/")]
    update_index(git, paths)
    for about, path in rows:
        if about[2:8] == SUBMODULE and (git.root / path / ".git").exists():
            commit = _working_commit(Git(git.root / path), unless_clean=True)
            git("update-index", "--add", "--cacheinfo", SUBMODULE, commit, path)
    return git("write-tree")


def _private_store() -> Path:
    """A folder for git objects that ends with this process. Those of killed processes are cleared away."""
    if not private_object_stores:
        import psutil

        folder = private_folder("snapshots")
        for other in folder.iterdir():
            owner = other.name.partition("-")[0]
            if not owner.isdecimal() or not psutil.pid_exists(int(owner)):
                shutil.rmtree(other, ignore_errors=True)
        private_object_stores.append(Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=folder)))
        atexit.register(shutil.rmtree, private_object_stores[0], ignore_errors=True)
    return private_object_stores[0]


def _is_file_or_checkout(root: Path, path: str) -> bool:
    file = root / path
    if file.parent.resolve() != file.parent:  # a folder on the way became a symlink
        return False
    return file.is_symlink() or file.is_file() or (file / ".git").exists()


def _reveal(git: Git, paths: list[str]) -> None:
    """Edits that the user hides from `git status` are in the tree all the same."""
    _update(git, ["--no-assume-unchanged"], paths)
    _update(git, ["--no-skip-worktree"], paths)


def _update(git: Git, options: list[str], paths: list[str]) -> None:
    if paths:
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        git("update-index", "--no-split-index", *options, "-z", "--stdin", stdin=names)
