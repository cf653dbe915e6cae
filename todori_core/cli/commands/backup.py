import click

from todori_core.board import backups, recovery
from todori_core.cli.output import emit, json_option
from todori_core.errors import TodoriError
from todori_core.text import printable
from todori_core.workspace.files import explain
from todori_core.workspace.project import find_project
from todori_core.workspace.safekeeping import keeping, restoring


@click.command("backup")
@click.option("--list", "only_list", is_flag=True, help="Show the sound backups, the newest first.")
@json_option
def command(only_list: bool) -> None:
    """Check the board and copy it now. Todori also does this by itself."""
    project = find_project()
    if only_list:
        paths = restoring.listed_copies(project)
    else:
        with project.open_board(create=False) as board:
            if board.path is None:
                raise TodoriError("This project has no board yet.", 'Add a task with: todori add "TITLE"')
            paths = [backups.make(board.path, board.db)]
        try:
            click.echo(printable(f"A second copy is in {keeping.copy_now(project)}"), err=True)
        except OSError as error:
            cause = explain(error).cause
            click.echo(printable(f"The copy outside the repository has to wait. {cause}"), err=True)
    found = list(filter(None, map(recovery.describe, paths)))
    emit([backup.as_json() for backup in found], "\n".join(map(str, found)) or "No backups yet.")
