"""The checkout in which checks and git hooks run. It is reused, and holds one commit at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.equipping import install_needed
from todori_core.workspace.checkouts.places import root_for
from todori_core.workspace.checkouts.reading import project_git
from todori_core.workspace.files import locked
from todori_core.workspace.processes.ending import reap_leftovers
from todori_core.workspace.project import Project

_LOCK_WAIT_SECONDS = 24 * 3600  # whoever holds it runs under a time limit


@contextmanager
def gate_checkout(
    project: Project, commit: str, environments: Iterable[str] = (), *, may_install: bool = False
) -> Iterator[Checkout]:
    """The commit's files, ready to run. A commit that is not on the branch shows as staged on its parent.

    With `may_install`, dependencies that the user's own commit lacks are installed. Raises EquipError.
    """
    reap_leftovers()
    git, root = project_git(project), root_for(project, "gate")
    commit, *parents = git("rev-list", "--parents", "-1", commit, "--").split()
    head = parents[0] if parents and not git.contains(commit) else commit
    install = install_needed(project, commit, for_manifests=may_install)
    parent = project.top_of(root).parent
    parent.mkdir(parents=True, exist_ok=True)
    with locked(parent / ".lock", _LOCK_WAIT_SECONDS):
        checkout = Checkout(project, root, environments)
        try:
            checkout.move_to(commit, head, install)
            checkout.prepare()
            yield checkout
        finally:
            checkout.return_borrowed()
