"""In whose name tasks are claimed."""

import os

from todori_core.board.store import Board
from todori_core.text import one_line
from todori_core.workspace.project import Project

_ON_BRANCH = "ref: refs/heads/"


def current_owner(project: Project, given: str | None = None) -> str:
    return _named_owner(given) or checked_out_branch(project) or "default"


def current_holder(project: Project, board: Board, given: str | None, conversation: str | None) -> str:
    """Whose task is meant when none is named. It may have been claimed under a name, or on another branch."""
    from todori_core.board import claims

    owner = current_owner(project, given)
    if _named_owner(given) or claims.held_by(board, owner):
        return owner
    return claims.sole_owner_at(board, project.checkout, conversation) or owner


def current_conversation() -> str | None:
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or None


def _named_owner(given: str | None) -> str | None:
    names = (given, os.environ.get("CCMANAGER_WORKTREE_BRANCH"), os.environ.get("CCMANAGER_SESSION_ID"))
    return next(filter(None, (one_line(name or "") for name in names)), None)


def checked_out_branch(project: Project) -> str | None:
    """From git's own file, since starting git would add a third to the time of `todori next`."""
    if project.git_dir is None:
        return None
    head = (project.git_dir / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
    if head == f"{_ON_BRANCH}.invalid" or (project.git_dir / "HEAD").is_symlink():  # reftable, or very old
        from todori_core.workspace.git import Git

        return Git(project.root).branch()
    return head.removeprefix(_ON_BRANCH) if head.startswith(_ON_BRANCH) else None
