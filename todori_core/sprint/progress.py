"""Where a sprint that is under way stands, in a line."""

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.sprint.state import SUSPENDED, SingleTicket, Sprint, Stage, Unit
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
    place, command = _place_and_command(project, board)
    if command == "/todoist-execute":  # after a compaction, the model must know what the skill ran
        command += ", which runs `todori step`."
    return [f"{place}. The user resumes it with {command}"] if place else []


def resuming_command(project: Project, board: Board) -> str:
    """What the user types to go on with the work that is under way. Empty if there is none."""
    return _place_and_command(project, board)[1]


def building_command(project: Project, board: Board, task: int) -> str:
    """What the user types to build a story that is ready again."""
    single = SingleTicket.load(project, board)
    if single and single.task == task:
        return f"{single.command} {task_id(task)}"
    return "/todoist-execute"


def _place_and_command(project: Project, board: Board) -> tuple[str, str]:
    unit, single = Unit.load(project, board), SingleTicket.load(project, board)
    wished = queries.lookup(board, single.task) if single else None
    if single and wished and wished.live and wished.status != "blocked":
        return f'{wished.id} "{one_line(wished.title, 80)}" is unfinished', f"{single.command} {wished.id}"
    if unit:
        place = f'{task_id(unit.task)} "{one_line(unit.title, 80)}" is in progress, at the {unit.stage} stage'
        return place, "/todoist-execute"
    for task in queries.select(board, f"live AND number IN ({SUSPENDED})", limit=1):
        return f'{task.id} "{one_line(task.title, 80)}" was put aside in mid-build', "/todoist-execute"
    sprint = Sprint.load(project, board)
    if (
        sprint
        and sprint.finished
        and (left := queries.unit_numbers_in(board, board.roles["sprint"], "pending"))
    ):
        return f"A sprint has {counted(len(left), 'story', 'stories')} left", "/todoist-execute"
    return "", ""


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
