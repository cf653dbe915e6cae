"""The first story of a new product starts from what the ecosystem's scaffolder writes."""

import os

from todori_core.errors import TodoriError
from todori_core.sprint.stages import dependencies
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Route
from todori_core.workers import roles
from todori_core.workspace.files import content_of
from todori_core.workspace.scaffolding import run_scaffolder


def start_product(context: Context) -> None:
    """There is no code to look for, and only the architect can run things."""
    unit = context.unit
    unit.route = Route(agent=roles.ARCHITECT, rerouted=True)
    if context.project.settings.scaffold and not unit.attempt.commit:
        _lay_scaffold(context)


def _lay_scaffold(context: Context) -> None:
    """Put its files on the workbench, and install their packages. The architect hears of any trouble."""
    project, workbench, attempt = context.project, context.workbench, context.unit.attempt
    try:
        scaffold = run_scaffolder(project, project.settings.scaffold)
    except TodoriError as error:
        attempt.feedback = f"{error.cause}\nSo write the project's first files yourself."
        return
    # A file of the user's, such as a README, stays as it is, whether or not it is committed.
    files = {
        path: content for path, content in scaffold.files.items() if not os.path.lexists(project.root / path)
    }
    if (ours := content_of(workbench.root / ".gitignore")) and (theirs := scaffold.files.get(".gitignore")):
        files[".gitignore"] = b"\n".join([ours, theirs])
    workbench.write(files, scaffold.modes)
    context.take_snapshot()
    # The gate raises whatever stands in the way of the install again, when the story is built.
    dependencies.install(context)
