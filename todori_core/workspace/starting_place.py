"""Folders from which no story could be built, and where to start instead."""

from itertools import islice
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.text import listed
from todori_core.workspace.project import Project

_MOST_REPOSITORIES = 20


def require_good_start(project: Project) -> None:
    """Raises TodoriError in a folder that git ignores, and in a folder of several repositories."""
    if project.git_dir is None:
        if len(repositories := _repositories_in(project.root)) > 1:
            raise TodoriError(
                f"{project.root} holds several repositories, and a story is built in one: "
                f"{listed(repositories)}.",
                f"Start in that one's folder, such as {project.root / repositories[0]}.",
            )
        return
    folder = project.started_in or project.root
    if folder != project.top and _is_ignored(folder, project.top):
        raise TodoriError(
            f"The repository in {project.top} ignores {folder}, so no commit could hold work there.",
            f"To work on that repository, start in {project.top}. "
            "To work on this folder, first run `git init` in it.",
        )


def require_committed_folder(project: Project) -> None:
    """A workbench holds only what is committed, so a project's first files must be."""
    from todori_core.workspace.checkouts.reading import untracked
    from todori_core.workspace.git import Git

    git = Git(project.root)
    if project.prefix and not git("ls-tree", "HEAD") and untracked(git):
        raise TodoriError(
            f"Nothing in {project.root} is committed yet.", "There, run: git add . && git commit"
        )


def _is_ignored(folder: Path, top: Path) -> bool:
    from todori_core.workspace.git import Git  # most start at git's root, where a hook does without

    return Git(top).ignores(f"{folder.relative_to(top).as_posix()}/")


def _repositories_in(folder: Path) -> list[str]:
    """Those directly in it, else those one level further down."""
    for pattern in ("[!.]*/.git", "[!.]*/[!.]*/.git"):
        if found := list(islice(folder.glob(pattern), _MOST_REPOSITORIES)):
            return sorted(path.parent.relative_to(folder).as_posix() for path in found)
    return []
