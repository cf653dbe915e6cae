"""A proposal as lines of text, and as JSON."""

from collections.abc import Iterable
from typing import Any

from todori_core.board.store import Board
from todori_core.memory.bills import dollars_text
from todori_core.planning.calibration import CalibratedSizer
from todori_core.planning.sizing import thousands
from todori_core.planning.sprint import Entry, Proposal
from todori_core.planning.sprint_columns import column_counts
from todori_core.text import counted, one_line


def as_json(proposal: Proposal, sizer: CalibratedSizer, applied: bool) -> dict[str, Any]:
    request, bill = proposal.request, sizer.expected_bill(proposal.cost)
    return {
        "budget": request.budget._asdict(),
        "from": request.source,
        "to": request.target,
        "applied": applied,
        "size": proposal.size,
        "expected_cost": proposal.cost,
        "expected_bill": bill._asdict() if bill else None,
        "over_budget": proposal.size > request.budget.tokens,
        "corrected_by": sizer.samples,
        "stories": [entry.as_json() for entry in proposal.stories],
        "left_out": [entry.as_json() for entry in proposal.left_out],
        "notes": proposal.notes,
    }


def lines(board: Board, proposal: Proposal, sizer: CalibratedSizer, applied: bool) -> list[str]:
    request = proposal.request
    text = [_summary(proposal, sizer), *map(_line, proposal.stories)] if proposal.stories else []
    if not proposal.stories:
        text.append(f"Nothing in {request.source} is ready for a sprint.")
    if proposal.left_out:
        text += ["Left out:", *map(_line, proposal.left_out)]
    text += proposal.notes
    if proposal.stories and sizer.samples:
        text.append(f"Sizes are corrected by {counted(sizer.samples, 'finished story', 'finished stories')}.")
    following = _next_step(board, request.target)
    if proposal.moving:
        moving = (
            f"{counted(len(proposal.moving), 'story', 'stories')} from {request.source} to {request.target}"
        )
        return [*text, f"Moved {moving}. {following}" if applied else f"--apply moves {moving}."]
    if proposal.stories:
        return [*text, f"Nothing to add to {request.target}. {following}"]
    if proposal.left_out:
        return [*text, "Settle what holds these back, or name another column with --from."]
    return [*text, column_counts(board), "Add stories with /todoist-ticket, or name a column with --from."]


def overview(board: Board, proposals: Iterable[Proposal], sizer: CalibratedSizer) -> list[str]:
    """What each budget would give, so that a choice with one answer need not be asked."""
    summaries, choices = [], set()
    for proposal in proposals:
        summaries.append(_summary(proposal, sizer))
        choices.add(tuple(entry.task.number for entry in proposal.moving))
        source = proposal.request.source
        del proposal  # before the next is built
    if len(choices) > 1:
        return [column_counts(board), *summaries]
    if choices == {()}:
        return [column_counts(board), f"No budget adds a story from {one_line(source, 30)}."]
    return [column_counts(board), "Every budget gives the same sprint: use medium, and do not ask."]


def _next_step(board: Board, target: str) -> str:
    note = (
        "" if target == board.roles["sprint"] else "That is now the sprint's column, in .todori/config.toml. "
    )
    return f"{note}Next: /todoist-execute"


def _summary(proposal: Proposal, sizer: CalibratedSizer) -> str:
    budget = proposal.request.budget
    return (
        f"{budget.name}: {counted(len(proposal.stories), 'story', 'stories')}, {thousands(proposal.size)} of "
        f"{thousands(budget.tokens)} tokens; {_expected_cost_text(proposal, sizer)}"
    )


def _expected_cost_text(proposal: Proposal, sizer: CalibratedSizer) -> str:
    if not proposal.stories:
        return "no cost"
    bill = sizer.expected_bill(proposal.cost)
    if bill is None:
        return "cost unknown until a story has been built and billed here"
    amount = f"{thousands(bill.tokens)} tokens billed"
    if bill.dollars is not None:
        amount = f"{dollars_text(bill.dollars)} ({amount})"
    return f"expected cost {amount}, going by {counted(bill.based_on, 'story', 'stories')} built here"


def _line(entry: Entry) -> str:
    size = thousands(entry.size) if entry.size else ""
    return f"  {entry.task.id:<4} {size:>4}  {one_line(entry.task.title, 60)} — {entry.reason}"
