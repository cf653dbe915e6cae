import click

from todori_core.board import queries
from todori_core.cli.output import emit, json_option
from todori_core.sprint import second_chances
from todori_core.workspace.project import find_project


@click.command("approve")
@click.argument("reference", metavar="ID")
@json_option
def command(reference: str) -> None:
    """Allow what a unit waits for: new dependencies, or text from someone else."""
    project = find_project()
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        approved = second_chances.approve(project, board, task)
    emit({"id": task.id, "approved": approved}, f"{task.id} is approved: {approved}. The sprint can go on.")
