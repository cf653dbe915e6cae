"""Showing a run: a live table on a terminal, plain lines in a pipe, or its events as JSON."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from todori_core.cli.output import wants_json
from todori_core.sprint.runner.events import Event
from todori_core.sprint.runner.running import Listener
from todori_core.text import printable


@contextmanager
def display() -> Iterator[Listener]:
    if wants_json():
        yield lambda event: click.echo(json.dumps(event))
    elif not sys.stdout.isatty():
        yield _print_line
    else:
        from todori_core.cli.run_table import live_table

        with live_table(_line) as listener:
            yield listener


def _print_line(event: Event) -> None:
    if line := _line(event):
        click.echo(line)


def _line(event: Event) -> str:
    match event["event"]:
        case "worker-started":
            return f"{event['task']} {event['agent']} ({event['model']})"
        case "note" | "unit":
            return printable(event["text"])
        case "end":
            stopped = f"Stopped. {event['stopped']}\n" if event["stopped"] else ""
            return printable(f"{stopped}Cost: ${event['cost']:.2f}")
    return ""
