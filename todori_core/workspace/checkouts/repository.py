"""The git directory of one of Todori's checkouts. It reads the user's objects, and shares nothing else.

It is no worktree of theirs, so nothing that is done in it shows in their branches, stash or worktree list.
"""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.checkouts.borrowing import remove
from todori_core.workspace.git import Git, private_object_stores

_SETTINGS = (
    r"^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|excludesfile|attributesfile)$|filter\.|user\.)"
)


def git_in(root: Path) -> Git:
    """Named outright, so that git can never fall back on a repository further up."""
    return Git(root, {"GIT_DIR": str(root / ".git"), "GIT_WORK_TREE": str(root)})


def follow(source: Git, root: Path, head: str) -> Git:
    """Create the git directory if need be, and give it the user's branches and tags, with HEAD at `head`."""
    git, folder = git_in(root), root / ".git"
    objects, shallow, excludes = source.own_paths("objects", "shallow", "info/exclude")
    if not (folder / "objects/info/alternates").exists():
        _create(source, root, objects.resolve().parent)
    stores = [objects.resolve(), *private_object_stores]
    (folder / "objects/info/alternates").write_bytes(b"".join(os.fsencode(store) + b"\n" for store in stores))
    _copy_references(source, folder, head)
    (folder / "info").mkdir(exist_ok=True)
    for theirs, ours in ((shallow, folder / "shallow"), (excludes, folder / "info/exclude")):
        remove(ours)
        with suppress(FileNotFoundError):
            shutil.copyfile(theirs, ours)
    return git


def exclude(root: Path, paths: list[str]) -> None:
    """Keep these paths out of `git status`, whatever .gitignore says."""
    patterns = ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?") for path in paths]
    with (root / ".git/info/exclude").open("ab") as file:
        file.write(os.fsencode("\n".join(["", *patterns, ""])))


def _create(source: Git, root: Path, users_git_dir: Path) -> None:
    root.mkdir(parents=True, exist_ok=True)
    hashes = source("rev-parse", "--show-object-format")
    plain = Git(root, {"GIT_DEFAULT_REF_FORMAT": "files"})
    plain("init", "--quiet", "--template=", f"--object-format={hashes}")
    git = git_in(root)
    settings = source.optional("config", "--local", "-z", "--get-regexp", _SETTINGS) or ""
    for setting in settings.split("\0"):
        if "\n" in setting:
            git("config", *setting.split("\n", 1))
    git("config", "core.fsmonitor", "false")
    for store in ("lfs", "git-crypt"):
        if (users_git_dir / store).is_dir() and not (root / ".git" / store).exists():
            (root / ".git" / store).symlink_to(users_git_dir / store)


def _copy_references(source: Git, folder: Path, head: str) -> None:
    """Builds read tags, and hooks read the name of the branch."""
    listed = ("refs/heads", "refs/tags", "refs/remotes")
    rows = source.raw("for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", *listed).splitlines(True)
    remove(folder / "refs")
    (folder / "refs").mkdir()
    (folder / "packed-refs").write_bytes(b"".join(row[1:] for row in rows))
    branch = next((os.fsdecode(row.split()[1]) for row in rows if row.startswith(b"*")), None)
    if branch:
        (folder / branch).parent.mkdir(parents=True, exist_ok=True)
        (folder / branch).write_text(f"{head}\n", encoding="ascii")
    (folder / "HEAD").write_bytes(os.fsencode(f"ref: {branch}\n" if branch else f"{head}\n"))
