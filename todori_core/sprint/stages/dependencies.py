"""A unit that changes a manifest: the user's yes, then the install, on the workbench."""

from todori_core.errors import TodoriError
from todori_core.sprint import approvals
from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event, parked
from todori_core.workspace.checkouts.equipping import EquipError, Install
from todori_core.workspace.dependencies.manifests import added_dependencies, manifests_changed
from todori_core.workspace.temporary import digest


def install(context: Context) -> Event | None:
    """What the install changes, such as a lock file, joins the attempt. Returns what stands in its way."""
    git, unit, attempt = context.git, context.unit, context.unit.attempt
    # A manifest that a fix round put back needs an install too, to take the package out of the lock file.
    manifests = sorted({*manifests_changed(git, attempt.base, attempt.commit), *attempt.installed})
    if _digests(context, manifests) == attempt.installed:
        return None
    added = added_dependencies(git, attempt.base, attempt.commit)
    if unapproved := approvals.unapproved_dependencies(context.board, unit, added):
        return parked(f"it adds {', '.join(unapproved)}", "approval", needs=unapproved)
    try:
        context.workbench.install(Install(manifests, key=attempt.commit))
    except EquipError as error:
        return Event("failed", "the install command failed", error.cause)
    except TodoriError as error:  # there is no safe way to install
        return parked(str(error))
    context.take_snapshot()
    attempt.installed = _digests(context, manifests)
    context.save()
    return None


def _digests(context: Context, manifests: list[str]) -> dict[str, str]:
    return {path: digest(context.git.file_at(context.unit.attempt.commit, path)) for path in manifests}
