import click

from todori_core.board import queries
from todori_core.cli.options import TextCommand
from todori_core.cli.output import emit, json_option
from todori_core.sprint.revising import revise
from todori_core.workspace.project import find_project


@click.command("revise", cls=TextCommand)
@click.argument("reference", metavar="ID")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--replace", type=int, metavar="N", help="Put it in place of criterion N.")
@json_option
def command(reference: str, words: tuple[str, ...], replace: int | None) -> None:
    """Say how a built story should be different, and return it to the sprint.

    TEXT becomes its last criterion, and outranks the older ones.
    """
    project = find_project()
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        number = revise(project, board, task, " ".join(words), replace)
        task = queries.get(board, task.number)
    emit(
        task.as_json(),
        f"That is now criterion {number} of {task.id}, which is back in {task.column}. "
        f"To build it now: todori do {task.id}",
    )
