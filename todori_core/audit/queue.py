"""Which tickets an audit is about."""

import re

from todori_core.audit.state import Request
from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.text import folded
from todori_core.workspace.project import Project

_ID = re.compile(r"#?t\d+|#\d+|[0-9a-f]{8}-[0-9a-f-]{27}", re.IGNORECASE)
# Words with which the skill's arguments answer its question in advance.
_CHOICE = re.compile(
    r"and|then|all|the|them|it|in|to|qa|sprint|leave|move|send|back|send-back|re-?run|execute|failures?"
    r"|decide|per|tickets?|tasks?|only|take-over",
    re.IGNORECASE,
)


def tickets(project: Project, board: Board) -> list[Task]:
    """Those that were named, in any column, or else all that wait in QA."""
    if request := Request.load(project, board):
        try:
            return named(board, request.references)
        except TodoriError:
            Request.remove(project, board)
            raise
    return sorted(queries.units_in(board, board.roles["qa"]), key=lambda task: task.number)


def named(board: Board, references: list[str]) -> list[Task]:
    """A subtask stands for its story, since a slice moves whole."""
    roots = dict.fromkeys(queries.find(board, reference).root for reference in references)
    units = [queries.get(board, number) for number in roots]
    if task := next((task for task in units if task.status == "cancelled"), None):
        raise TodoriError(
            f"{task.id} is cancelled.", f"Reopen it with: todori edit {task.id} --status pending"
        )
    return units


def ask_for(project: Project, board: Board, references: list[str]) -> None:
    if references:
        Request(references).save(project, board)
    else:
        Request.remove(project, board)


def references_in(board: Board, arguments: str) -> list[str]:
    """The tickets in what was typed after /todoist-review: ids, or a title."""
    words = [word for raw in re.split(r"[\s,;]+", arguments) if (word := raw.strip("-.:\"'`()"))]
    rest = [word for word in words if not _CHOICE.fullmatch(word)]
    ids = [word for word in rest if _ID.fullmatch(word)]
    if all(word in ids or word.isdecimal() for word in rest):
        return rest
    title = arguments.strip().strip("\"'")
    titles = board.db.execute("SELECT title FROM tasks WHERE deleted IS NULL")
    if any(folded(title) in folded(row[0]) for row in titles):
        return [title]
    # Something that looks like an id is refused later, rather than taken for "all of QA".
    return ids or [word for word in rest if len(rest) == 1 and re.search(r"\d", word)]
