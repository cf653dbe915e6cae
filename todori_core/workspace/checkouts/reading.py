"""Which of a working tree's files are source, which are ignored, and which are Todori's own."""

import os
import re
from fnmatch import translate
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

OWN_FOLDERS = (".todori", ".claude", ".review-artifacts")
INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".mcp.json")  # these hold before they are committed
# Unless they are tracked, these are never part of a tree, even where no .gitignore says so.
CACHES = (
    "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".coverage", ".coverage.*",
    "htmlcov", ".eslintcache", "*.tsbuildinfo", ".next", ".turbo", ".expo", ".nyc_output", ".DS_Store",
)  # fmt: skip
_CACHE_NAME = re.compile("|".join(map(translate, CACHES)))
_INSTALLED = ("node_modules", ".venv", ".tox", ".nox", "*.egg-info")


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
    return bool(_CACHE_NAME.match(os.path.basename(path.rstrip("/"))))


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


def own_files(git: Git) -> list[str]:
    """The files that set up Todori and Claude Code here. They hold as they are, committed or not."""
    listing = ("ls-files", "-z", "--cached", "--others")
    paths = []
    if (git.root / ".claude").is_dir():
        paths += git.fields(
            *listing, "--exclude=/.claude/worktrees", "--exclude=/.claude/ae", "--", ".claude"
        )
    if (git.root / ".todori").is_dir():
        paths += git.fields(*listing, "--exclude-standard", "--", ".todori")
    return [path for path in paths if not path.endswith("/")]
