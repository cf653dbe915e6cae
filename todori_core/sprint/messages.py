"""A unit's commit message, in the style of the repository."""

import re

from todori_core.text import one_line
from todori_core.workers.receipts import path_of
from todori_core.workers.ticket import Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

TRAILER = "Todori-Task: "  # before the task's UUID
_TYPES = {"feature": "feat", "bug": "fix", "refactor": "refactor", "chore": "chore"}
_CONVENTIONAL = re.compile(r"(feat|fix|chore|docs|test|refactor|build|ci|perf|style)(\(.+\))?!?: ")


def commit_message(project: Project, ticket: Ticket, changes: list[str]) -> str:
    task = ticket.task
    title = one_line(task.title, 80)
    values = {
        "id": task.id,
        "title": title,
        "lower_title": title[0].lower() + title[1:] if title[1:2].islower() else title,
        "type": _TYPES[ticket.kind],
    }
    pattern = project.settings.commit_subject or _usual_subject(project)
    subject = re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), pattern)
    body = "".join(f"- {one_line(change, 98)}\n" for change in changes)
    return "\n".join(filter(None, [f"{subject}\n", body, f"{TRAILER}{task.uuid}\n"]))


def about(changes: list[str], paths: list[str]) -> list[str]:
    """The receipts' lines that tell of these files. A worker also chats, and claims what it did not do."""
    names = {path.rpartition("/")[2] for path in paths}
    return [line for line in changes if any(name in path_of(line) for name in names)]


def _usual_subject(project: Project) -> str:
    subjects = Git(project.root)(
        "log", "-20", "--no-merges", "--no-show-signature", "--format=%s"
    ).splitlines()
    conventional = 2 * sum(bool(_CONVENTIONAL.match(subject)) for subject in subjects) > len(subjects)
    return "{type}: {lower_title} ({id})" if conventional else "{title} ({id})"
