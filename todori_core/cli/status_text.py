"""`todori status` as lines of text."""

from todori_core.board.overview import Overview
from todori_core.cli.task_text import task_line
from todori_core.sprint.waiting import Need
from todori_core.text import abridged, one_line

LISTED = 20


def waiting_lines(needs: list[Need], next_command: str) -> list[str]:
    lines = [f"  {line}" for line in abridged([str(need) for need in needs], LISTED)]
    heading = ["Waiting for you"] if needs else []
    return [*heading, *lines, f"Next: {next_command}"]


def status_lines(view: Overview, you: str) -> list[str]:
    sections = {
        f"@{one_line(owner)}{' (you)' if owner == you else ''}": [task_line(task) for task in tasks]
        for owner, tasks in view.owners.items()
    }
    sections["In progress, with no owner"] = [task_line(task) for task in view.unowned]
    more = view.free_count - len(view.free)
    sections["Free"] = [task_line(task) for task in view.free] or ["Nothing is ready."]
    sections["Free"] += [f"and {more} more: todori list --ready"] if more else []
    sections["Just finished"] = [task_line(task) for task in view.finished]
    sections["Looks abandoned"] = [
        f"{task.id} {one_line(task.title, 60)}: {reason}. To free it: todori release {task.id} --force"
        for task, reason in view.abandoned
    ]
    sections["Stuck"] = view.stuck
    return [line for name, body in sections.items() if body for line in (name, *(f"  {x}" for x in body))]
