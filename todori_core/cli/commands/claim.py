import re

import click

from todori_core.board import claims, queries
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_line
from todori_core.memory import branch_watch
from todori_core.workspace.owner import current_conversation, current_owner
from todori_core.workspace.project import find_project


@click.command("claim")
@click.argument("owner", required=False)
@click.option("--owner", "named", hidden=True)  # as next, release and done spell it
@click.option("--task", "reference", metavar="ID", help="This task or subtask, and not the best one.")
@click.option("--force", is_flag=True, help="With --task: also if it waits, or someone else holds it.")
@click.option("--keep", is_flag=True, help="If the owner holds a task already, print that and take none.")
@json_option
def command(owner: str | None, named: str | None, reference: str | None, force: bool, keep: bool) -> None:
    """Take the best ready task that nobody holds. OWNER defaults to ccmanager's, else the git branch."""
    if keep and reference is not None:
        raise click.UsageError("Give --keep or --task, not both.")
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        looks_like_id = reference is None and re.fullmatch(r"T([0-9]{1,15})", owner or "")
        if looks_like_id and queries.lookup(board, int(looks_like_id[1])):
            raise click.UsageError(
                f"{owner} is a task, not an owner. To take it: todori claim --task {owner}"
            )
        owner = current_owner(project, owner or named)
        checkout, conversation = project.checkout, current_conversation()
        if keep:
            task = claims.keep_or_claim(board, owner, checkout=checkout, conversation=conversation)
        else:
            task = claims.claim(
                board, owner, reference, force=force, checkout=checkout, conversation=conversation
            )
    emit(task.as_json(), task_line(task))
