"""The repository's default branch, and the branches whose stories are still to be merged into it."""

from typing import NamedTuple

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.checks import trailers
from todori_core.memory.unit_commits import Branch
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

MOST_BRANCHES = 3
_REMOTE = "refs/remotes/origin/"
_LOCAL = "refs/heads/"


class UnmergedBranch(NamedTuple):
    name: str
    default: str
    stories: int


def is_default(git: Git, branch: str) -> bool:
    return branch in _default_names(git)


def unmerged_branches(project: Project, board: Board) -> list[UnmergedBranch]:
    """The newest local branches with built stories that the default branch lacks, here and at the remote."""
    git = Git(project.root)
    refs = git("for-each-ref", "--format=%(refname)", _LOCAL, _REMOTE).splitlines()
    if len(refs) < 2:
        return []
    for default in _default_names(git):
        if tips := [ref for ref in (_LOCAL + default, _REMOTE + default) if ref in refs]:
            break
    else:
        return []
    unmerged = []
    for name, commits in list(_commits_by_branch(git, board, tips).items())[:MOST_BRANCHES]:
        commit, task = commits[0]
        # A squash or a rebase gives the same work another commit.
        found = [Branch(git, tip, task.created).find(task.uuid, [commit]) for tip in tips]
        if all(each.state != "reverted" and each.is_missing(task.closed) for each in found):
            unmerged.append(UnmergedBranch(name, default, len({task.number for _, task in commits})))
    return unmerged


def _default_names(git: Git) -> list[str]:
    if remote_head := git.optional("symbolic-ref", "--quiet", f"{_REMOTE}HEAD"):
        return [remote_head.removeprefix(_REMOTE)]
    configured = git.optional("config", "init.defaultBranch")
    return ["main", "master", "trunk", *filter(None, [configured])]


def _commits_by_branch(git: Git, board: Board, tips: list[str]) -> dict[str, list[tuple[str, Task]]]:
    """The commits of this board's built stories that none of the tips has, newest first."""
    options = ("-z", "--source", "--no-show-signature", "--format=%S %H %B", f"--grep=^{trailers.TASK}")
    commits: dict[str, list[tuple[str, Task]]] = {}
    for row in git.fields("log", *options, "--branches", "--not", *tips, "--"):
        branch, commit, message = row.split(" ", 2)
        uuid = message.rpartition(trailers.TASK)[2].partition("\n")[0].strip()
        for task in queries.select(board, "uuid = :uuid AND built", {"uuid": uuid}):
            commits.setdefault(branch, []).append((commit, task))
    return commits
