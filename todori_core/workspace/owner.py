"""In whose name tasks are claimed."""

import os

from todori_core.text import one_line
from todori_core.workspace.project import Project

_ON_BRANCH = "ref: refs/heads/"


def current_owner(project: Project, given: str | None = None) -> str:
    names = (given, os.environ.get("CCMANAGER_WORKTREE_BRANCH"), os.environ.get("CCMANAGER_SESSION_ID"))
    named = next(filter(None, (one_line(name or "") for name in names)), None)
    return named or checked_out_branch(project) or "default"


def checked_out_branch(project: Project) -> str | None:
    """From git's own file, since starting git would add a third to the time of `todori next`."""
    if project.git_dir is None:
        return None
    head = (project.git_dir / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
    if head == f"{_ON_BRANCH}.invalid" or (project.git_dir / "HEAD").is_symlink():  # reftable, or very old
        from todori_core.workspace.git import Git

        return Git(project.root).branch()
    return head.removeprefix(_ON_BRANCH) if head.startswith(_ON_BRANCH) else None
