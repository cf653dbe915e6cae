import click

from todori_core.board import queries
from todori_core.cli.output import emit, json_option
from todori_core.sprint import second_chances
from todori_core.workspace.project import find_project


@click.command("retry")
@click.argument("reference", metavar="ID")
@click.option("--hint", default="", help="Advice for its next builder.")
@json_option
def command(reference: str, hint: str) -> None:
    """Send a parked unit round again."""
    project = find_project()
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        second_chances.retry(project, board, task, hint.strip())
        task = queries.get(board, task.number)
    emit(task.as_json(), f"{task.id} is ready again in {task.column}. Build it with /todoist-execute.")
