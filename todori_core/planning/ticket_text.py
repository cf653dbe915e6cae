"""What storing a plan did, as lines of text and as JSON."""

from collections import Counter
from typing import Any

from todori_core.board.task import task_id
from todori_core.planning.coverage_text import gap_lines
from todori_core.planning.storing import Outcome
from todori_core.planning.ticket import Report
from todori_core.text import abridged, counted, one_line

SHOWN_NEW = 20
SHOWN_GAPS = 150


def as_json(report: Report) -> dict[str, Any]:
    return {
        "plan": report.plan.title,
        "column": report.column,
        "dry_run": report.dry_run,
        "stories": [
            {"id": _id(report, x) or None, "key": x.key, "title": x.title, "action": x.action}
            | {"changed": x.changed, "kept": x.kept}
            for x in report.outcomes
        ],
        "warnings": [{"story": key, "text": text} for key, text in report.warnings],
        "uncovered": [{"id": x.id, "text": x.shown, "line": x.line} for x in report.passages_in("uncovered")],
        "out_of_scope": [passage.id for passage in report.passages_in("out of scope")],
    }


def lines(report: Report) -> list[str]:
    counts = Counter(outcome.action for outcome in report.outcomes)
    summary = ", ".join(
        f"{counts[action]} {action}{f' to {report.column}' if action == 'added' else ''}"
        for action in ("added", "updated", "reopened", "unchanged")
        if counts[action]
    )
    opening = "Dry run, nothing stored. " if report.dry_run else ""
    text = [f"{opening}{report.plan.title}: {summary or 'no change'}"]
    added = [outcome for outcome in report.outcomes if outcome.action == "added"]
    text += [" ".join(filter(None, ["+", _id(report, x), one_line(x.title, 60)])) for x in added[:SHOWN_NEW]]
    if len(added) > SHOWN_NEW:
        text.append(f"+ {len(added) - SHOWN_NEW} more")
    for outcome in report.outcomes:
        text += _changes(report, outcome)
    text += [f"warning: {key}: {warning}." for key, warning in report.warnings]
    return text + _coverage(report)


def _id(report: Report, outcome: Outcome) -> str:
    """A dry run promises no id."""
    unborn = report.dry_run and outcome.action == "added"
    return "" if unborn or outcome.number is None else task_id(outcome.number)


def _changes(report: Report, outcome: Outcome) -> list[str]:
    name = f"{_id(report, outcome)} {outcome.key}".strip()
    if outcome.action == "left":
        cancel = f"todori edit {_id(report, outcome)} --status cancelled"
        return [f"? {name} left the plan and stays on the board. To drop it: {cancel}"]
    if outcome.action == "removed":
        return [f"? {name} was removed by hand and stays out. A new key brings it back."]
    text = [f"~ {name} {outcome.action}: {', '.join(outcome.changed)}"] if outcome.changed else []
    return text + [f"! {name} keeps a person's edit of its {kept}" for kept in outcome.kept]


def _coverage(report: Report) -> list[str]:
    if report.outline is None:
        return []
    if not report.traces:
        return ["The spec is empty, so coverage was not checked."]
    uncovered, excused = report.passages_in("uncovered"), report.passages_in("out of scope")
    covered = len(report.traces) - len(uncovered) - len(excused)
    summary = f"Covered: {covered} of {counted(len(report.traces), 'passage')}"
    summary += f", {len(excused)} out of scope." if excused else "."
    if not uncovered:
        return [summary]
    gaps = [f"  {line}" for line in gap_lines(report.outline, report.traces)]
    return [
        f"{summary} Not covered (add each to a story's covers, or to out_of_scope):",
        *abridged(gaps, SHOWN_GAPS, "  and {} more"),
    ]
