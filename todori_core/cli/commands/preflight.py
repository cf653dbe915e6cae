import click

from todori_core.cli.output import emit, json_option
from todori_core.sprint import preflight
from todori_core.workspace.project import find_project


@click.command("preflight", hidden=True)
@json_option
def command() -> None:
    """What /todoist-execute reads first: the sprint, warnings, and whether to offer a branch."""
    project = find_project()
    with project.open_board(create=False) as board:
        lines = preflight.describe(project, board)
    emit(lines, "\n".join(lines))
