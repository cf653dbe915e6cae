"""The gate's second half: a fresh reviewer judges the candidate that passed the checks."""

from dataclasses import replace

from todori_core.sprint import briefs
from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event
from todori_core.workers import reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError
from todori_core.workspace.temporary import digest


def run(context: Context) -> Event | Turn:
    return context.delegate(lambda: _assign(context), lambda assignment: _receive(context, assignment))


def _assign(context: Context) -> Assignment:
    attempt, unchanged = context.unit.attempt, _is_unchanged(context)
    brief = briefs.for_reviewer(context, unchanged=unchanged)
    assignment = Assignment.for_review("execute", context.ticket, brief, attempt.base, attempt.commit)
    assignment.concerns = len(context.unit.gate.concerns)
    # Or a builder that does nothing could wait for a reviewer who overlooks the bug.
    return replace(assignment, model=roles.stronger(assignment.model)) if unchanged else assignment


def _is_unchanged(context: Context) -> bool:
    """Whether a reviewer has rejected this very work."""
    rejected = context.unit.review.rejected_tree
    return bool(rejected) and rejected == _mark_of_work(context, context.unit.attempt.commit)


def _mark_of_work(context: Context, commit: str) -> str:
    """Its tree. A mended walk changes no file, so the architect's walks count too."""
    tree, walks = context.git.header(commit).tree, context.unit.attempt.walks
    return f"{tree} {digest(walks)}" if walks else tree


def _receive(context: Context, assignment: Assignment) -> Event:
    review = context.unit.review
    try:
        verdict = reports.verdict(context.project, assignment)
        evidence = reports.evidence(context.project, context.board, verdict)
    except ReceiptError as error:
        return Event(
            "no-verdict", f"no review could be used: {error}", f"A reviewer's receipt was refused: {error}."
        )
    review.remarks = [str(finding) for finding in verdict.findings]
    review.prose = verdict.prose
    if verdict.bugs:
        review.findings = [str(bug) for bug in verdict.bugs]
        review.rejected_tree = _mark_of_work(context, assignment.revision)
        return Event("failed", f"the reviewer found: {verdict.bugs[0].text}", "\n".join(review.findings))
    if _is_unchanged(context):
        review.overruled += review.findings
    review.findings, review.passed_commit, review.passed_wording = [], assignment.revision, assignment.ticket
    concerns = enumerate(context.unit.gate.concerns, 1)
    review.evidence, review.accepted = (
        evidence,
        {concern: verdict.accepted[number] for number, concern in concerns},
    )
    return Event("passed")
