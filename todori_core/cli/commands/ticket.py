import shlex
from contextlib import ExitStack
from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.planning import ticket_text
from todori_core.planning.set_up import request_for
from todori_core.planning.ticket import ticket
from todori_core.todoist import mirror
from todori_core.workspace.project import find_project


@click.command("ticket")
@click.argument("plan", type=click.Path(path_type=Path, readable=False))
@click.option("--spec", metavar="FILE", type=Path, help="Report which of its passages no story covers.")
@click.option("--column", help="For new and reopened stories. Default: Backlog. A new name makes a column.")
@click.option("--dry-run", is_flag=True, help="Show the difference and store nothing.")
@json_option
def command(plan: Path, spec: Path | None, column: str | None, dry_run: bool) -> None:
    """Check a plan, then store all of it or none. A second run changes only what changed."""
    project = find_project()
    with project.open_board(create=not dry_run) as board, ExitStack() as stack:
        todoist = [] if dry_run else stack.enter_context(mirror.around(project, board))
        report = ticket(board, project.root, plan, spec=spec, column=column, dry_run=dry_run)
    data = ticket_text.as_json(report) | ({"todoist": todoist} if todoist else {})
    lines = [*ticket_text.lines(report), *todoist]
    if not dry_run and (question := request_for(project, report.plan).question()):
        data["approval"] = question
        lines.append(f"Its set-up waits for the user's yes. Run: todori approve {shlex.quote(str(plan))}")
    emit(data, "\n".join(lines))
