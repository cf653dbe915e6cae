"""What a new conversation is told about a sprint that is under way."""

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.sprint.state import Sprint, Unit
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project


def unfinished(project: Project, board: Board) -> list[str]:
    if unit := Unit.load(project, board):
        place = f'{task_id(unit.task)} "{one_line(unit.title, 80)}" is in progress, at the {unit.stage} stage'
    elif (sprint := Sprint.load(project, board)) and sprint.finished:
        left = queries.unit_numbers_in(board, board.roles["sprint"], "pending")
        if not left:
            return []
        place = f"A sprint has {counted(len(left), 'unit')} left"
    else:
        return []
    return [f"{place}. The user resumes it with /todoist-execute, which runs `todori step`."]
