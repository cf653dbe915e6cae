"""The git directory of one of Todori's checkouts. It reads the user's objects, and shares nothing else.

It is no worktree of theirs, so nothing that is done in it shows in their branches, stash or worktree list.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.checkouts.borrowing import remove
from todori_core.workspace.checkouts.reading import as_pattern
from todori_core.workspace.git import Git, private_object_stores
from todori_core.workspace.remembering import remembered

# Those of the user's settings that decide what is in a file, or who commits.
_SETTINGS = (
    "core.autocrlf", "core.eol", "core.filemode", "core.symlinks", "core.ignorecase",
    "core.precomposeunicode", "core.excludesfile", "core.attributesfile", "filter.", "user.",
)  # fmt: skip
_OWN_SETTINGS = {
    "core.bare": "false",
    "core.fsmonitor": "false",
    "core.splitIndex": "false",
    "lfs.skipDownloadErrors": "true",  # with no remote here, a file that was never fetched stays a pointer
}
_COPIED = ("shallow", "info/exclude", "info/attributes")
_FILTER_STORES = ("lfs", "git-crypt")


def git_in(root: Path) -> Git:
    """Named outright, so that git can never fall back on a repository further up."""
    return Git(root, {"GIT_DIR": str(root / ".git"), "GIT_WORK_TREE": str(root)})


def follow(source: Git, root: Path, head: str) -> Git:
    """Make the git directory anew, with the user's branches and tags, and HEAD at `head`.

    Only its index is kept, which spares git reading the files that are unchanged.
    """
    folder = root / ".git"
    _clear(folder)
    objects = source.common_dir / "objects"
    if any(objects.glob("pack/*.promisor")):
        _fetch_missing(source, head)
    stores = [objects.resolve(), *filter(Path.is_dir, private_object_stores)]
    (folder / "objects/info").mkdir(parents=True)
    (folder / "objects/info/alternates").write_bytes(b"".join(os.fsencode(store) + b"\n" for store in stores))
    (folder / "info").mkdir()
    for name in _COPIED:
        with suppress(FileNotFoundError):
            shutil.copyfile(source.common_dir / name, folder / name)
    for name in _FILTER_STORES:
        if (stores[0].parent / name).is_dir():
            (folder / name).symlink_to(stores[0].parent / name)
    _copy_settings(source, folder, sha256=len(head) == 64)
    _copy_references(source, folder, head)
    return git_in(root)


def check_out(git: Git, commit: str) -> None:
    git("read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules", commit)


def exclude(root: Path, paths: list[str]) -> None:
    """Keep these paths out of `git status`, whatever .gitignore says."""
    with (root / ".git/info/exclude").open("ab") as file:
        file.write(os.fsencode("\n".join(["", *map(as_pattern, paths), ""])))


def _fetch_missing(source: Git, commit: str) -> None:
    """A partial clone gets a file from its remote on first need, which only the user's repository can do."""
    if "\n?" in source("rev-list", "--objects", "--no-walk", "--missing=print", commit, "--"):
        nothing = source("hash-object", "-t", "tree", "--stdin")
        source("diff-tree", "-r", "--shortstat", nothing, commit)  # this asks for all of them at once


def _clear(folder: Path) -> None:
    """What a script has left here, such as a hook, a setting or a lock, must not outlast its tree."""
    for path in (folder.parent, folder):
        if path.is_symlink() or not path.is_dir():
            remove(path)
            path.mkdir(parents=True)
    for path in folder.iterdir():
        if path.name != "index":
            remove(path)


def _copy_settings(source: Git, folder: Path, *, sha256: bool) -> None:
    settings = {key: value for key, value in source.settings() if key.startswith(_SETTINGS)}
    settings |= _OWN_SETTINGS | {"core.repositoryformatversion": "1" if sha256 else "0"}
    if sha256:
        settings["extensions.objectformat"] = "sha256"
    (folder / "config").write_bytes(os.fsencode("".join(_as_written(*item) for item in settings.items())))


def _as_written(key: str, value: str) -> str:
    """One setting in git's own format. To have git write each would cost a process for each."""

    def quoted(text: str) -> str:
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'

    section, _, rest = key.partition(".")
    subsection, _, name = rest.rpartition(".")
    heading = f"{section} {quoted(subsection)}" if subsection else section
    return f"[{heading}]\n\t{name} = {quoted(value)}\n"


def _copy_references(source: Git, folder: Path, head: str) -> None:
    """Builds read tags, and hooks read the name of the branch."""
    form, listed = "--format=%(HEAD)%(objectname) %(refname)", ("refs/heads", "refs/tags", "refs/remotes")
    answer = remembered(("references", source.git_dir), lambda: source.raw("for-each-ref", form, *listed))
    rows = answer.splitlines(keepends=True)
    (folder / "refs").mkdir()
    (folder / "packed-refs").write_bytes(b"".join(row[1:] for row in rows))
    branch = next((os.fsdecode(row.split()[1]) for row in rows if row.startswith(b"*")), None)
    if branch:
        (folder / branch).parent.mkdir(parents=True, exist_ok=True)
        (folder / branch).write_text(f"{head}\n", encoding="ascii")
    (folder / "HEAD").write_bytes(os.fsencode(f"ref: {branch}\n" if branch else f"{head}\n"))
