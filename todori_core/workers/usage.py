"""Recording which model each worker ran on, how large its context grew, and what it was billed."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from todori_core.board.store import Board
from todori_core.memory import bills, builds
from todori_core.memory.bills import Bill
from todori_core.memory.builds import Build, WorkerRun
from todori_core.workers.assignment import Assignment, FlowName


def note_launch(board: Board, assignment: Assignment) -> None:
    build = builds.load(board, assignment.task) or Build(assignment.task)
    run = WorkerRun(agent=assignment.agent, model=assignment.model, tokens=0, overhead=0)
    _runs_of(build, assignment.flow).append(run)
    builds.save(board, build)


def note_usage(board: Board, assignment: Assignment, *, model: str = "", tokens: int = 0) -> None:
    with _changing_last_run(board, assignment.task, assignment.flow) as run:
        run["model"], run["tokens"] = model or run["model"], tokens or run["tokens"]


def note_bill(board: Board, assignment: Assignment, bill: Bill) -> None:
    """The host's own sum for the worker, which replaces the one from its transcript."""
    with _changing_last_run(board, assignment.task, assignment.flow) as run:
        run["billed"] = bill


def note_relay(board: Board, task: int, flow: FlowName, usage: Mapping[str, Any]) -> None:
    """Add the main thread's requests to the worker that they started or followed."""
    bill = bill_from_api(usage)
    if not bills.count_tokens(bill) and not bill["dollars"]:
        return
    with _changing_last_run(board, task, flow) as run:
        run["relay"] = bills.add_up([run["relay"], bill]) if "relay" in run else bill


def note_transcript(board: Board, assignment: Assignment, transcript: str) -> None:
    """For a worker in the background, the host's transcript is the only account of its context."""
    by_message = {}  # a reply has a line for each of its blocks, and each repeats the usage
    with suppress(OSError, ValueError, KeyError, TypeError), open(transcript, "rb") as lines:
        for number, entry in enumerate(map(json.loads, lines)):
            if entry["type"] == "assistant":
                by_message[entry["message"].get("id", number)] = bill_from_api(entry["message"]["usage"])
    requests = list(by_message.values())
    if not requests:
        return
    with _changing_last_run(board, assignment.task, assignment.flow) as run:
        run["tokens"] = bills.count_tokens(requests[-1]) or run["tokens"]
        run["overhead"] = bills.count_tokens(requests[0]) - requests[0]["output"]
        if "billed" not in run or run["billed"]["dollars"] is None:
            run["billed"] = bills.add_up(requests)


def bill_from_api(usage: Mapping[str, Any]) -> Bill:
    """From the `usage` of a reply or a turn, to which the hooks module adds `dollars`."""
    return Bill(
        input=usage.get("input_tokens") or 0,
        cache_write=usage.get("cache_creation_input_tokens") or 0,
        cache_read=usage.get("cache_read_input_tokens") or 0,
        output=usage.get("output_tokens") or 0,
        dollars=usage.get("dollars") or None,  # 0 means that the host has no price
    )


def bill_from_result(result: Mapping[str, Any]) -> Bill:
    """From what `claude -p` prints. Its `usage` leaves out the host's own requests, such as compaction."""
    by_model = result.get("modelUsage", {}).values()
    return Bill(
        input=sum(used.get("inputTokens", 0) for used in by_model),
        cache_write=sum(used.get("cacheCreationInputTokens", 0) for used in by_model),
        cache_read=sum(used.get("cacheReadInputTokens", 0) for used in by_model),
        output=sum(used.get("outputTokens", 0) for used in by_model),
        dollars=result.get("total_cost_usd") or None,
    )


def _runs_of(build: Build, flow: FlowName) -> list[WorkerRun]:
    return build.audit_workers if flow == "review" else build.workers


@contextmanager
def _changing_last_run(board: Board, task: int, flow: FlowName) -> Iterator[WorkerRun]:
    """If no launch was recorded, the changes are dropped."""
    with board.transaction():
        build = builds.load(board, task)
        if build and (runs := _runs_of(build, flow)):
            yield runs[-1]
            builds.save(board, build)
        else:
            yield WorkerRun(agent="", model="", tokens=0, overhead=0)
