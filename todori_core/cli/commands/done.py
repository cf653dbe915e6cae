import click

from todori_core.board import claims, queries
from todori_core.cli.options import force_option, owner_option
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_line
from todori_core.memory import branch_watch
from todori_core.workspace.owner import current_conversation, current_holder, current_owner
from todori_core.workspace.project import find_project


@click.command("done")
@click.argument("reference", metavar="[ID]", required=False)
@owner_option
@force_option
@json_option
def command(reference: str | None, owner: str | None, force: bool) -> None:
    """Close a task by hand, with its subtasks. Default: the one that you hold."""
    project = find_project()
    with project.open_board(create=False) as board:
        if reference is None:
            owner = current_holder(project, board, owner, current_conversation())
        task = claims.finish(board, current_owner(project, owner), reference, force=force)
        branch_watch.catch_up(project, board)
        task = queries.get(board, task.number)
    emit(task.as_json(), task_line(task))
