from collections.abc import Sequence
from typing import Any

import click

from todori_core.board import queries
from todori_core.board.new_tasks import NewTask, create
from todori_core.cli.options import PRIORITY
from todori_core.cli.output import emit, emit_each, json_option
from todori_core.cli.task_text import task_line
from todori_core.workspace.project import find_project


@click.command("add")
@click.argument("title", required=False)
@click.option("--description", "-d", default="", help="What is wanted, and why.")
@click.option("--criterion", "-c", "criteria", multiple=True, help="An acceptance criterion. Repeatable.")
@click.option(
    "--priority", "-p", type=PRIORITY, help="Or a word, such as high. Default: the parent's, else 50."
)
@click.option("--tag", "-t", "tags", multiple=True, help="Repeatable.")
@click.option("--after", metavar="ID", multiple=True, help="A task that must be built first. Repeatable.")
@click.option("--parent", metavar="ID", help="Make it a subtask of this task.")
@click.option("--column", help="Default: Backlog. A new name makes a new column.")
@click.option("--batch", metavar="FILE", help="Many at once: JSON, or a title on each line. - is stdin.")
@json_option
def command(title: str | None, batch: str | None, **options: Any) -> None:
    """Add a task, or many. With --batch, the other options are each task's defaults."""
    if (title is None) == (batch is None):
        raise click.UsageError("Give a TITLE, or --batch FILE.")
    tasks = [_with_defaults(NewTask(title or ""), options)] if batch is None else _read(batch, options)
    with find_project().open_board() as board:
        added = queries.in_order(board, create(board, tasks))
        if batch is None:
            [stored] = added
            emit(stored.as_json(), task_line(stored))
        else:
            emit_each((task.as_json() for task in added), map(task_line, added))


def _read(source: str, options: dict[str, Any]) -> Sequence[NewTask]:
    """All of it is checked before the board is locked."""
    from todori_core.formats import batch

    return [_with_defaults(task, options) for task in batch.read(source)]


def _with_defaults(task: NewTask, options: dict[str, Any]) -> NewTask:
    for name, value in options.items():
        if getattr(task, name) in (None, "", []):
            setattr(task, name, value)
    return task
