from typing import Any

import click

from todori_core.board import queries
from todori_core.board.revisions import Revision, revise
from todori_core.cli.options import PRIORITY, STATUS
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_line
from todori_core.memory import branch_watch
from todori_core.workspace.project import find_project


@click.command("edit")
@click.argument("reference", metavar="ID")
@click.option("--title")
@click.option("--description", "-d")
@click.option("--criterion", "-c", "criteria", multiple=True, help="Replaces the criteria. Repeatable.")
@click.option("--priority", "-p", type=PRIORITY)
@click.option("--status", type=STATUS)
@click.option("--tag", "-t", multiple=True, help="Add a tag.")
@click.option("--untag", multiple=True, help="Remove a tag.")
@click.option("--after", metavar="ID", multiple=True, help="Add a dependency.")
@click.option("--not-after", metavar="ID", multiple=True, help="Remove a dependency.")
@click.option("--parent", metavar="ID", help='Make it a subtask of this task, or of "none".')
@click.option("--column", help="Move it, with its subtasks.")
@click.option("--assignee", metavar="OWNER", help='Set it aside for this owner, or for "none".')
@click.option("--comment", help="Add a comment.")
@click.option("--force", is_flag=True, help="Assign it although someone else holds it.")
@json_option
def command(reference: str, assignee: str | None, force: bool, **options: Any) -> None:
    """Change a task."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    if not given and assignee is None:
        raise click.UsageError("Say what to change, such as --title or --priority.")
    assignee = "" if assignee and assignee.lower() == "none" else assignee
    project = find_project()
    with project.open_board(create=False) as board:
        task = revise(board, reference, Revision(**given), assignee=assignee, force=force)
        branch_watch.catch_up(project, board)
        task = queries.get(board, task.number)
    emit(task.as_json(), task_line(task))
