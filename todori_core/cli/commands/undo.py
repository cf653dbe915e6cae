import click

from todori_core.board import queries
from todori_core.cli.output import emit, json_option
from todori_core.sprint.undo import undo
from todori_core.workspace.project import find_project


@click.command("undo")
@click.argument("reference", metavar="ID")
@json_option
def command(reference: str) -> None:
    """Revert a story's commit, and return it to the sprint."""
    project = find_project()
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        commit = undo(project, board, task)
        task = queries.get(board, task.number)
    emit(
        {**task.as_json(), "revert": commit},
        f"{task.id} is reverted in {commit[:7]}, and back in {task.column}. "
        f"If it is not to be built again: todori rm {task.id}",
    )
