"""What each worker is told. Code writes all of it, so the main thread carries none."""

from collections.abc import Sequence

from todori_core.memory import memos, move_log
from todori_core.rendering import render
from todori_core.sprint.state import FIX_ROUNDS, Unit
from todori_core.text import cut_bytes
from todori_core.workers import diffs, roles
from todori_core.workers.ticket import Ticket
from todori_core.workspace.checkouts.reading import is_own, working_tree
from todori_core.workspace.checks.model import READING_KINDS, Check
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

FEEDBACK_BYTES = 8_000
USERS_FILES = 40
COMMENTS, COMMENT_BYTES = 6, 3_000


def static_commands(checks: list[Check]) -> list[str]:
    """The checks that the architect may run itself."""
    return [check.command for check in checks if check.kind in READING_KINDS and not check.missing]


def for_investigator(project: Project, ticket: Ticket) -> str:
    return render("briefs/locate.j2", root=project.root, ticket=_quoted(ticket, comments=False))


def for_builder(project: Project, ticket: Ticket, unit: Unit, changed: list[str]) -> str:
    return render(
        "briefs/build.j2",
        root=project.root,
        ticket=_quoted(ticket, comments=True),
        unit=unit,
        architect=unit.agent == roles.ARCHITECT,
        commands=static_commands([Check.from_json(check) for check in unit.checks]),
        changed=changed,
        feedback=cut_bytes(unit.feedback, FEEDBACK_BYTES),
        findings=[line for line in unit.findings if line not in unit.feedback],
        rounds=FIX_ROUNDS,
        memo=memos.read_memo(project, "execute"),
    )


def for_reviewer(
    project: Project, ticket: Ticket, scope: str, checks: dict[str, str], earlier: str = ""
) -> str:
    return render(
        "briefs/review.j2",
        root=project.root,
        ticket=_quoted(ticket, comments=False),
        criteria=len(ticket.criteria),
        scope=scope.strip(),
        checks=checks,
        earlier=cut_bytes(earlier, FEEDBACK_BYTES),
        since=move_log.last_move(project, ticket.task),
        memo=memos.read_memo(project, "execute"),
    )


def diff_scope(project: Project, before: str, after: str, still_failing: Sequence[str] = ()) -> str:
    git = Git(project.root)
    listing, patch = diffs.overview(git, before, after)
    users = [path for path in git.changed_paths(after, working_tree(git)) if not is_own(path)]
    values = {
        "listing": listing,
        "patch": patch,
        "users": users[:USERS_FILES],
        "still_failing": still_failing,
    }
    return render("briefs/diff.j2", before=before[:12], after=after[:12], **values)


def _quoted(ticket: Ticket, *, comments: bool) -> str:
    recent = (ticket.task.comments if comments else ticket.hints)[-COMMENTS:]
    notes = [(comment["author"], cut_bytes(comment["text"], COMMENT_BYTES)) for comment in recent]
    return render("briefs/ticket.j2", ticket=ticket, task=ticket.task, comments=notes)
