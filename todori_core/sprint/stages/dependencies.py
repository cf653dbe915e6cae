"""A unit that changes a manifest: the user's yes, then the project's own install command."""

from todori_core.errors import TodoriError
from todori_core.sprint import approvals
from todori_core.sprint.stages.context import Context
from todori_core.workers.ledger import ANYTHING, committed_version
from todori_core.workspace.dependencies.install import install_plan
from todori_core.workspace.dependencies.manifests import added_dependencies, manifests_changed
from todori_core.workspace.processes import run_process


def install(context: Context) -> bool:
    git, unit = context.git, context.unit
    # A manifest that a fix round put back needs an install too, to take the package out of the lock file.
    manifests = sorted({*manifests_changed(git, unit.base, unit.candidate), *unit.installed})
    state = {path: committed_version(git, unit.candidate, path) for path in manifests}
    if state == unit.installed:
        return True
    added = added_dependencies(git, unit.base, unit.candidate)
    if unapproved := approvals.unapproved(context.board, unit, added):
        unit.new_dependencies = unapproved
        unit.park(f"it adds {', '.join(unapproved)}, which needs your yes", "approval")
        return False
    if context.lane and not context.lane.may_install(context):
        return False
    try:
        plans = install_plan(context.project, manifests)
    except TodoriError as error:
        unit.park(str(error))
        return False
    for plan in plans:
        for path in plan.writes:
            if not git.ignores(path):
                context.ledger.announce(git, path, ANYTHING, by_worker=False)
        context.save()
        finished = run_process(plan.command, plan.cwd, context.project.settings.check_timeout)
        context.ledger.settle(git)
        context.save()
        if finished.code or finished.timed_out:
            unit.fail(
                "the install command failed",
                f"Installing the dependencies failed:\n{finished.output[-4000:]}",
            )
            return False
    unit.installed = state
    return True
