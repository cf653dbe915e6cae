import click

from todori_core.board import claims
from todori_core.cli.options import force_option, owner_option
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_line
from todori_core.workspace.owner import current_conversation, current_holder, current_owner
from todori_core.workspace.project import find_project


@click.command("release")
@click.argument("reference", metavar="[ID]", required=False)
@owner_option
@force_option
@json_option
def command(reference: str | None, owner: str | None, force: bool) -> None:
    """Give a task back, so that anyone can claim it. Default: the one that you hold."""
    project = find_project()
    with project.open_board(create=False) as board:
        if reference is None:
            owner = current_holder(project, board, owner, current_conversation())
        task = claims.release(board, current_owner(project, owner), reference, force=force)
    emit(task.as_json(), task_line(task))
