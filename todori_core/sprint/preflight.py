"""What must hold before a model is paid, and the offer of a sprint branch."""

import os
import re
from dataclasses import dataclass, replace
from datetime import date

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.board.walks import usable_walks
from todori_core.errors import TodoriError
from todori_core.languages.check import Check
from todori_core.sprint.branches import is_default
from todori_core.sprint.state import Sprint, Unit
from todori_core.workers.news import News
from todori_core.workers.stored import Stored
from todori_core.workspace.git import Git
from todori_core.workspace.owner import checked_out_branch
from todori_core.workspace.project import Project
from todori_core.workspace.starting_place import require_committed_folder, require_good_start

NOT_CHECKED = "NOT CHECKED:"
MINIMUM_GIT = (2, 38)  # for `git merge-tree --write-tree`
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


@dataclass
class BranchOffer(Stored):
    """It was made for this sprint."""

    kind = "branch-offer"


@dataclass
class ClicksOffer(Stored):
    """The user has been asked whether walks may click. They are asked once."""

    kind = "clicks-offer"


def require_committable(project: Project) -> str:
    """Returns the branch that a commit would go on."""
    git = Git(project.root)
    require_good_start(replace(project, started_in=None))  # in mid-sprint, a command may run anywhere
    if project.git_dir is None:
        raise TodoriError(
            "This is not a git repository, and each story ends in a commit.", "Run git init and commit."
        )
    if tuple(map(int, re.findall(r"\d+", git("version"))[:2])) < MINIMUM_GIT:
        raise TodoriError(f"{git('version')} is too old.", "Install git 2.38 or later.")
    for marker, operation in _OPERATIONS.items():
        if (project.git_dir / marker).exists():
            raise TodoriError(f"A git {operation} is under way.", "Finish or abort it first.")
    if git.head() is None:
        raise TodoriError("The repository has no commit yet.", "Make a first one: git add . && git commit")
    require_committed_folder(project)
    if not (branch := checked_out_branch(project)):
        raise TodoriError("HEAD is detached, so commits could be lost.", "Make a branch: git switch -c NAME")
    if not _has_identity(git):
        raise TodoriError(
            "Git has no identity to commit with.", "Set user.name and user.email with git config."
        )
    return branch


def _has_identity(git: Git) -> bool:
    settings = dict(git.settings())
    if settings.get("user.name") and settings.get("user.email"):
        return True
    return all(git.optional("var", role) for role in ("GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"))


def require_branch(current: str | None, unit: Unit) -> None:
    if current != unit.branch:
        raise TodoriError(
            f"{task_id(unit.task)} is being built on the branch {unit.branch}, which is not checked out.",
            f"Go back to it, or give the story up with: todori move {task_id(unit.task)} backlog",
        )


def require_runnable(checks: list[Check]) -> None:
    """Without a linter, a sprint goes on and is marked unchecked. Without the tests, it would be wasted."""
    missing = [check for check in checks if check.missing]
    if missing and (len(missing) == len(checks) or any(check.kind == "tests" for check in missing)):
        raise TodoriError(
            "\n".join(
                [
                    "No story could be checked, since a tool is missing:",
                    *(f"{c.name}: {c.missing}" for c in missing),
                ]
            ),
            f"To build without it, put `{missing[0].name} = false` under [checks] in .todori/config.toml.",
        )


def describe(project: Project, board: Board) -> list[str]:
    """What the execute skill reads before its first step."""
    from todori_core.checks.comparison import unchecked
    from todori_core.checks.detection import detect_checks
    from todori_core.checks.file_kinds import has_code
    from todori_core.todoist import mirror, offers

    require_good_start(project)
    lines = mirror.catch_up(project, board) if mirror.is_linked(board) else offers.local_notice(project)
    if not queries.unit_numbers_in(board, board.roles["sprint"]) or Unit.load(project, board):
        return lines
    branch, checks = require_committable(project), detect_checks(project)
    require_runnable(checks)
    if checks or has_code(Git(project.root).entries("HEAD")):  # a new product's first story brings its own
        lines += [f"Warning: {reason}" for reason in unchecked(checks, [])]
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
    begun = (Sprint.load(project, board) or Sprint()).finished or BranchOffer.load(project, board)
    if attended and not begun and is_default(Git(project.root), branch):
        BranchOffer().save(project, board)
        lines.append(f"This is the default branch, {branch}: offer a sprint branch.")
    if attended and not ClicksOffer.load(project, board) and _clicks_need_answer(project, board):
        ClicksOffer().save(project, board)
        lines.append(
            "Before the first step, run exactly `todori approve walks`: the user is asked whether walks may "
            "click. Go on whatever they answer."
        )
    return lines


def _clicks_need_answer(project: Project, board: Board) -> bool:
    units = queries.units_in(board, board.roles["sprint"])
    walks = [walk for unit in units for walk in usable_walks(unit.details)]
    if not walks:
        return False
    from todori_core.app.clicks import needs_answer

    return needs_answer(project, walks)


def start_branch(project: Project, board: Board) -> None:
    """Leave the default branch for a new one. Elsewhere, and in the middle of a unit, do nothing."""
    git = Git(project.root)
    if not Unit.load(project, board) and is_default(git, require_committable(project)):
        taken = git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
        names = (f"sprint-{date.today()}{f'-{n}' if n > 1 else ''}" for n in range(1, len(taken) + 2))
        name = next(name for name in names if name not in taken)
        git("switch", "--quiet", "--no-track", "--create", name)
        News.tell(project, board, f"The commits go on the new branch {name}.")
