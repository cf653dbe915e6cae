"""The worktrees of a parallel run. They are detached, so there is no branch to clear away."""

import os
import shutil
from fnmatch import fnmatch
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workers.locks import LANE_PREFIX
from todori_core.workspace.checkouts import tree_variables
from todori_core.workspace.checkouts.lending import lend, lend_neighbours
from todori_core.workspace.checkouts.reading import ignored, is_cache
from todori_core.workspace.git import SUBMODULE, Git
from todori_core.workspace.processes import run_process
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.temporary import digest, private_folder

# These hold in a worktree as the user has them now, committed or not.
_SHARED_FILES = (
    ".todori/config.toml",
    ".claude/ae/shared_context_execute.md",
    ".claude/settings.json",
    ".claude/settings.local.json",
)
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")  # a unit may change a committed one
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")  # post-checkout is for the user's own checkouts


def _prefix(home: Project) -> str:
    return f"{LANE_PREFIX}{digest(home.checkout)[:6]}-"


def _folder(home: Project, name: str) -> Path:
    """Outside the project, where its tools cannot mistake the copy for its own code."""
    return private_folder("lanes", digest(home.common_dir, name)[:12]).resolve()  # workers type it often


def existing(home: Project) -> list[Project]:
    """Also those whose files the system has cleared away."""
    registered = home.common_dir.glob(f"worktrees/{_prefix(home)}*") if home.common_dir else []
    return [
        Project(_folder(home, path.name) / path.name, path, home.common_dir) for path in sorted(registered)
    ]


def create(home: Project, number: int, commit: str) -> Project:
    name = f"{_prefix(home)}{number}"
    root = _folder(home, name) / name
    shutil.rmtree(root, ignore_errors=True)
    Git(home.root)(*_NO_HOOKS, "worktree", "add", "--quiet", "--no-checkout", "--detach", str(root), commit)
    return find_project(root)


def furnish(home: Project, lane: Project, commit: str) -> None:
    """Also points this process's environment at the worktree, so that no import leads back home."""
    _lend_ignored_files(home, lane.root, commit)
    lend_neighbours(home.root, lane.root)
    os.environ.update(tree_variables(home, lane.root))
    os.environ.pop("CARGO_TARGET_DIR", None)  # Cargo would take another checkout's build for this one's


def reset(home: Project, lane: Project, commit: str) -> None:
    _reset(lane.root, commit)
    _check_out_submodules(home.root, lane.root, commit)
    uncommitted = [name for name in _INSTRUCTIONS if not os.path.lexists(lane.root / name)]
    for name in [*_SHARED_FILES, *uncommitted]:
        if (home.root / name).is_file() and not (home.root / name).is_symlink():
            (lane.root / name).parent.mkdir(parents=True, exist_ok=True)
            (lane.root / name).unlink(missing_ok=True)
            shutil.copyfile(home.root / name, lane.root / name)


def install(home: Project, lane: Project) -> None:
    finished = run_process(home.settings.install, lane.root, home.settings.check_timeout)
    if finished.code:
        raise TodoriError(
            f"The install command failed in a worktree:\n{finished.output[-1000:].strip()}",
            "Mend `install` in .todori/config.toml, or name the files that it needs under `worktree_files`.",
        )


def remove(lane: Project) -> None:
    """By hand, since `git worktree prune` would also drop the user's worktree on a disk that is unplugged."""
    assert lane.git_dir
    shutil.rmtree(lane.root.parent, ignore_errors=True)
    shutil.rmtree(lane.git_dir, ignore_errors=True)


def _check_out_submodules(theirs: Path, ours: Path, commit: str) -> None:
    """From the user's own clones, so it needs no network and leaves those as they are."""
    if not (ours / ".gitmodules").exists():
        return
    for path, (mode, pinned) in Git(ours).entries(commit).items():
        if mode == SUBMODULE and (theirs / path / ".git").exists():
            if not (ours / path / ".git").exists():
                Git(ours)("clone", "--quiet", "--shared", "--no-checkout", "--", str(theirs / path), path)
            _reset(ours / path, pinned)
            _check_out_submodules(theirs / path, ours / path, pinned)


def _reset(root: Path, commit: str) -> None:
    Git(root)(*_NO_HOOKS, "reset", "--quiet", "--hard", "--no-recurse-submodules", commit)
    Git(root)("clean", "--quiet", "-d", "--force")


def _lend_ignored_files(home: Project, root: Path, commit: str) -> None:
    git, named = Git(home.root), home.settings.worktree_files

    def wanted(path: str) -> bool:
        if Path(path).name == "node_modules" or (home.root / path / "pyvenv.cfg").exists():
            return not home.settings.install
        return named is None or any(fnmatch(path, pattern.strip("/")) for pattern in named)

    paths = [
        path for path in (path.rstrip("/") for path in ignored(git)) if not is_cache(path) and wanted(path)
    ]
    lend(home.root, root, paths, set(git.entries(commit)), (home.root, root))
    for path in paths:  # git would not ignore a link in the place of an ignored folder
        if (root / path).is_symlink() and (home.root / path).is_dir() and not (home.root / path).is_symlink():
            (root / path).unlink()
            (root / path).mkdir()
            for entry in (home.root / path).iterdir():
                (root / path / entry.name).symlink_to(entry)
