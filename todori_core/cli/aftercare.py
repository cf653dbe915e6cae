"""What follows a command: the copies outside the repository, and word of tasks that are not on the board."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from todori_core.errors import TodoriError
from todori_core.text import printable
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.safekeeping import keeping

# These only look on, or have nothing to do with the board.
_WITHOUT_AFTERCARE = ("completion", "doctor", "events", "login", "mcp", "panel", "todo", "verify")
# These say it in their own words, or are run over and over by a model.
_WITHOUT_NOTES = ("backup", "recover", "status", "step")
_MAY_TAKE_IN_THE_FILE = ("import", "recover")


@contextmanager
def looked_after(ctx: click.Context) -> Iterator[None]:
    """Also after a refusal: a task that is not found may be one that waits."""
    project, had_board = None, False
    with suppress(OSError, TodoriError):  # the command itself will say what is wrong
        project = find_project()
        had_board = project.board_path.exists()
    try:
        yield
    finally:
        command = ctx.invoked_subcommand
        if project and command and command not in _WITHOUT_AFTERCARE:
            with suppress(OSError, TodoriError):
                _look_after(project, command, had_board=had_board)


def board_notes(project: Project) -> list[str]:
    """For `status`: an earlier board that can be recovered, and how tasks.yaml differs from this one."""
    from todori_core.formats import freshness
    from todori_core.workspace.safekeeping import finding

    return finding.lost_board_notes(project) + freshness.drift_notes(project)


def _look_after(project: Project, command: str, *, had_board: bool) -> None:
    gone = keeping.catch_up(project)
    notes, has_file = [], project.seed_path.exists()
    if has_file:
        from todori_core.formats import freshness

        if command in _MAY_TAKE_IN_THE_FILE:
            freshness.forget_comparisons(project)
    if gone:
        from todori_core.workspace.safekeeping import restoring

        notes += restoring.missing_files_notes(project, gone)
    if command not in _WITHOUT_NOTES:
        if not had_board:
            from todori_core.workspace.safekeeping import finding

            notes += finding.lost_board_notes(project)
        elif has_file:
            notes += freshness.waiting_notes(project)
    for note in notes:
        click.echo(printable(note), err=True)
