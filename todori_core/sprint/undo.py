"""Reverting a unit's commits, and returning it to the sprint."""

from todori_core.board import changes, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_ids
from todori_core.errors import TodoriError
from todori_core.memory import builds, memos
from todori_core.memory.unit_commits import Branch
from todori_core.sprint import git_hooks, preflight
from todori_core.workers import locks
from todori_core.workers.ticket import AUTHOR
from todori_core.workspace import landing
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project


def undo(project: Project, board: Board, task: Task) -> str:
    """Returns the reverting commit. History is added to, never rewritten."""
    git, build = Git(project.root), builds.load(board, task.number)
    if not build or not build.commits:
        raise TodoriError(
            f"Todori has no commit of {task.id} to undo.", f"To rebuild it: todori move {task.id} sprint"
        )
    preflight.require_committable(project)
    if dependants := _built_dependants(board, task):
        raise TodoriError(f"{task_ids(dependants)} was built on {task.id}.", "Undo that first.")
    with locks.lock(project, 10):
        commits = _on_this_branch(git, task, build.commits)
        revert = _earlier_revert(git, commits[-1]) or _revert(project, task, commits)
        with board.transaction():
            build.outcome, build.commits, build.files = "undone", [], []
            builds.save(board, build)
            moves.move(board, task.number, board.roles["sprint"])
            changes.edit(board, task.number, status="pending", assignee=None)
            changes.comment(board, task.number, f"Undone in {revert[:7]}.", author=AUTHOR)
    memos.drop_contracts(project, task.id)
    return revert


def _built_dependants(board: Board, task: Task) -> list[int]:
    condition = """built AND number <> :unit AND number IN (
        SELECT waiter.root FROM dependencies JOIN tasks waiter ON waiter.number = task
        WHERE needs IN (SELECT number FROM tasks WHERE root = :unit))"""
    found = queries.select(board, condition, {"unit": task.number})
    return [other.number for other in found if (build := builds.load(board, other.number)) and build.commits]


def _on_this_branch(git: Git, task: Task, commits: list[str]) -> list[str]:
    found = Branch(git, "HEAD", task.created).find(task.uuid, commits)
    if found.state not in ("kept", "reverted"):
        raise TodoriError(
            f"The commit of {task.id}, {commits[-1][:7]}, is not on this branch.", "Switch to its branch."
        )
    return found.commits


def _earlier_revert(git: Git, commit: str) -> str:
    return git("rev-list", "-1", "--fixed-strings", f"--grep=This reverts commit {commit}", f"{commit}..HEAD")


def _revert(project: Project, task: Task, commits: list[str]) -> str:
    git = Git(project.root)
    tree = head = git("rev-parse", "HEAD")
    for commit in reversed(commits):
        tree, conflicts = git.merge(commit, tree, f"{commit}^")
        if conflicts:
            raise TodoriError(
                f"Later commits changed the same lines as {task.id}, so nothing was undone.",
                f"Undo those first, or settle the conflict yourself: git revert {commit[:7]}",
            )
    if changed := landing.files_in_the_way(git, head, tree):
        raise TodoriError(
            f"You have uncommitted changes in {', '.join(changed)}.", "Commit or revert them first."
        )
    subject = git("log", "-1", "--no-show-signature", "--format=%s", commits[-1])
    body = "".join(f"This reverts commit {commit}.\n" for commit in reversed(commits))
    outcome, message = git_hooks.finish_message(project, tree, f'Revert "{subject}"\n\n{body}')
    if outcome.refused:
        raise TodoriError(
            f"Your commit-msg hook refused:\n{outcome.output}",
            f"Revert it yourself: git revert {commits[-1][:7]}",
        )
    revert = git.commit(tree, head, message)
    landing.fast_forward(git, head, revert)
    git_hooks.post_commit(project)
    return revert
