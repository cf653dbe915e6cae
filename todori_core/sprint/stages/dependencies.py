"""A unit that changes a manifest: the user's yes, then the install, on the workbench."""

from todori_core.checks.shell_setup import write_shell_setup
from todori_core.errors import TodoriError
from todori_core.sprint import approvals
from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event, parked
from todori_core.workspace.checkouts.equipping import EquipError, Install, OfflineError
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.dependencies import added_dependencies, manifests_changed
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
        return parked(f"it adds {', '.join(unapproved)} to the dependencies", "approval", needs=unapproved)
    try:
        context.workbench.install(Install(manifests, key=attempt.commit, since=attempt.base))
    except EquipError as error:
        return equip_failure(context, error)
    except TodoriError as error:  # there is no safe way to install
        return parked(str(error))
    write_shell_setup(context.workbench, context.checks)  # the install may have made a folder of programs
    context.take_snapshot()
    attempt.installed = _digests(context, manifests)
    context.save()
    return None


def equip_failure(context: Context, error: EquipError) -> Event:
    """A failure to install or prepare costs a round only if it is the unit's doing."""
    if isinstance(error, OfflineError) or (error.command == "install" and _fails_on_base_too(context)):
        reason = (
            "the install failed for a cause outside the story, such as a lost network. Mend that, and retry"
        )
        return parked(reason, feedback=error.cause)
    return Event("failed", f"the {error.command} command failed", error.cause)


def _fails_on_base_too(context: Context) -> bool:
    """For the user's own install command, of which nothing else is known."""
    if not context.project.settings.install:
        return False
    try:
        with gate_checkout(context.project, context.unit.attempt.base, context.environments) as checkout:
            checkout.install(Install([], key=context.unit.attempt.base))
    except EquipError:
        return True
    return False


def _digests(context: Context, manifests: list[str]) -> dict[str, str]:
    return {path: digest(context.git.file_at(context.unit.attempt.commit, path)) for path in manifests}
