"""Correcting estimates, and foreseeing a bill, by what this repository's finished units really took."""

import math
from pathlib import Path
from typing import NamedTuple

from todori_core.board import queries, records
from todori_core.board.store import Board
from todori_core.memory import bills, builds
from todori_core.memory.bills import Bill
from todori_core.planning.sizing import HOST_OVERHEAD, Sizer
from todori_core.planning.stories import texts

RECENT = 30
DOUBT = 2  # the plain estimate counts for this many finished units
BUILDERS = ("ae-builder", "ae-architect")


class ExpectedBill(NamedTuple):
    tokens: int
    dollars: float | None  # None if the host reported none
    based_on: int  # finished stories


class PastBill(NamedTuple):
    estimate: int  # what `Sizer.cost` says of the story
    bill: Bill


class CalibratedSizer(Sizer):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.past_bills: list[PastBill] = []

    def expected_bill(self, estimate: int) -> ExpectedBill | None:
        """The past stories' bills, scaled to this estimate. Without any, nothing can be expected."""
        with_dollars = [past for past in self.past_bills if past.bill["dollars"] is not None]
        sample = with_dollars or self.past_bills
        if not sample or not estimate:
            return None
        scale = estimate / sum(past.estimate for past in sample)
        total = bills.add_up([past.bill for past in sample])
        dollars = None if total["dollars"] is None else round(total["dollars"] * scale, 4)
        return ExpectedBill(round(bills.count_tokens(total) * scale), dollars, len(sample))


def calibrated_sizer(board: Board, root: Path) -> CalibratedSizer:
    sizer = CalibratedSizer(root)
    newest_first = builds.load_all(board)[::-1]
    size_ratios, cost_ratios = [], []
    for build in newest_first:
        used = _context_used(build)
        estimate = _estimate(board, sizer, build.task) if used > 0 else None
        if estimate:
            size_ratios.append(used / estimate)
            cost_ratios.append(build.tokens / sizer.cost(used))
        if len(size_ratios) == RECENT:
            break
    sizer.size_factor, sizer.cost_factor = _factor(size_ratios), _factor(cost_ratios)
    sizer.samples = len(size_ratios)
    sizer.past_bills = _past_bills(board, sizer, newest_first)
    return sizer


def remember_estimate(board: Board, sizer: Sizer, number: int, size: int) -> None:
    """Building a story grows its files, so it is later judged by what was known beforehand."""
    records.save(board, "estimate", str(number), round(size / sizer.size_factor))


def _past_bills(board: Board, sizer: Sizer, newest_first: list[builds.Build]) -> list[PastBill]:
    """Of stories whose whole bill is known. One that failed counts too, since a sprint pays for those."""
    found = []
    for build in newest_first:
        has_ended = build.outcome in ("built", "undone") or bool(build.failure)
        if not has_ended or not build.workers or builds.count_unbilled_workers([build]):
            continue
        if size := _estimate(board, sizer, build.task):
            found.append(PastBill(sizer.cost(round(size * sizer.size_factor)), builds.total_bill([build])))
        if len(found) == RECENT:
            break
    return found


def _context_used(build: builds.Build) -> int:
    runs = [run for run in build.workers if run["agent"].endswith(BUILDERS) and build.outcome == "built"]
    return max((run["tokens"] - (run["overhead"] or HOST_OVERHEAD) for run in runs), default=0)


def _estimate(board: Board, sizer: Sizer, number: int) -> int | None:
    remembered: int | None = records.load(board, "estimate", str(number))
    if remembered or not (task := queries.lookup(board, number)):
        return remembered
    subtasks = len(queries.descendants(board, task))
    return sizer.uncorrected(texts(task.details.get("files")), subtasks, len(task.criteria))


def _factor(ratios: list[float]) -> float:
    """The median, so that one runaway unit moves little, drawn towards 1 while there are few."""
    if not ratios:
        return 1.0
    ratios, count = sorted(ratios), len(ratios)
    median = math.sqrt(ratios[count // 2] * ratios[(count - 1) // 2])
    return math.pow(min(max(median, 0.1), 10), count / (count + DOUBT))
