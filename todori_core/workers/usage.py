"""Recording which model each worker of a unit ran on, and the tokens that it used."""

import json
from contextlib import suppress

from todori_core.board.store import Board
from todori_core.memory import builds
from todori_core.workers.assignment import Assignment

_READ = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def note_launch(board: Board, assignment: Assignment) -> None:
    if assignment.flow == "execute":
        build = builds.load(board, assignment.task) or builds.Build(assignment.task)
        build.workers.append(
            builds.WorkerRun(agent=assignment.agent, model=assignment.model, tokens=0, overhead=0)
        )
        builds.save(board, build)


def note_usage(
    board: Board, assignment: Assignment, *, model: str = "", tokens: int = 0, overhead: int = 0
) -> None:
    with board.transaction():
        build = builds.load(board, assignment.task)
        if assignment.flow == "execute" and build and build.workers:
            run = build.workers[-1]
            run["model"], run["tokens"] = model or run["model"], tokens or run["tokens"]
            run["overhead"] = overhead or run["overhead"]
            builds.save(board, build)


def note_transcript(board: Board, assignment: Assignment, transcript: str) -> None:
    """For a worker in the background, the host's transcript is the only account."""
    sizes = []
    with suppress(OSError, ValueError, KeyError, TypeError), open(transcript, "rb") as lines:
        for entry in map(json.loads, lines):
            if entry["type"] == "assistant":
                used = entry["message"]["usage"]
                sizes.append((sum(used.get(name) or 0 for name in _READ), used["output_tokens"]))
    if sizes:
        note_usage(board, assignment, tokens=sum(sizes[-1]), overhead=sizes[0][0])
