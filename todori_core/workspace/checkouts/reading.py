"""Reading a working tree as it is, without touching its index."""

import os
import shutil
import tempfile
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.git import SUBMODULE, Git
from todori_core.workspace.project import Project

OWN_FOLDERS = (".todori", ".claude", ".review-artifacts")
# Unless they are tracked, these are never part of a tree, even where no .gitignore says so.
CACHES = (
    "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".coverage", ".coverage.*",
    "htmlcov", ".eslintcache", "*.tsbuildinfo", ".next", ".turbo", ".expo", ".nyc_output", ".DS_Store",
)  # fmt: skip
_INSTALLED = ("node_modules", ".venv", ".tox", ".nox", "*.egg-info")
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in {"NAME": "Todori", "EMAIL": "todori@localhost", "DATE": "946684800 +0000"}.items()
}


def project_git(project: Project) -> Git:
    """The project's git. Outside git, a repository of Todori's own stands in."""
    if project.git_dir:
        return Git(project.root)
    if project.root in (Path.home().resolve(), Path("/")):
        raise TodoriError(f"{project.root} is not a project.", "Run this in the project's folder.")
    folder = project.scratch("snapshots") / "git"
    git = Git(project.root, {"GIT_DIR": str(folder), "GIT_WORK_TREE": str(project.root)})
    if not (folder / "HEAD").exists():
        Git(folder.parent)("init", "--quiet", "--bare", "--template=", str(folder))
    return git


def is_own(path: str) -> bool:
    return path.partition("/")[0] in OWN_FOLDERS


def is_cache(path: str) -> bool:
    return any(fnmatch(os.path.basename(path.rstrip("/")), pattern) for pattern in CACHES)


def untracked(git: Git, *options: str) -> list[str]:
    """Untracked files that count as source; with `--ignored`, those that do not."""
    patterns = [*CACHES, *_INSTALLED, *(f"/{name}" for name in OWN_FOLDERS)]
    signs = {"/venv": "venv/pyvenv.cfg", "/env": "env/pyvenv.cfg", "/target": "Cargo.toml"}
    patterns += [pattern for pattern, sign in signs.items() if (git.root / sign).exists()]
    excluded = [f"--exclude={pattern}" for pattern in patterns]
    return git.fields("ls-files", "-z", "--others", "--exclude-standard", *excluded, *options)


def ignored(git: Git) -> list[str]:
    """Ignored files and wholly ignored folders, the latter with a slash at the end."""
    paths = untracked(git, "--ignored", "--directory")
    # Git also lists a folder that merely holds ignored things, followed by those things.
    leaves = [
        path for path, after in zip(paths, [*paths[1:], ""], strict=False) if not _holds(git, path, after)
    ]
    kept: list[str] = []
    for path in leaves:
        if not is_own(path) and not (kept and kept[-1].endswith("/") and path.startswith(kept[-1])):
            kept.append(path)
    return kept


def _holds(git: Git, folder: str, path: str) -> bool:
    return (
        folder.endswith("/") and path.startswith(folder) and not (git.root / folder / ".gitignore").exists()
    )


def working_tree(git: Git, leave_out: Container[str] = ()) -> str:
    """The id of a tree that holds the files as they are now."""
    index = git.own_path("index")
    with tempfile.TemporaryDirectory(prefix="todori-") as folder:
        with suppress(FileNotFoundError):  # its times spare us reading unchanged files
            shutil.copy2(index, Path(folder, "index"))
        own = replace(git, variables={**git.variables, "GIT_INDEX_FILE": os.path.join(folder, "index")})
        rows = [row.split("\t", 1) for row in own.fields("ls-files", "-z", "-v", "--stage")]
        _reveal(own, [path for about, path in rows if about[0] in "hsS" and os.path.lexists(git.root / path)])
        paths = [path for path in own.fields("ls-files", "-z", "--modified") if not is_own(path)]
        paths += [path for about, path in rows if not about.endswith(" 0")]
        # A path with a slash at its end is another repository.
        paths += [path for path in untracked(own) if not path.endswith("/") and path not in leave_out]
        gone = {path for path in paths if not _is_file_or_checkout(git.root, path)}
        _update(own, ["--force-remove"], sorted(gone))
        _update(own, ["--add", "--remove", "--replace"], sorted(set(paths) - gone))
        for about, path in rows:
            if about[2:8] == SUBMODULE and (git.root / path / ".git").exists():
                commit = working_commit(Git(git.root / path), unless_clean=True)
                own("update-index", "--add", "--cacheinfo", SUBMODULE, commit, path)
        return own("write-tree")


def working_commit(git: Git, *, unless_clean: bool = False) -> str:
    tree, head = working_tree(git), git.head()
    if unless_clean and head and git("rev-parse", "HEAD^{tree}") == tree:
        return head
    signed = replace(git, variables={**git.variables, **_IDENTITY})
    return signed("commit-tree", "--no-gpg-sign", "-m", "Working tree", *(["-p", head] if head else []), tree)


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
