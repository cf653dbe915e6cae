"""Which of a working tree's files are source, which are ignored, and which are Todori's own."""

import os
import re
from fnmatch import translate
from functools import cache
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.git import Git, relative_path
from todori_core.workspace.project import Project
from todori_core.workspace.remembering import remembered

OWN_FOLDERS = (".todori", ".claude", ".review-artifacts")
INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".mcp.json")  # these hold before they are committed
OUTSIDE_PROJECT = "it lies outside this project's folder"  # why a unit may not change a file
_INSTALLED = ("node_modules", ".venv", "*.egg-info")


class _MadeByTools:
    """What the languages' tools leave in a tree."""

    def __init__(self) -> None:
        from todori_core.languages.table import LANGUAGES  # slow to load, and most hooks do without

        # Unless they are tracked, these are never part of a tree, even where no .gitignore says so.
        self.caches = [".DS_Store", *(name for language in LANGUAGES for name in language.caches)]
        self.cache_name = re.compile("|".join(map(translate, self.caches)))
        # Each name with a pattern for a file beside the folder, which shows that a tool has filled it.
        self.build_folders = [entry for language in LANGUAGES for entry in language.build_folders.items()]
        self.package_folders = [entry for language in LANGUAGES for entry in language.package_folders.items()]
        self.folder_names = {name for name, _ in [*self.build_folders, *self.package_folders]}


_made_by_tools = cache(_MadeByTools)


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
    """For a path from the project's folder. Those of the folders above it count too."""
    while path.startswith("../"):
        path = path.removeprefix("../")
    return path.partition("/")[0] in OWN_FOLDERS


def folders_down_to(prefix: str) -> list[str]:
    """Git's root and each folder from there to the project's, as prefixes."""
    return ["", *(prefix[: index + 1] for index, letter in enumerate(prefix) if letter == "/")]


def instruction_paths(prefix: str) -> list[str]:
    return [folder + name for folder in folders_down_to(prefix) for name in INSTRUCTIONS]


def as_pattern(path: str) -> str:
    """A line of .gitignore for exactly this path from git's root."""
    return "/" + re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?")


def is_cache(path: str) -> bool:
    return bool(_made_by_tools().cache_name.match(os.path.basename(path.rstrip("/"))))


def is_build_folder(folder: Path) -> bool:
    return _is_one_of(folder, _made_by_tools().build_folders)


def is_package_folder(folder: Path) -> bool:
    return _is_one_of(folder, _made_by_tools().package_folders)


def _is_one_of(folder: Path, known: list[tuple[str, str]]) -> bool:
    return any(name == folder.name and any(folder.parent.glob(sign)) for name, sign in known)


def _is_filled_by_tools(folder: Path) -> bool:
    return os.path.lexists(folder) and (is_build_folder(folder) or is_package_folder(folder))


def untracked(git: Git, *options: str, prefix: str = "") -> list[str]:
    """Untracked files that count as source; with `--ignored`, those that do not.

    They are those below git's folder. Where that lies above the project's, `prefix` is the project's.
    """
    return tracked_and_untracked(git, *options, prefix=prefix)[1]


def tracked_and_untracked(git: Git, *options: str, prefix: str = "") -> tuple[list[str], list[str]]:
    """The tracked files that the options of `git ls-files` ask for, and from the same call `untracked`."""
    patterns = [*_made_by_tools().caches, *_INSTALLED]
    for folder in folders_down_to(prefix or git.prefix):
        place = git.at_top.root / folder
        made = [name for name in _made_by_tools().folder_names if _is_filled_by_tools(place / name)]
        patterns += [as_pattern(folder + name) for name in (*OWN_FOLDERS, *made)]
    excluded = [f"--exclude={pattern}" for pattern in patterns]
    rows = git.fields("ls-files", "-z", "-t", "--others", "--exclude-standard", *excluded, *options)
    tracked = list(dict.fromkeys(row[2:] for row in rows if row[0] != "?"))
    others = [row[2:] for row in rows if row[0] == "?"]
    return tracked, others if "--ignored" in options else _without_tools_folders(git.root, others)


def _without_tools_folders(root: Path, paths: list[str]) -> list[str]:
    """For those of inner packages, which a new project's .gitignore may not name yet."""
    names = _made_by_tools().folder_names
    suspects = [path for path in paths if not names.isdisjoint(path.split("/")[:-1])]
    folders = {folder for path in suspects for folder in Path(path).parents}
    filled = tuple(f"{folder.as_posix()}/" for folder in folders if _is_filled_by_tools(root / folder))
    return [path for path in paths if not path.startswith(filled)]


def ignored(git: Git, prefix: str = "") -> list[str]:
    """Ignored files and wholly ignored folders, the latter with a slash at the end."""
    paths = untracked(git, "--ignored", "--directory", prefix=prefix)
    # Git also lists a folder that merely holds ignored things, followed by those things.
    leaves = [
        path for path, after in zip(paths, [*paths[1:], ""], strict=False) if not _holds(git, path, after)
    ]
    kept: list[str] = []
    for path in leaves:
        is_in_last = kept and kept[-1].endswith("/") and path.startswith(kept[-1])
        if not is_in_last and not is_own(relative_path(path, prefix)):
            kept.append(path)
    return kept


def ignored_by_user(git: Git, prefix: str) -> list[str]:
    """The same in the user's checkout, where no work of Todori's changes it."""
    return remembered(("ignored", git.root, prefix), lambda: ignored(git, prefix))


def _holds(git: Git, folder: str, path: str) -> bool:
    return (
        folder.endswith("/") and path.startswith(folder) and not (git.root / folder / ".gitignore").exists()
    )


def own_files(git: Git, prefix: str) -> list[str]:
    """The files that set up Todori and Claude Code here. They hold as they are, committed or not."""
    listing = ("ls-files", "-z", "--cached", "--others")
    paths = []
    for folder in folders_down_to(prefix):
        if (git.root / folder / ".claude").is_dir():
            apart = (f"--exclude={as_pattern(f'{folder}.claude/{name}')}" for name in ("worktrees", "ae"))
            paths += git.fields(*listing, *apart, "--", f"{folder}.claude")
    if (git.root / prefix / ".todori").is_dir():
        paths += git.fields(*listing, "--exclude-standard", "--", f"{prefix}.todori")
    return [path for path in paths if not path.endswith("/")]
