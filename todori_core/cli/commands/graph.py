import click

from todori_core.board import graph, references
from todori_core.board.task import task_id
from todori_core.cli.output import emit_each, json_option
from todori_core.memory import branch_watch
from todori_core.workspace.project import find_project


@click.command("graph")
@click.argument("reference", metavar="[ID]", required=False)
@click.option("--mermaid", is_flag=True, help="Print a Mermaid flowchart.")
@click.option("--all", "-a", "closed", is_flag=True, help="Include done and cancelled tasks.")
@json_option
def command(reference: str | None, mermaid: bool, closed: bool) -> None:
    """Draw the open tasks, or one task with all that it needs and all that waits on it."""
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        number = None if reference is None else references.number_of(board, reference)
        tasks = graph.around(board, number, closed=closed)
    nodes = (
        {"id": task.id, "title": task.title, "status": task.status}
        | {"parent": task.parent and task_id(task.parent), "depends_on": [*map(task_id, task.depends_on)]}
        for task in tasks.values()
    )
    emit_each(nodes, graph.mermaid(tasks) if mermaid else graph.tree(tasks) if tasks else ["No open tasks."])
