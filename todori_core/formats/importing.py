"""Importing a file of any format: all of it, or nothing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.formats import reading
from todori_core.formats.identity import identify
from todori_core.formats.items import OPEN, Document
from todori_core.formats.merging import Outcome, merge
from todori_core.text import counted
from todori_core.workspace.project import Project, seeding_with


@dataclass(frozen=True)
class Import:
    format: str
    tasks: int  # in the file, subtasks included
    subtasks: int
    dependencies: int
    outcome: Outcome


class _Rehearsed(Exception):
    """Rolls back a dry run."""


def import_file(project: Project, path: Path, *, dry_run: bool = False, unassigned: bool = False) -> Import:
    document = reading.parse(path)
    _settle_assignees(document, unassigned=unassigned)
    if document.is_tracker and "status" in document.unstated:
        document.notes.append("The file does not say which issues are closed, so new tasks are pending.")
    tasks = [stub for stub in document.stubs if stub.values]
    subtasks = sum(task.parent is not None for task in tasks)
    dependencies = sum(len(set(task.depends_on)) for task in tasks)
    if document.is_ours and path.resolve() == project.seed_path.resolve():
        outcome = _import_seed(project, document, dry_run)
    else:
        with project.open_board(create=not dry_run) as board:
            outcome = _store(board, document, path, project.root, dry_run)
    return Import(document.format, len(tasks), subtasks, dependencies, outcome)


def _settle_assignees(document: Document, *, unassigned: bool) -> None:
    """Nobody else is offered a task that has an assignee, and in a tracker most tasks have one."""
    assigned = [stub.values for stub in document.stubs if stub.values.get("assignee")]
    if unassigned:
        for values in assigned:
            values.update(assignee=None, assigned_at=None)
    elif document.is_tracker and (held := sum(values["status"] in OPEN for values in assigned)):
        have = counted(held, "open task has", "open tasks have")
        document.notes.append(
            f"{have} an assignee, and no sprint takes those. To free them, add --unassigned."
        )


def _store(board: Board, document: Document, path: Path, root: Path, dry_run: bool) -> Outcome:
    with suppress(_Rehearsed), board.transaction("import"):
        if not document.has_uuids:
            _leave_out_own_tasks(board, document)
            identify(board, document, path, root)
        outcome = merge(board, document)
        if dry_run:
            board.settle()
            raise _Rehearsed
    return outcome


def _import_seed(project: Project, document: Document, dry_run: bool) -> Outcome:
    """A new board would start from this file unreported, and leave the import nothing to tell."""
    is_new, seeded = not project.board_path.exists(), []
    with seeding_with(lambda _, board: seeded.append(merge(board, document))):
        board = Board(None, project.roles) if dry_run and is_new else project.open_board()
    with board:
        return seeded[0] if seeded else _store(board, document, project.seed_path, project.root, dry_run)


def _leave_out_own_tasks(board: Board, document: Document) -> None:
    """Our Markdown holds too little to be merged with the tasks that it was written from."""
    own: dict[str | None, str] = {}
    for stub in document.stubs:
        task = queries.lookup(board, stub.number) if stub.number else None
        if task and task.title == stub.values["title"]:
            own[stub.uuid] = task.uuid
        stub.parent = own.get(stub.parent, stub.parent)
    if own:
        document.stubs = [stub for stub in document.stubs if stub.uuid not in own]
        document.notes.append(f"Left as they are: {counted(len(own), 'task')} that this board already has.")
