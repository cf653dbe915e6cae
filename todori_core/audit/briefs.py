"""What the audit's workers are told."""

from todori_core.audit import memo
from todori_core.audit.grading import Grader
from todori_core.audit.scope import Scopes
from todori_core.audit.state import Case, History, Smoke
from todori_core.board.walks import walk_text
from todori_core.rendering import render
from todori_core.workers import briefs, diffs
from todori_core.workers.ticket import Ticket
from todori_core.workspace.project import Project

LISTED_FILES = 100
LISTED_TESTS = 40


def for_investigator(project: Project, ticket: Ticket) -> str:
    quoted = render("briefs/ticket.j2", ticket=ticket, task=ticket.task, comments=[])
    return render("briefs/review_locate.j2", root=project.root, ticket=quoted)


def for_reviewer(scopes: Scopes, grader: Grader, case: Case, smoke: Smoke) -> str:
    project, ticket, scope = scopes.project, grader.ticket, case["scope"]
    history = History.load(project, scopes.board) or History()
    if scope["source"] == "diff":
        listing, patch = diffs.overview(scopes.git, scope["base"], scope["tree"], uncommitted=True)
        values = {"listing": listing, "patch": patch, "still_failing": [], "notes": []}
        code = render("briefs/diff.j2", before=scope["base"][:12], after="", **values)
    else:
        code = render("briefs/files.j2", scope=scope, uncommitted=scopes.uncommitted, limit=LISTED_FILES)
    unowned = [f"{check['name']}: {line}" for check in smoke["checks"] for line in check["unowned"][:5]]
    facts = render(
        "briefs/review_facts.j2",
        root=project.root,
        case=case,
        unowned=unowned,
        tests=grader.shown(),
        red=grader.known_tests().red,
        limit=LISTED_TESTS,
        recurring=memo.recurring(history),
        pictures=_pictures(case),
    )
    if walks := [walk for walk in ticket.walks if walk["criterion"] in case.get("seen", [])]:
        lines = [f"criterion {walk['criterion']}: {walk_text(walk)}" for walk in walks]
        facts += "\n" + render("briefs/walks.j2", walks=lines, pictures=[], notes=[])
    if concerns := case.get("concerns"):
        facts += "\n" + render("briefs/findings.j2", tests={}, cited_before={}, concerns=concerns)
    last = history.latest().get(ticket.task.id)
    earlier = "\n".join(last["reasons"]) if last and last["outcome"] == "failed" else ""
    statuses = {check["name"]: check["status"] for check in smoke["checks"]}
    return briefs.for_reviewer(project, ticket, f"{code}\n{facts}", statuses, earlier)


def _pictures(case: Case) -> dict[str, list[str]]:
    """Each image once, with all that it shows."""
    subjects: dict[str, list[str]] = {}
    for shot in case["shots"]:
        subject = f"{shot['route']} at {shot['width']} width"
        if "criterion" in shot:
            subject += f", after the walk for criterion {shot['criterion']}"
        if shot["image"]:
            subjects.setdefault(shot["image"], []).append(subject)
    return subjects
