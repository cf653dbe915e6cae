"""Stories whose requirements have left the spec."""

from pathlib import Path
from typing import NamedTuple

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.planning import stored_plans, stories
from todori_core.text import listed, one_line


class Dropped(NamedTuple):
    names: list[str]  # of the passages that have gone
    is_whole: bool  # the story covers nothing else

    @property
    def reason(self) -> str:
        names = listed([one_line(name, 40) for name in self.names], 3)
        return f"{names} {'has' if len(self.names) == 1 else 'have'} left the spec"


def dropped_stories(board: Board, root: Path) -> dict[int, Dropped]:
    """By the story's number, for those that are not built yet."""
    found = {}
    tasks = None
    for name, stored in stored_plans.load_recorded(board).items():
        try:
            path = root / stored.spec
            is_edited = path.is_file() and stored_plans.file_mark(path) != stored.spec_mark
            if not is_edited and not stored.gone:
                continue
            from todori_core.planning.planned_spec import PlannedSpec, spec_of

            spec = PlannedSpec(stored, spec_of(root, stored) if is_edited else None)
        except (TodoriError, OSError):
            continue  # `todori coverage` says what is wrong with the file
        tasks = tasks or stories.by_plan(board)
        for task in tasks.get(name, {}).values():
            covered = spec.covered_by(task)
            gone = [written for written, passage in covered.items() if not passage.line]
            if gone and not task.built and task.status != "cancelled":
                found[task.number] = Dropped(gone, is_whole=len(gone) == len(covered))
    return found
