"""What a user who comes back is told first: what waits for them, and the command to type next.

A new conversation asks too, so whatever is slow to import is loaded only when there is something to say.
"""

import shlex
from typing import NamedTuple

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.sprint import progress
from todori_core.sprint.state import Unit
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project

_ON_THE_SHELF = "SELECT CAST(key AS INTEGER) FROM records WHERE kind = 'shelf'"
_ANY_BUILD = "SELECT 1 FROM records WHERE kind = 'build' LIMIT 1"
_STORIES_IN = """SELECT count(*) FROM tasks WHERE column_name = ? AND +parent IS NULL AND deleted IS NULL
    AND status NOT IN ('done', 'cancelled')"""


class Need(NamedTuple):
    """Something that only the user can settle."""

    what: str
    lead_in: str  # the words before the command
    command: str

    def __str__(self) -> str:
        return f"{self.what} {self.lead_in} {self.command}"


class Waiting(NamedTuple):
    needs: list[Need]  # the most pressing comes first
    next_command: str  # empty if nothing waits and nothing is under way


def what_waits(project: Project, board: Board) -> Waiting:
    """Questions and approvals, then stories to audit, then branches to merge."""
    asked, finished = _of_blocked_stories(board), []
    if in_qa := _count_stories(board, board.roles["qa"]):
        what = f"{counted(in_qa, 'story', 'stories')} in {one_line(board.roles['qa'])}:"
        finished.append(Need(what, "audit with", "/todoist-review"))
    if board.db.execute(_ANY_BUILD).fetchone() and not Unit.load(project, board):
        finished += branches_to_merge(project, board)
    commands = [need.command for need in asked]
    commands.append(progress.resuming_command(project, board))
    commands += [need.command for need in finished]
    return Waiting(asked + finished, next(filter(None, commands), ""))


def starting_command(board: Board) -> str:
    """What to type when nothing waits and nothing is under way."""
    if queries.unit_numbers_in(board, board.roles["sprint"], "pending"):
        return "/todoist-execute"
    if queries.unit_numbers_in(board, board.roles["backlog"], "pending"):
        return "/todoist-sprint"
    return "todori do 'WISH' for one change, or /todoist-ticket SPEC for many"


def _count_stories(board: Board, column: str) -> int:
    count: int = board.db.execute(_STORIES_IN, (column,)).fetchone()[0]
    return count


def _of_blocked_stories(board: Board) -> list[Need]:
    numbers = {number for (number,) in board.db.execute(_ON_THE_SHELF)} | queries.unapproved_units(board)
    if not numbers:
        return []
    from todori_core.sprint import needs

    asked, failed = [], []
    for number in sorted(numbers):
        task = queries.lookup(board, number)
        if not task or not task.live or task.column != board.roles["sprint"]:
            continue
        if requests := needs.of_task(board, task):
            asked += requests
        elif task.status == "blocked":
            failed.append(needs.after_failure(board, task))
    return asked + failed


def branches_to_merge(project: Project, board: Board) -> list[Need]:
    from todori_core.sprint.branches import unmerged_branches

    needs = []
    for branch in unmerged_branches(project, board):
        stories = counted(branch.stories, "story", "stories")
        command = f"git switch {shlex.quote(branch.default)} && git merge {shlex.quote(branch.name)}"
        needs.append(
            Need(f"The branch {branch.name} has {stories} that {branch.default} lacks.", "To merge:", command)
        )
    return needs
