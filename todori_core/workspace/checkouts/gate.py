"""The checkout in which checks and git hooks run. It is reused, and holds one commit at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.equipping import install_needed
from todori_core.workspace.checkouts.places import root_for
from todori_core.workspace.checkouts.reading import project_git
from todori_core.workspace.files import locked
from todori_core.workspace.git import CommitHeader, Git
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project
from todori_core.workspace.remembering import do_at_end, remembering

_LOCK_WAIT_SECONDS = 24 * 3600  # whoever holds it runs under a time limit


@contextmanager
def gate_checkout(
    project: Project, commit: str, environments: Iterable[str] = (), *, may_install: bool = False
) -> Iterator[Checkout]:
    """The commit's files, ready to run. A commit that is not on the branch shows as staged on its parent.

    With `may_install`, dependencies that the user's own commit lacks are installed. Raises EquipError.
    """
    reap_leftovers()
    with remembering():
        git, root = project_git(project), root_for(project, "gate")
        header = git.header(commit)
        install = install_needed(project, header.id, for_manifests=may_install)
        checkout = Checkout(project, root, environments)
        checkout.top.parent.mkdir(parents=True, exist_ok=True)
        # Between the uses of one piece of work, the borrowed files stay and are only brought up to date.
        do_at_end(root, lambda: _return_borrowed(checkout))
        with locked(checkout.top.parent / ".lock", _LOCK_WAIT_SECONDS):
            checkout.move_to(header.id, _head_for(git, header), install)
            checkout.prepare()
            yield checkout


def _head_for(git: Git, commit: CommitHeader) -> str:
    """The commit itself if it is on the branch, else its parent."""
    if not commit.parents:
        return commit.id
    if commit.parents[0] == git.head() or not git.contains(commit.id):
        return commit.parents[0]
    return commit.id


def _return_borrowed(checkout: Checkout) -> None:
    """If another process has the checkout by now, that one does it."""
    with suppress(TimeoutError, FileNotFoundError), locked(checkout.top.parent / ".lock", 0):
        checkout.return_borrowed()
