"""Where a sprint that is under way stands, in a line."""

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.sprint.state import SingleTicket, Sprint, Stage, Unit
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project

_DOING: dict[Stage, str] = {
    "prepare": "setting up",
    "locate": "finding the code",
    "build": "building",
    "check": "running the checks",
    "review": "reviewing",
    "commit": "committing",
}


def unfinished(project: Project, board: Board) -> list[str]:
    """For a new conversation."""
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


def current_stage(project: Project, board: Board) -> str:
    """For a person who watches, such as "2 of 5 · T3 Add a field · building". Empty between units."""
    unit = Unit.load(project, board)
    if not unit or unit.stage not in _DOING:
        return ""
    doing = _DOING[unit.stage] + (f", fix round {unit.round}" if unit.round else "")
    stage = f"{task_id(unit.task)} {one_line(unit.title, 60)} · {doing}"
    if SingleTicket.load(project, board):
        return stage
    behind = set((Sprint.load(project, board) or Sprint()).finished) - {unit.task}
    ahead = set(queries.unit_numbers_in(board, board.roles["sprint"], "pending"))
    total = len(behind | ahead | {unit.task})
    return f"{len(behind - ahead) + 1} of {total} · {stage}"
