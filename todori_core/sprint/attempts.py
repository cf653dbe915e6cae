"""The git refs that keep a unit's work from `git gc`, while it is built and while it is parked."""

from todori_core.board.task import task_id
from todori_core.sprint.state import Unit
from todori_core.workspace.git import Git
from todori_core.workspace.project import inner_name


def exists(git: Git, name: str) -> bool:
    return bool(name) and git.optional("cat-file", "-e", name) is not None


def keep(git: Git, unit: Unit, base: str, commit: str) -> None:
    """Make this the unit's attempt. `commit` is empty while nothing is built. The caller saves the unit."""
    git("update-ref", _in_progress(git, unit.task), commit or base)
    unit.attempt.base, unit.attempt.commit = base, commit


def changed_paths(git: Git, unit: Unit) -> list[str]:
    return git.changed_paths(unit.attempt.base, unit.attempt.commit) if unit.attempt.commit else []


def free_parked_ref(git: Git, task: int) -> str:
    taken, number = _parked_refs(git, task), 1
    while _parked(git, task, number) in taken:
        number += 1
    return _parked(git, task, number)


def park(git: Git, unit: Unit) -> None:
    """Keep the attempt under the unit's parked ref, as a commit that says why."""
    message = f"Blocked attempt at {task_id(unit.task)}\n\n{unit.parking.reason}\n"
    tree, parent = f"{unit.attempt.commit}^{{tree}}", unit.attempt.base
    commit = git("commit-tree", "--no-gpg-sign", "-p", parent, tree, stdin=message.encode())
    git("update-ref", unit.parking.ref, commit)


def release(git: Git, task: int, *, parked_too: bool) -> None:
    names = [_in_progress(git, task), *(_parked_refs(git, task) if parked_too else [])]
    git("update-ref", "--stdin", stdin="".join(f"delete {name}\n" for name in names).encode())


def _namespace(git: Git) -> str:
    """Each of a repository's projects has a T1."""
    return f"refs/todori/projects/{inner_name(git.prefix)}" if git.prefix else "refs/todori"


def _in_progress(git: Git, task: int) -> str:
    return f"{_namespace(git)}/building/{task_id(task)}"


def _parked(git: Git, task: int, number: int | str) -> str:
    return f"{_namespace(git)}/parked/{task_id(task)}-{number}"


def _parked_refs(git: Git, task: int) -> list[str]:
    return git("for-each-ref", "--format=%(refname)", _parked(git, task, "*")).split()
