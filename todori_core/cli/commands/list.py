from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, get_args

import click

from todori_core.board import columns, filters
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.cli.options import PRIORITY, STATUS
from todori_core.cli.output import emit_each, json_option, wants_json
from todori_core.cli.task_text import board_lines, task_line
from todori_core.memory import branch_watch
from todori_core.text import counted
from todori_core.workspace.project import find_project


@click.command("list")
@click.option("--all", "-a", is_flag=True, help="Include done and cancelled tasks.")
@click.option("--status", "-s", type=STATUS, multiple=True, help="Any of these. Repeatable.")
@click.option("--column")
@click.option("--tag", "-t", multiple=True, help="All of these. Repeatable.")
@click.option("--assignee", metavar="OWNER", help='An owner, or "none".')
@click.option("--min-priority", type=PRIORITY)
@click.option("--max-priority", type=PRIORITY)
@click.option("--ready", is_flag=True, help="What could be claimed now.")
@click.option("--blocked", is_flag=True, help="What waits on a task, or is marked blocked.")
@click.option("--search", "-q", metavar="WORDS", help="All of them, in the title or description.")
@click.option("--deleted", is_flag=True, help="The removed tasks instead.")
@click.option(
    "--sort",
    type=click.Choice(get_args(filters.Sort), case_sensitive=False),
    help="One flat list. Priorities and times run from high to low.",
)
@click.option("--limit", "-n", type=click.IntRange(1, 10**9), help="At most this many tasks.")
@json_option
def command(limit: int | None, **options: Any) -> None:
    """List the tasks by column, with what each waits on."""
    wanted = filters.Filter(**options)
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        by_id = wants_json() and not (wanted.ready or limit)
        tasks = islice(filters.matching(board, wanted, "id" if by_id else "priority"), limit)
        emit_each((task.as_json() for task in tasks), _lines(board, wanted, tasks, limit))
        if waiting := filters.count_waiting_besides(board, wanted):
            hint = f"Not marked blocked, but waiting on others: {counted(waiting, 'task')}."
            click.echo(f"{hint} To see them too: todori list --blocked", err=wants_json())


def _lines(board: Board, wanted: filters.Filter, tasks: Iterable[Task], limit: int | None) -> Iterator[str]:
    flat = wanted.sort or wanted.ready or wanted.deleted
    lines = map(task_line, tasks) if flat else board_lines(tasks, columns.names(board))
    narrowed = any(value for name, value in vars(wanted).items() if name not in ("all", "sort"))
    yield next(lines, "No task fits." if narrowed else 'No open tasks. Add one with: todori add "TITLE"')
    yield from lines
    if limit and (more := filters.count(board, wanted) - limit) > 0:
        yield f"and {more} more"
