"""Taking a worker's last message as its report."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.memory.evidence import Evidence
from todori_core.workers import receipts, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.citations import KnownTests
from todori_core.workers.receipts import Location, ReceiptError, Verdict, Work
from todori_core.workspace.git import Git
from todori_core.workspace.log import log_event
from todori_core.workspace.project import Project


def take(project: Project, board: Board, assignment: Assignment, message: str, *, last_try: bool) -> str:
    """Record the message, or return the reason for which it goes back to the worker, once."""
    assignment.message = message
    objection = ""
    try:
        if assignment.agent == roles.REVIEWER:
            evidence(project, board, verdict(project, assignment))
        elif assignment.agent == roles.INVESTIGATOR:
            locations(project, assignment)
        else:
            work(project, assignment)
    except ReceiptError as error:
        if not last_try and not assignment.sent_back:
            objection = (
                f"Your receipt cannot be used: {error}. Send the whole receipt again, and nothing else."
            )
            if assignment.agent in roles.WRITERS:
                objection += " If you cannot go on without the user, send only `blocked: ` and what you need."
    assignment.state, assignment.sent_back = "running" if objection else "reported", bool(objection)
    assignment.save(project, board)
    log_event(project, assignment.agent, f"{task_id(assignment.task)} reported. {objection}")
    return objection


def locations(project: Project, assignment: Assignment) -> list[Location]:
    found = receipts.parse_locations(assignment.message, _root(project, assignment).as_posix())
    return [replace(place, path=_from_root(project, assignment, place.path)) for place in found]


def work(project: Project, assignment: Assignment) -> Work:
    parse = receipts.parse_builder if assignment.agent == roles.BUILDER else receipts.parse_architect
    return parse(assignment.message, _root(project, assignment).as_posix())


def verdict(project: Project, assignment: Assignment) -> Verdict:
    """The reviewer's verdict. A pass stands only if all its evidence exists in the tree that it judged."""
    parsed = receipts.parse_verdict(
        assignment.message, _root(project, assignment).as_posix(), assignment.criteria, assignment.concerns
    )
    if parsed.bugs:
        return parsed
    git, revision = Git(project.root), assignment.revision or _working_tree(project)

    @cache
    def lines_of(path: str) -> list[bytes]:
        content = git.checked_out(revision, path)
        if content is None and assignment.base:  # a deletion can meet a criterion
            content = git.checked_out(assignment.base, path)
        return [] if content is None else content.splitlines() or [b""]

    for number, named, line, _ in parsed.citations:
        path = named if len(lines_of(named)) >= line else _from_root(project, assignment, named)
        place, lines = f"the evidence for criterion {number}, {path}:{line},", lines_of(path)
        if not 1 <= line <= len(lines):
            problem = f"it has {len(lines)} lines" if lines else "it is not in the commit"
            raise ReceiptError(f"{place} points nowhere ({problem})")
    return parsed


def evidence(project: Project, board: Board, passed: Verdict) -> list[Evidence]:
    """Each criterion's grade, by what Todori's own runs have shown of the test that is cited for it."""
    if passed.bugs:
        return []
    return (KnownTests.load(project, board) or KnownTests()).grade(passed.citations)


def _working_tree(project: Project) -> str:
    """No snapshot outlives its process, so it is taken anew. The audit drops a verdict on another tree."""
    from todori_core.workspace.checkouts.snapshots import snapshot

    return snapshot(project)


def _root(project: Project, assignment: Assignment) -> Path:
    return Path(assignment.workbench) if assignment.workbench else project.root


def _from_root(project: Project, assignment: Assignment, path: str) -> str:
    """A worker may name a file from the folder in which it stands, or by a symlink to it."""
    root = _root(project, assignment)
    places = (Path(os.path.realpath(Path(folder, path))) for folder in (root, assignment.folder or root))
    found = (place for place in places if place.is_relative_to(root) and os.path.isfile(place))
    return next((place.relative_to(root).as_posix() for place in found), path)
