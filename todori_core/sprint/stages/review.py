"""The gate's second half: a fresh reviewer judges the candidate that passed the checks."""

from dataclasses import replace

from todori_core.sprint.stages.context import Context
from todori_core.workers import briefs, reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError


def run(context: Context) -> Turn | None:
    return context.delegate(lambda: _assign(context), lambda assignment: _receive(context, assignment))


def _assign(context: Context) -> Assignment:
    project, ticket, unit = context.project, context.ticket, context.unit
    same = _is_unchanged(context)
    earlier = list(unit.findings)
    if same:
        earlier.append("No file has changed since. Pass it only if that finding was wrong.")
    if unit.feedback != "\n".join(unit.findings):
        earlier.append(unit.feedback)
    scope = briefs.diff_scope(project, unit.base, unit.candidate, unit.still_failing)
    brief = briefs.for_reviewer(project, ticket, scope, unit.check_statuses, "\n".join(earlier).strip())
    assignment = Assignment.for_review("execute", ticket, brief, unit.base, unit.candidate)
    # Or a builder that does nothing could wait for a reviewer who overlooks the bug.
    return replace(assignment, model=roles.stronger(assignment.model)) if same else assignment


def _is_unchanged(context: Context) -> bool:
    """Whether a reviewer has rejected this very tree."""
    return context.unit.rejected == context.git("rev-parse", f"{context.unit.candidate}^{{tree}}")


def _receive(context: Context, assignment: Assignment) -> None:
    unit = context.unit
    try:
        verdict = reports.verdict(context.project, assignment)
    except ReceiptError as error:
        # Nothing was said against the code, so the round goes to another reviewer.
        unit.fail(
            f"no review could be used: {error}", f"A reviewer's receipt was refused: {error}.", "review"
        )
        return
    unit.notes = [str(finding) for finding in verdict.findings]
    if verdict.bugs:
        unit.findings = [str(bug) for bug in verdict.bugs]
        unit.rejected = context.git("rev-parse", f"{assignment.revision}^{{tree}}")
        unit.fail(f"the reviewer found: {verdict.bugs[0].text}", "\n".join(unit.findings))
    else:
        if _is_unchanged(context):
            unit.overruled += unit.findings
        unit.findings = []
        unit.reviewed, unit.stage = [assignment.revision, assignment.ticket], "commit"
