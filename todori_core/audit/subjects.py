"""What a case and a reviewer's verdict are about. When that changes, they no longer count."""

from todori_core.audit.state import Case
from todori_core.workers.ticket import Ticket
from todori_core.workspace.settings import Settings
from todori_core.workspace.temporary import digest


def wording(ticket: Ticket) -> str:
    details = [task.details.get("routes") for task in (ticket.task, *ticket.subtasks)]
    return digest(ticket.task.uuid, ticket.fingerprint, ticket.planned_files, details, *ticket.walks)


def conditions(settings: Settings) -> str:
    for_checks = ("checks", "check_timeout", "prepare", "worktree_files")
    for_pages = ("dev_command", "dev_variables", "migrate", "seed", "dev_timeout", "browser", "browser_state")
    return digest(*(getattr(settings, name) for name in (*for_checks, *for_pages, "allow_clicks")))


def subject(case: Case) -> str:
    pages = [
        (shot["route"], shot["width"], shot["fault"], shot["doubt"])
        for shot in case["shots"]
        if shot["image"]
    ]
    return digest(case["ticket"], case["scope"]["tree"], pages, *case.get("concerns", []))
