"""Who may drive the pipeline in a checkout: one step or job at a time, and no step during a run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from todori_core.errors import TodoriError
from todori_core.workspace.files import locked
from todori_core.workspace.project import Project


def lock(project: Project, wait: float) -> AbstractContextManager[None]:
    name = project.lane_key.replace("/", "-lane-")
    return locked(project.scratch("locks") / f"pipeline-{name}.lock", wait)


@contextmanager
def exclusively(project: Project) -> Iterator[None]:
    """`todori run` holds this throughout."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(project.scratch("locks") / f"run-{project.checkout}.lock", 2))
        except TimeoutError:
            raise TodoriError(
                "`todori run` is at work in this checkout.", "Let it finish, or stop it."
            ) from None
        yield
