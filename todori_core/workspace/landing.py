"""Moving the user's checkout on by a commit, around their own uncommitted work."""

import os
from contextlib import AbstractContextManager

from todori_core.workspace.files import content_of, locked, scratch_folder
from todori_core.workspace.git import ABSENT, Git, GitError
from todori_core.workspace.project import Project

_MOST_ARGUMENTS = 200
_LOCK_WAIT_SECONDS = 600


def moving_checkout(project: Project) -> AbstractContextManager[None]:
    """Held while a commit lands, since the sprints of a repository's projects share the checkout."""
    assert project.common_dir
    folder = scratch_folder(project.common_dir / "todori" / "locks")
    return locked(folder / f"moving-{project.checkout}.lock", _LOCK_WAIT_SECONDS)


def files_in_the_way(git: Git, before: str, after: str) -> list[str]:
    """The user's files that the move would overwrite, ignored ones too."""
    touched = _touched_by_both(git.at_top, before, after)
    return git.from_here(path for path in touched if not _has_arrived(git.at_top, before, after, path))


def has_begun(git: Git, before: str, after: str) -> bool:
    """Whether a move was cut short: some of its files have arrived, and none of the user's is in the way."""
    touched = _touched_by_both(git.at_top, before, after)
    return bool(touched) and all(_has_arrived(git.at_top, before, after, path) for path in touched)


def fast_forward(git: Git, before: str, after: str) -> None:
    """Move the files, then the branch. Other changes stay, staged or not. It can be repeated."""
    git = git.at_top
    try:
        git.on_index("read-tree", "-m", "-u", before, after)
    except GitError:  # it has changed nothing
        _bring_index_up_to_date(git, before, after)
        git.on_index("read-tree", "-m", "-u", before, after)
    git.advance(before, after)


def _bring_index_up_to_date(git: Git, before: str, after: str) -> None:
    """With the files that have arrived already, and with those that were saved again as they were."""
    arrived = [
        path for path in _touched_by_both(git, before, after) if _has_arrived(git, before, after, path)
    ]
    if arrived:
        listing = os.fsencode("\0".join(arrived))
        git.on_index(
            "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", after, stdin=listing
        )
    git.optional("update-index", "-q", "--refresh")


def _touched_by_both(git: Git, before: str, after: str) -> list[str]:
    """The paths that the move changes, and at which the checkout does not hold `before`."""
    differences = git.differences(before, after)
    if not differences:
        return []
    named = list(differences) if len(differences) <= _MOST_ARGUMENTS else []
    touched = set(git.uncommitted_paths(*named)) & differences.keys()
    for row in git.fields("ls-files", "-z", "-v", "--", *named):
        path = row[2:]
        hidden_from_status = row[0] != "H" and path in differences and os.path.lexists(git.root / path)
        if hidden_from_status and content_of(git.root / path) != git.checked_out(before, path):
            touched.add(path)
    deleted = {path for path, difference in differences.items() if difference.after.mode == ABSENT}
    for path, difference in differences.items():
        if difference.before.mode == ABSENT:
            touched.update(name for name in _occupants(git, path) if name not in deleted)
    return sorted(touched)


def _occupants(git: Git, path: str) -> list[str]:
    """What lies where a new file is to go: at its path, below it, or where it needs a folder."""
    file = git.root / path
    if file.is_dir() and not file.is_symlink():
        found = [inner for inner in file.rglob("*") if not inner.is_dir()]
    else:
        parents = [
            parent for parent in file.parents[: path.count("/")] if not parent.is_dir() or parent.is_symlink()
        ]
        found = [place for place in (file, *parents) if os.path.lexists(place)]
    return [place.relative_to(git.root).as_posix() for place in found]


def _has_arrived(git: Git, before: str, after: str, path: str) -> bool:
    """Whether the file is already as the move would leave it, with nothing else staged for it."""
    if content_of(git.root / path) != git.checked_out(after, path):
        return False
    return any(not git("diff-index", "--cached", "--name-only", side, "--", path) for side in (before, after))
