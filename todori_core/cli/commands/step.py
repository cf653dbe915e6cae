import click

from todori_core.cli.output import json_option
from todori_core.cli.turns import emit_turn, take_over_option
from todori_core.sprint import machine, preflight
from todori_core.sprint.runner.recovery import clear_lanes
from todori_core.sprint.state import Sprint, Unit
from todori_core.workers import stepping
from todori_core.workspace.project import find_project
from todori_core.workspace.starting_place import require_good_start


@click.command("step")
@click.option("--branch", is_flag=True, help="First leave the default branch for a new sprint branch.")
@click.option("--boost", is_flag=True, help="Run the architect on Opus for this sprint.")
@take_over_option
@json_option
def command(branch: bool, boost: bool) -> None:
    """Advance the pipeline, and say what to do next."""
    project = find_project()
    with project.open_board(create=False) as board:
        if not Unit.load(project, board):
            require_good_start(project)
        if branch:
            preflight.start_branch(project, board)
        if boost:
            Sprint.resume(project, board, boost=True)
        turn = stepping.step(project, board, machine.advance, clear_lanes)
    emit_turn(turn)
