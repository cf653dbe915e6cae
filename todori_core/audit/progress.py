"""What a new conversation is told about an audit that is under way."""

from todori_core.audit.state import Audit, Request
from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project


def unfinished(project: Project, board: Board) -> list[str]:
    if not Audit.load(project, board):
        return []
    if request := Request.load(project, board):
        named = one_line(" ".join(request.references), 100)
        return [f"An audit is unfinished. The user resumes it with /todoist-review {named}"]
    if not (waiting := queries.units_in(board, board.roles["qa"])):
        return []
    return [
        f"An audit is unfinished, with {counted(len(waiting), 'story', 'stories')} in {board.roles['qa']}. "
        "The user resumes it with /todoist-review, which runs `todori review`."
    ]
