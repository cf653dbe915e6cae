import click

from todori_core.board.overview import overview
from todori_core.cli.aftercare import board_notes
from todori_core.cli.output import emit, json_option
from todori_core.cli.status_text import status_lines, waiting_lines
from todori_core.memory import branch_watch
from todori_core.sprint import progress, waiting
from todori_core.todoist import mirror
from todori_core.workspace.owner import current_owner
from todori_core.workspace.project import find_project


@click.command("status")
@json_option
def command() -> None:
    """Show what waits for you, and what to type next.

    Then who holds what, what is free, what was just finished, and what looks abandoned.
    """
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        view, you = overview(board, project.has_checkout), current_owner(project)
        notes = [*progress.unfinished(project, board), *mirror.waiting(board)]
        needs, next_command = waiting.what_waits(project, board)
        next_command = next_command or waiting.starting_command(board)
    notes += board_notes(project)
    data = {
        "waiting": [{"what": need.what, "command": need.command} for need in needs],
        "next": next_command,
        "you": you,
        "owners": {owner: [task.as_json() for task in tasks] for owner, tasks in view.owners.items()},
        "unowned": [task.as_json() for task in view.unowned],
        "free": [task.as_json() for task in view.free],
        "free_count": view.free_count,
        "finished": [task.as_json() for task in view.finished],
        "abandoned": [{**task.as_json(), "reason": reason} for task, reason in view.abandoned],
        "notes": view.stuck + notes,
    }
    commands = tuple(need.command for need in needs)
    view.stuck = [line for line in view.stuck if not line.endswith(commands)]  # those are said first
    emit(data, "\n".join([*waiting_lines(needs, next_command), *status_lines(view, you), *notes]))
