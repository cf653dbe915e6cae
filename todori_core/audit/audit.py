"""The audit's flow: find each ticket's code, establish what code can, and have a reviewer judge the rest."""

import time

from todori_core.audit import briefs, memo, queue, triage, verdicts
from todori_core.audit.grading import Grader
from todori_core.audit.judging import review_from_sprint, shows_nothing
from todori_core.audit.scope import Scopes
from todori_core.audit.state import Audit, History, Scope
from todori_core.audit.subjects import conditions, subject, wording
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.errors import TodoriError
from todori_core.memory import branch_watch, builds, move_log
from todori_core.sprint.state import Unit
from todori_core.workers import assignment as assignments
from todori_core.workers import reports, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workers.receipts import ReceiptError
from todori_core.workers.ticket import Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project


def advance(project: Project, board: Board, may_run_commands: bool) -> Turn:
    memo.expire(project, board)
    branch_watch.catch_up(project, board)
    tasks = queue.tickets(project, board)
    audit = Audit.load(project, board) or Audit(time.time())
    if tasks:
        _require_auditable(project, board)
        if audit.settings != (settings := conditions(project.settings)):
            audit.settings, audit.cases = settings, {}
        run = _Run(Scopes(project, board, tasks), audit)
        if turn := run.advance([Ticket.of(board, task.number) for task in tasks], may_run_commands):
            move_log.log_board_moves(project, board)
            return turn
    move_log.log_board_moves(project, board)
    # A job leaves the summing up to the step that waits for it.
    return Turn("step") if may_run_commands else Turn("stop", triage.conclude(project, board, audit, tasks))


def _require_auditable(project: Project, board: Board) -> None:
    if unit := Unit.load(project, board):
        raise TodoriError(
            f"{task_id(unit.task)} is still being built here.", "Finish it with /todoist-execute."
        )
    if project.git_dir is None or not Git(project.root).head():
        raise TodoriError("The audit needs a git repository with a commit.", "Run git init, and commit.")


class _Run:
    def __init__(self, scopes: Scopes, audit: Audit) -> None:
        self.project, self.board, self.scopes, self.audit = scopes.project, scopes.board, scopes, audit

    def advance(self, tickets: list[Ticket], may_run_commands: bool) -> Turn | None:
        tickets = [ticket for ticket in tickets if not self._is_settled(ticket)]
        pending = []
        for ticket in (ticket for ticket in tickets if not self._has_case(ticket)):
            if isinstance(scope := self._scope(ticket), Turn):
                return scope
            pending.append((ticket, scope))
        if pending:
            if may_run_commands:
                from todori_core.audit.cases import prepare

                prepare(self.scopes, self.audit, pending)
            return Turn("step")  # the files may have changed meanwhile
        # What code can settle comes first, so that it never waits for another ticket's reviewer.
        tickets.sort(key=lambda ticket: bool(self.audit.cases[ticket.task.id]["to_judge"]))
        return next(filter(None, map(self._review, tickets)), None)

    def _is_settled(self, ticket: Ticket) -> bool:
        if not (result := self.audit.results.get(ticket.task.id)):
            return False
        if result["outcome"] == "passed":
            return ticket.task.closed and result["case"]["ticket"] == wording(ticket)
        return self._has_case(ticket) and result["case"] == self.audit.cases[ticket.task.id]

    def _has_case(self, ticket: Ticket) -> bool:
        case = self.audit.cases.get(ticket.task.id)
        return case is not None and case["ticket"] == wording(ticket) and self.scopes.holds(case["scope"])

    def _scope(self, ticket: Ticket) -> Scope | Turn:
        key, located = wording(ticket), self.audit.located
        scope = self.scopes.of(ticket, located.get(key))
        if scope["source"] != "none" or key in located:
            return scope
        if not (assignment := self._assignment(roles.INVESTIGATOR, key)):
            brief = briefs.for_investigator(self.project, ticket)
            fresh = Assignment("review", ticket.task.number, roles.INVESTIGATOR, "haiku", brief)
            assignment = self._assign(fresh, key)
        if assignment.state != "reported":
            return assignments.await_report(self.project, self.board, assignment)
        try:
            places = reports.locations(self.project, assignment)
        except ReceiptError:
            places = []  # the reviewer can search for itself
        located[key] = [place.path for place in places if place.section != "Refs"]
        with self.board.transaction():
            assignments.close(self.project, self.board)
            self.audit.save(self.project, self.board)
        return self.scopes.of(ticket, located[key])

    def _review(self, ticket: Ticket) -> Turn | None:
        case = self.audit.cases[ticket.task.id]
        scope, about = case["scope"], subject(case)
        known = (History.load(self.project, self.board) or History()).reviews.get(ticket.task.id)
        if known and known["subject"] == about:
            verdicts.judge(self.scopes, self.audit, ticket, known)
        elif case["faults"] or shows_nothing(case) or (case["doubts"] and not case["to_judge"]):
            verdicts.judge(self.scopes, self.audit, ticket, None)
        elif not case["to_judge"]:
            build = builds.load(self.board, ticket.task.number)
            assert build
            verdicts.judge(self.scopes, self.audit, ticket, review_from_sprint(case, build))
        else:
            if not (assignment := self._assignment(roles.REVIEWER, about)):
                grader = Grader.of(self.scopes, ticket, case)
                grader.known_tests().save(self.project, self.board)
                brief = briefs.for_reviewer(self.scopes, grader, case, self.audit.smoke[scope["tree"]])
                revision = scope["revision"] if scope["at_head"] else ""
                fresh = Assignment.for_review("review", ticket, brief, scope["base"], revision)
                fresh.concerns = len(case.get("concerns", []))
                assignment = self._assign(fresh, about)
            if assignment.state != "reported":
                return assignments.await_report(self.project, self.board, assignment)
            verdicts.receive(self.scopes, self.audit, ticket, assignment)
        return None

    def _assignment(self, agent: str, about: str) -> Assignment | None:
        """The one under way, unless it is about something else."""
        current = Assignment.load(self.project, self.board)
        return current if current and (current.agent, current.ticket) == (agent, about) else None

    def _assign(self, assignment: Assignment, about: str) -> Assignment:
        assignment.ticket = about
        with self.board.transaction():
            assignments.close(self.project, self.board)
            assignment.save(self.project, self.board)
            self.audit.save(self.project, self.board)
        return assignment
