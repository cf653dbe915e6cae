"""A unit's commit message, in the style of the repository."""

import re
import textwrap
from collections.abc import Sequence

from todori_core.board.walks import Walk
from todori_core.checks import trailers
from todori_core.memory import builds, evidence
from todori_core.sprint import wishes
from todori_core.sprint.state import Review
from todori_core.text import one_line
from todori_core.workers.receipts import path_of
from todori_core.workers.ticket import Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

WIDTH = 100
STORY_LENGTH = 1000
_TYPES = {"feature": "feat", "bug": "fix", "refactor": "refactor", "chore": "chore"}
_CONVENTIONAL = re.compile(r"(feat|fix|chore|docs|test|refactor|build|ci|perf|style)(\(.+\))?!?: ")


def commit_message(
    project: Project, ticket: Ticket, changes: list[str], review: Review, walks: Sequence[Walk] = ()
) -> str:
    """The story, what changed, and what was established, for a reader who has no board."""
    task = ticket.task
    folder = [trailers.PROJECT + project.prefix.rstrip("/")] if project.prefix else []
    paragraphs = [
        [_subject(project, ticket)],
        _story(project, ticket),
        [f"- {one_line(change, 98)}" for change in changes],
        _criteria(project, ticket, review),
        [_wrapped("", one_line(line)) for line in builds.accepted_lines(review.accepted)],
        [*_proofs(review), *map(trailers.walk_line, walks), *folder, f"{trailers.TASK}{task.uuid}"],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _story(project: Project, ticket: Ticket) -> list[str]:
    story = ticket.task.description
    if ticket.task.details.get("pasted"):
        story = wishes.publishable(project, story)
    if not story.strip():
        return []
    return [_wrapped("Story: ", one_line(story, STORY_LENGTH))]


def _criteria(project: Project, ticket: Ticket, review: Review) -> list[str]:
    if len(review.evidence) != len(ticket.criteria):  # no reviewer has judged this wording yet
        return []
    lines = [f"{evidence.label(review.evidence)}:"]
    for criterion, entry in zip(ticket.criteria, review.evidence, strict=True):
        wording = one_line(_as_given(project, ticket, criterion), STORY_LENGTH)
        if criterion == one_line(ticket.task.description):
            wording = "The story above."
        lines.append(_wrapped(f"{entry['criterion']}. ", wording))
        lines.append(_wrapped(f"   {entry['grade']}: ", one_line(entry["test"] or entry["place"])))
    return lines


def _as_given(project: Project, ticket: Ticket, criterion: str) -> str:
    """The criterion, with its own lines again if it was pasted."""
    for given in ticket.task.criteria:
        if "\n" in given and one_line(given) == criterion:
            return wishes.publishable(project, given)
    return criterion


def _proofs(review: Review) -> list[str]:
    proved = [entry for entry in review.evidence if entry["grade"] == "proved"]
    return [trailers.proof_line(trailers.Proof(entry["criterion"], entry["test"] or "")) for entry in proved]


def _wrapped(opening: str, text: str) -> str:
    """Later lines are indented, so that no part of a ticket can pass for a trailer or a comment."""
    return textwrap.fill(text, WIDTH, initial_indent=opening, subsequent_indent="   ", break_on_hyphens=False)


def _subject(project: Project, ticket: Ticket) -> str:
    task = ticket.task
    title = one_line(task.title, 80)
    if ticket.new_revisions:
        title = wishes.headline(_as_given(project, ticket, ticket.new_revisions[-1]))
    values = {
        "id": task.id,
        "title": title,
        "lower_title": title[0].lower() + title[1:] if title[1:2].islower() else title,
        "type": _TYPES[ticket.kind],
    }
    pattern = project.settings.commit_subject or _usual_subject(project)
    return re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], name[0]), pattern)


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
