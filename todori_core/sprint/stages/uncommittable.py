"""Work that no commit of this repository can hold. No fix round could mend that, so the unit is parked."""

import os
from pathlib import Path

from todori_core.sprint import attempts
from todori_core.sprint.stages.context import Context
from todori_core.sprint.transitions import Event, parked
from todori_core.workers import paths
from todori_core.workers.assignment import Activity
from todori_core.workers.receipts import Work, path_of


def among_refused_writes(context: Context, activity: Activity, work: Work | None) -> Event | None:
    """A refused write without which the work is not done. One to a scratch file is of no account."""
    for path, cause in activity.impossible_writes.items():
        if not work or work.outcome != "done":
            return _parking(path, cause, question=work.detail if work and work.outcome == "blocked" else "")
        if path in context.ticket.planned_files or path in map(path_of, work.changes):
            return _parking(path, cause)
    return None


def in_snapshot(context: Context) -> Event | None:
    """Take the snapshot, and look for what a command has written where the guard allows no write."""
    project, unit, root = context.project, context.unit, Path(context.unit.workbench)
    causes = context.take_snapshot()
    changed = attempts.changed_paths(context.git, unit)
    causes |= {path: "it sets up Todori or Claude Code" for path in changed if paths.is_protected(path)}
    for path in {os.path.dirname(path): path for path in changed}.values():  # one of each folder
        if cause := paths.other_repository(project, root, path):
            causes[path] = cause
    if causes:
        return _parking(*min(causes.items()))
    # Git does not see a write to an ignored file, but the receipt names it.
    for path in sorted({*map(path_of, unit.account.changes)} - {*changed}):
        if os.path.lexists(root / path) and (cause := paths.why_uncommittable(project, root, path)):
            if not changed:
                return _parking(path, cause)
            # It may be a mere output, such as compiled translations. The reviewer judges that.
            unit.account.add(notes=[f"{path} is not in the commit, since {cause}"])
    return None


def _parking(path: str, cause: str, question: str = "") -> Event:
    reason = f"it needs to change {path}, which no commit of this repository can hold: {cause}"
    feedback = f"No commit can hold a change to {path}: {cause}. Leave it as it was."
    if question:
        return parked(f"{reason}. It said: {question}", "question", feedback=feedback)
    return parked(reason, feedback=feedback)
