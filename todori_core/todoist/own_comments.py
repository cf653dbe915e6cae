"""What Todoist gets of a comment by Todori: what happened, where the findings are, and where to read on.

No sentence of a model or a tool is sent, since any of them may quote code or a secret.
"""

import re

# Code writes these openings, and nothing free stands in them.
_OUTCOME = re.compile(
    r"(Built|Undone) in [0-9a-f]{7}|(Passed|Failed|Not verified by) the audit|Blocked|Parked|Reopened"
    r"|Waits for (your answer|your yes|you)|Has passed, and its commit waits"
)
_FINDING = re.compile(r"(?:(?P<place>[^:\n]+(?::\d+)?): )?(?P<severity>🔴 bug|🟡 risk|❓ question)(?:: |$)")
_FAILED_CHECK = re.compile(r"(?P<place>[^\s:]+(?::\d+)?): \S+ fails(?:: |$)")


def outline(comment: str, task_id: str) -> str:
    lines = []
    if outcome := _OUTCOME.match(comment):
        lines.append(f"{outcome[0]}.")
    for line in comment.split("\n"):
        if finding := _FINDING.match(line):
            lines.append(_finding_line(finding["severity"], finding["place"]))
        elif failure := _FAILED_CHECK.match(line):
            lines.append(_finding_line("A check fails", failure["place"]))
    return "\n".join([*lines, f"The rest is on the machine that wrote this: todori show {task_id}"])


def _finding_line(severity: str, place: str | None) -> str:
    """A reviewer may put a sentence where the file belongs, so a place with spaces needs a line number."""
    if place and (":" in place or not re.search(r"\s", place)):
        return f"{place}: {severity}"
    return severity
