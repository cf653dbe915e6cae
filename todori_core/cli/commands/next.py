import click

from todori_core.board import queries
from todori_core.cli.options import owner_option
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_line
from todori_core.memory import branch_watch
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import find_project


@click.command("next")
@owner_option
@json_option
def command(owner: str | None) -> None:
    """Show the best task that is ready and that nobody else holds."""
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        task = queries.next_ready(board, current_owner(project, owner))
    if task:
        emit(task.as_json(), task_line(task))
    else:
        emit(None, "No task is ready. See what each waits on with: todori list")
