"""Landing the very tree that was checked and reviewed, once."""

from todori_core.board import changes, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import Proof, task_id
from todori_core.memory import memos
from todori_core.sprint import approvals, git_hooks, preflight, shelf, summary
from todori_core.sprint.stages import closing
from todori_core.sprint.stages.context import Context
from todori_core.workers.ledger import reset_index
from todori_core.workers.ticket import AUTHOR
from todori_core.workspace.git import GitError


def land(context: Context) -> None:
    unit = context.unit
    if context.has_landed() or (
        _verdict_holds(context) and (context.lane.land if context.lane else _land)(context)
    ):
        unit.stage = "finish"
    context.save()
    if unit.stage == "finish" and context.git_at_home.head() == unit.commit:
        git_hooks.post_commit(context.home)


def finish(context: Context) -> None:
    """The commit is on the branch. Now the whole slice moves to QA, in one transaction."""
    board, unit = context.board, context.unit
    files = context.git.changed_paths(unit.base, unit.candidate)
    memos.add_contracts(context.home, task_id(unit.task), unit.contracts, files)
    if (shelved := shelf.look(board, unit.task)) and shelved.attempt:
        context.git("update-ref", "-d", shelved.attempt)  # it has gone into this commit
    if not context.has_landed():
        unit.unchecked.append("the commit was replaced after it was made, perhaps by a post-commit hook")
    proof: Proof = "built-unchecked" if unit.unchecked else "built"
    with closing.closed(context, "built", summary.built_line(unit, len(files))) as build:
        build.commits.append(unit.commit)
        build.files = sorted({*build.files, *files})
        approvals.forget(board, unit.task)
        move_to_qa(board, unit.task, summary.built_comment(unit), proof)


def move_to_qa(board: Board, number: int, comment: str, proof: Proof) -> None:
    task = queries.lookup(board, number)
    if task and not task.closed and task.parent is None:
        for member in (task, *queries.descendants(board, task)):
            if not member.closed:
                changes.edit(board, member.number, status="in-progress", assignee=None)
        moves.move(board, number, board.roles["qa"], proof=proof)
        changes.comment(board, number, comment, author=AUTHOR)


def _verdict_holds(context: Context) -> bool:
    unit = context.unit
    if context.git.head() != unit.base or context.ledger.overwritten(context.git):
        unit.stage = "check"
    elif unit.reviewed != [unit.candidate, context.ticket.fingerprint]:
        unit.stage = "review"
    return unit.stage == "commit"


def _land(context: Context) -> bool:
    git, unit, ledger = context.git, context.unit, context.ledger
    preflight.require_branch(preflight.require_committable(context.project), unit)
    unit.commit = git.commit(f"{unit.candidate}^{{tree}}", unit.base, unit.message)
    for path in ledger.changed():
        ledger.entries[path]["staged"] = True
    context.save()
    # The index goes first: were it left behind HEAD, the user's next commit would undo this one.
    reset_index(git, unit.commit, ledger.changed())
    try:
        git.advance(unit.base, unit.commit)
    except GitError:
        if git.head() == unit.base:
            raise
        return False
    return True
