"""The parts of a brief that the sprint and the audit share."""

from collections.abc import Sequence

from todori_core.memory import memos, move_log
from todori_core.rendering import render
from todori_core.text import cut_bytes
from todori_core.workers import diffs
from todori_core.workers.ticket import AUTHOR, Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

FEEDBACK_BYTES = 8_000
OWN_COMMENTS, PEOPLES_COMMENTS, COMMENT_BYTES = 6, 20, 3_000


def for_reviewer(
    project: Project, ticket: Ticket, scope: str, checks: dict[str, str], earlier: str = "", root: str = ""
) -> str:
    """`root` is where the reviewer works, if not in the user's checkout."""
    return render(
        "briefs/review.j2",
        root=root or project.root,
        ticket=quoted(ticket),
        criteria=len(ticket.criteria),
        scope=scope.strip(),
        checks=checks,
        earlier=cut_bytes(earlier, FEEDBACK_BYTES),
        since=move_log.last_move(project, ticket.task),
        memo=memos.read_memo(project, "execute"),
    )


def diff_scope(
    project: Project, before: str, after: str, still_failing: Sequence[str] = (), notes: Sequence[str] = ()
) -> str:
    listing, patch = diffs.overview(Git(project.root), before, after)
    values = {"listing": listing, "patch": patch, "still_failing": still_failing, "notes": notes}
    return render("briefs/diff.j2", before=before[:12], after=after[:12], **values)


def quoted(ticket: Ticket) -> str:
    """The ticket and its comments, the same for every worker. Todori's own crowd out nobody else's."""
    comments = ticket.task.comments
    own = [comment for comment in comments if comment["author"] == AUTHOR]
    peoples = [comment for comment in comments if comment["author"] != AUTHOR]
    shown = [*peoples[-PEOPLES_COMMENTS:], *ticket.hints]
    if not ticket.task.built:  # an audit is not told the verdict that it checks
        shown += own[-OWN_COMMENTS:]
    notes = [
        (comment["author"], cut_bytes(comment["text"], COMMENT_BYTES))
        for comment in comments
        if comment in shown
    ]
    return render("briefs/ticket.j2", ticket=ticket, task=ticket.task, comments=notes)
