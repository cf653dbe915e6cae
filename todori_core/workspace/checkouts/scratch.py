"""The scratch checkout: a commit's files in the temporary folder, with a git directory of their own.

Under `.git`, Jest and Vite would skip the files. Anywhere in the project, tools that look at parent
folders would find the user's uncommitted configuration.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from todori_core.workspace.checkouts.lending import lend, lend_neighbours, remove
from todori_core.workspace.checkouts.reading import (
    ignored,
    is_cache,
    project_git,
    untracked,
)
from todori_core.workspace.files import locked
from todori_core.workspace.git import SUBMODULE, Git, GitError
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest, private_folder

_SETTINGS = (
    r"^(core\.(autocrlf|eol|filemode|symlinks|ignorecase|excludesfile|attributesfile)$|filter\.|user\.)"
)
_LOCK_WAIT_SECONDS = 24 * 3600  # whoever holds it runs under a time limit


def home(project: Project) -> Path:
    """Holds this checkout's scratch copy and its tools' caches."""
    folder = private_folder("checkouts", digest(project.root))
    if not (folder / "origin").is_symlink():
        with suppress(FileExistsError):
            (folder / "origin").symlink_to(project.root)
        for other in folder.parent.iterdir():
            if (other / "origin").is_symlink() and not (other / "origin").exists():
                shutil.rmtree(other, ignore_errors=True)
    return folder


@contextmanager
def scratch_checkout(project: Project, commit: str) -> Iterator[Path]:
    folder = home(project)
    root = folder / "tree" / (project.root.name or "project")
    with locked(folder / "lock", _LOCK_WAIT_SECONDS):
        try:
            _update(project_git(project), root, commit, (project.root, root))
        except GitError:  # the system clears out old temporary files, and a kill can leave a lock
            remove(root)
            _update(project_git(project), root, commit, (project.root, root))
        lend_neighbours(project.root, root)
        yield root


def _update(source: Git, root: Path, commit: str, roots: tuple[Path, Path]) -> None:
    git = _repository(source, root)
    _copy_references(source, git, commit)
    git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
    files = git.entries(commit)
    lent = [path.rstrip("/") for path in ignored(source) if path.rstrip("/") not in files]
    _exclude(source, git, lent)
    lent = [path for path in lent if not is_cache(path)]
    keep = {*lent, *(parent.as_posix() for path in lent for parent in Path(path).parents)}
    for path in [*untracked(git), *ignored(git)]:
        if path.rstrip("/") not in keep:
            remove(root / path)
            with suppress(OSError):  # Python would import an empty folder
                os.removedirs((root / path).parent)
    lend(source.root, root, lent, set(files), roots)
    for path, (mode, pinned) in files.items():
        if mode == SUBMODULE and (source.root / path / ".git").exists():
            _update(Git(source.root / path), root / path, pinned, roots)


def _repository(source: Git, root: Path) -> Git:
    """It reads the user's objects, and shares nothing else."""
    folder = root / ".git"
    # Named outright, so that git can never fall back on a repository further up.
    git = Git(root, {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(root)})
    if not (folder / "objects/info/alternates").exists():
        root.mkdir(parents=True, exist_ok=True)
        hashes = source("rev-parse", "--show-object-format")
        plain = Git(root, {"GIT_DEFAULT_REF_FORMAT": "files"})
        plain("init", "--quiet", "--template=", f"--object-format={hashes}")
        for setting in (source.optional("config", "--local", "-z", "--get-regexp", _SETTINGS) or "").split(
            "\0"
        ):
            if "\n" in setting:
                git("config", *setting.split("\n", 1))
        git("config", "core.fsmonitor", "false")
        objects = source.own_path("objects").resolve()
        for store in ("lfs", "git-crypt"):
            if (objects.parent / store).is_dir() and not (folder / store).exists():
                (folder / store).symlink_to(objects.parent / store)
        (folder / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
    return git


def _copy_references(source: Git, git: Git, commit: str) -> None:
    """Builds read tags and hooks read the branch. A candidate shows as staged on its parent."""
    folder = git.root / ".git"
    remove(folder / "refs")
    (folder / "refs").mkdir()
    listed = ("refs/heads", "refs/tags", "refs/remotes")
    (folder / "packed-refs").write_bytes(
        source.raw("for-each-ref", "--format=%(objectname) %(refname)", *listed)
    )
    remove(folder / "shallow")
    with suppress(FileNotFoundError):
        shutil.copyfile(source.own_path("shallow"), folder / "shallow")
    head, branch = source.head(), source.branch()
    if head not in (commit, source.optional("rev-parse", "--quiet", "--verify", f"{commit}^")):
        head, branch = commit, None
    (folder / "HEAD").write_text(f"ref: refs/heads/{branch}\n" if branch else f"{head}\n", encoding="utf-8")


def _exclude(source: Git, git: Git, lent: list[str]) -> None:
    theirs = source.own_path("info/exclude")
    patterns = ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?") for path in lent]
    (git.root / ".git/info").mkdir(exist_ok=True)
    (git.root / ".git/info/exclude").write_bytes(
        (theirs.read_bytes() if theirs.is_file() else b"") + os.fsencode("\n".join(["", *patterns, ""]))
    )
