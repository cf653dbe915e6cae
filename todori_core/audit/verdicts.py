"""From the checks, the pages and the reviewer's receipt to a ticket's outcome."""

import time

from todori_core.audit import memo
from todori_core.audit.grading import Grader
from todori_core.audit.judging import method_text
from todori_core.audit.scope import GUESSED, Scopes
from todori_core.audit.state import (
    Audit,
    Case,
    Evidence,
    Finding,
    History,
    Outcome,
    Result,
    Review,
    Smoke,
    Verdict,
)
from todori_core.board import changes, moves
from todori_core.board.store import Board
from todori_core.board.task import Proof, Task
from todori_core.memory import builds, labels
from todori_core.memory.evidence import Evidence as Graded
from todori_core.text import abridged, one_line
from todori_core.workers import assignment as assignments
from todori_core.workers import reports
from todori_core.workers.assignment import Assignment
from todori_core.workers.citations import KnownTests
from todori_core.workers.news import News
from todori_core.workers.receipts import ReceiptError, prose_lines
from todori_core.workers.ticket import AUTHOR, Ticket
from todori_core.workspace.files import behind_symlink, content_of

KEPT_VERDICTS = 200
LISTED_REASONS = 30
_HEADINGS: dict[Outcome, str] = {
    "passed": "Passed the audit.",
    "failed": "Failed the audit.",
    "unverified": "Not verified by the audit.",
}


def receive(scopes: Scopes, audit: Audit, ticket: Ticket, assignment: Assignment) -> None:
    try:
        verdict = reports.verdict(scopes.project, assignment)
        graded = reports.evidence(scopes.project, scopes.board, verdict)
    except ReceiptError as error:
        doubt = f"The reviewer's receipt could not be used: {error}. The next audit asks again."
        return judge(scopes, audit, ticket, None, doubt)
    evidence = [
        Evidence(criterion=number, path=path, line=line) for number, path, line, _ in verdict.citations
    ]
    findings = [
        Finding(severity=item.severity, path=item.path, text=item.text, line=str(item))
        for item in verdict.findings
    ]
    at_head = audit.cases[ticket.task.id]["scope"]["at_head"]
    if at_head and not verdict.bugs and (place := _uncommitted(scopes, assignment.revision, evidence)):
        doubt = f"The evidence at {place} is on a line that you have not committed. Commit or revert it."
        return judge(scopes, audit, ticket, None, doubt)
    review = Review(
        subject=assignment.ticket, evidence=evidence, findings=findings, graded=graded, prose=verdict.prose
    )
    return judge(scopes, audit, ticket, review)


def judge(scopes: Scopes, audit: Audit, ticket: Ticket, review: Review | None, doubt: str = "") -> None:
    """Without a review, the case or `doubt` says why."""
    project, board, task, case = scopes.project, scopes.board, ticket.task, audit.cases[ticket.task.id]
    findings = review["findings"] if review else []
    faults = [item["line"] for item in findings if item["severity"] == "bug"] + case["faults"]
    doubts = [*filter(None, [doubt]), *case["doubts"], *_red_tests(case, review)]
    outcome: Outcome = "failed" if faults else "unverified" if doubts or not review else "passed"
    reasons = abridged(faults or doubts, LISTED_REASONS, "And {} more: todori checks")
    result = Result(
        task=task.number,
        title=task.title,
        criteria=ticket.criteria,
        outcome=outcome,
        reasons=reasons,
        case=case,
        review=review,
    )
    established = ""
    with board.transaction(AUTHOR):
        if review and outcome == "passed":
            result["graded"] = Grader.of(scopes, ticket, case).grade(review.get("graded", []))
            _keep_evidence(board, ticket, result["graded"])
            proof = _proof(case, audit.smoke[case["scope"]["tree"]])
            moves.move(board, task.number, board.roles["done"], proof=proof)
            established = labels.verified(proof, ",".join(entry["grade"] for entry in result["graded"]))
            passed = f"{task.id} passed: {one_line(task.title, 60)} ({established})"
            News.tell(project, board, f"{passed}. {method_text(result)}")
        elif outcome == "failed":
            for member in (task, *ticket.subtasks):
                changes.edit(board, member.number, proof="")
            if any(item["severity"] == "bug" for item in findings):
                _overturn_sprints_verdict(board, task)
            if case["scope"]["at_head"] and set(case["scope"]["files"]).intersection(scopes.uncommitted):
                News.tell(project, board, f"{task.id} is judged at HEAD. If you have mended it, commit that.")
        _comment(board, task, result, established)
        history = _remembered(History.load(project, board) or History(time.time()), task, result)
        history.save(project, board)
        audit.results[task.id] = result
        audit.save(project, board)
        assignments.close(project, board)
        KnownTests.remove(project, board)
    memo.write(project, history)


def _keep_evidence(board: Board, ticket: Ticket, graded: list[Graded]) -> None:
    build = builds.load(board, ticket.task.number) or builds.Build(ticket.task.number)
    build.audited_criteria, build.audited = ticket.criteria, graded
    builds.save(board, build)


def _overturn_sprints_verdict(board: Board, task: Task) -> None:
    """Once a reviewer has found a bug, no replay alone may pass the ticket."""
    if build := builds.load(board, task.number):
        build.passed_wording = ""
        builds.save(board, build)


def _uncommitted(scopes: Scopes, revision: str, evidence: list[Evidence]) -> str:
    """Evidence that the reviewer may have read in the user's version of a file, not in the commit's."""
    root = scopes.project.root
    for item in evidence:
        path = item["path"]
        if path in scopes.uncommitted and not behind_symlink(root / path, root):
            committed = {line.strip() for line in (scopes.git.file_at(revision, path) or b"").splitlines()}
            cited = (content_of(root / path) or b"").splitlines()[item["line"] - 1 : item["line"]]
            if cited and cited[0].strip() and cited[0].strip() not in committed:
                return f"{path}:{item['line']}"
    return ""


def _red_tests(case: Case, review: Review | None) -> list[str]:
    """Failures are charged by file, so they clear a ticket only if its files are known."""
    cited = {item["path"] for item in review["evidence"]} if review else set()
    if case["red_tests"] and case["scope"]["source"] in GUESSED and cited.isdisjoint(case["scope"]["files"]):
        return [
            f"{', '.join(case['red_tests'])} fails, and this story's files are unknown, so it may be the "
            "cause. See: todori checks"
        ]
    return []


def _proof(case: Case, smoke: Smoke) -> Proof:
    green = all(check["status"] in ("passed", "flaky") for check in smoke["checks"])
    return "audited" if green and not smoke["unchecked"] and not case["unchecked"] else "audited-unchecked"


def _comment(board: Board, task: Task, result: Result, established: str) -> None:
    """The next builder's brief quotes this."""
    review = result["review"]
    notes = [f"{established[0].upper()}{established[1:]}.", method_text(result)] if established else []
    if review:
        notes += [item["line"] for item in review["findings"] if item["severity"] != "bug"]
        notes += prose_lines(review.get("prose", []))
    text = "\n".join([_HEADINGS[result["outcome"]], *result["reasons"], *notes, *result["case"]["unchecked"]])
    ours = [comment["text"] for comment in task.comments if comment["author"] == AUTHOR]
    if [text] != ours[-1:]:
        changes.comment(board, task.number, text)


def _remembered(history: History, task: Task, result: Result) -> History:
    review, outcome = result["review"], result["outcome"]
    verdict = Verdict(
        task=task.id,
        title=task.title,
        outcome=outcome,
        column=task.column,
        reasons=result["reasons"],
        findings=review["findings"] if review else [],
    )
    repeated = review is None or history.reviews.get(task.id) == review
    if not (repeated and history.latest().get(task.id) == verdict):
        history.verdicts = [*history.verdicts[1 - KEPT_VERDICTS :], verdict]
    history.reviews.pop(task.id, None)
    if review and outcome != "passed":
        history.reviews[task.id] = review
    return history
