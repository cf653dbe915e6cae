import click

from todori_core.board import queries
from todori_core.cli.output import emit, json_option
from todori_core.sprint import answers, progress
from todori_core.workspace.project import find_project


@click.command("retry")
@click.argument("reference", metavar="ID")
@click.option("--hint", default="", help="Advice for its next builder, or the answer to its question.")
@click.option("--afresh", is_flag=True, help="Start over, and do not go on from its attempt.")
@json_option
def command(reference: str, hint: str, afresh: bool) -> None:
    """Send a blocked story round again, from its attempt."""
    project = find_project()
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        answers.retry(project, board, task, hint.strip(), afresh=afresh)
        task = queries.get(board, task.number)
        resuming = progress.building_command(project, board, task.number)
    emit(task.as_json(), f"{task.id} is ready again in {task.column}. To build it, type {resuming}")
