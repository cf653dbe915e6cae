"""What `step` and `review` share."""

import os

import click

from todori_core.cli.output import emit
from todori_core.workers.protocol import Turn

take_over_option = click.option(
    "--take-over",
    is_flag=True,
    expose_value=False,  # the hook, which can see the other conversation, reads it
    help="Go on although another open conversation was running the pipeline here.",
)


def emit_turn(turn: Turn) -> None:
    if turn.agent and not os.environ.get("CLAUDECODE"):
        click.echo(
            "This waits for a worker. Only Todori's hooks, inside Claude Code, can record one.", err=True
        )
    emit(turn.as_json(), turn.text())
    if turn.refused:
        raise click.exceptions.Exit(1)
