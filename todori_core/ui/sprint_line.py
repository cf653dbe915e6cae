"""The units that the pipeline is working on."""

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.sprint.state import Unit
from todori_core.text import one_line
from todori_core.workspace.project import Project


def active_units(project: Project, board: Board) -> list[Unit]:
    """This checkout's comes first."""
    units = sorted(
        Unit.everywhere(board).items(), key=lambda pair: (pair[0] != project.checkout, pair[1].task)
    )
    return [unit for checkout, unit in units if project.has_checkout(checkout)]


def stage_text(unit: Unit) -> str:
    return unit.stage + (f", fix round {unit.round}" if unit.round else "")


def sprint_line(units: list[Unit], *, titled: bool = True) -> str:
    """The title comes last, since a narrow terminal cuts the end."""
    if not units:
        return ""
    stages = " · ".join(f"{task_id(unit.task)} {stage_text(unit)}" for unit in units)
    return f"Sprint {stages}" + (f" · {one_line(units[0].title)}" if titled and len(units) == 1 else "")
