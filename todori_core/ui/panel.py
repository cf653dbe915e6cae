"""The panel's lines: the list's progress and items, and the sprint."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.memory.working_list import wording
from todori_core.memory.working_list.items import Item, Status, WorkingList
from todori_core.sprint.state import Unit
from todori_core.ui.cells import fitted
from todori_core.ui.sprint_line import active_units, sprint_line
from todori_core.workspace.project import Project
from todori_core.workspace.settings import Settings

LINGER = timedelta(seconds=3)
BAR_CELLS = 10
ROOMY = 3  # target lines; with fewer, the sprint shares the heading

Kind = Status | Literal["heading", "sprint", "more"]
_COLOURS: dict[Kind, str] = {
    "heading": "1",
    "sprint": "35",
    "in_progress": "1;36",
    "completed": "2",
    "more": "2",
}


class Line(NamedTuple):
    kind: Kind
    text: str


def units_of(project: Project) -> list[Unit]:
    """The status line is no place to mend or report a board that cannot be read."""
    if project.board_path.is_file():
        with suppress(TodoriError, TypeError), Board(project.board_path) as board:
            return active_units(project, board)
    return []


def is_collapsed(plan: WorkingList, settings: Settings) -> bool:
    return settings.collapsed if plan.collapsed is None else plan.collapsed


def panel_lines(plan: WorkingList, units: list[Unit], settings: Settings, now: datetime) -> list[Line]:
    if not plan.items:
        return [Line("sprint", sprint_line(units))] if units else []
    beside = f" · {sprint_line(units, titled=False)}" if units else ""
    if is_collapsed(plan, settings):
        return [Line("heading", f"Todos {wording.progress(plan)}: {wording.tally(plan)}{beside}")]
    if units and settings.target_lines >= ROOMY:
        top = [Line("heading", heading(plan)), Line("sprint", sprint_line(units))]
    else:
        top = [Line("heading", heading(plan) + beside)]
    return _with_items(top, plan, settings, now)


def heading(plan: WorkingList) -> str:
    counts = plan.counts()
    full = BAR_CELLS * counts["completed"] // max(1, sum(counts.values()))
    return f"Todos {wording.progress(plan)} {'█' * full}{'░' * (BAR_CELLS - full)}"


def rendered(lines: list[Line], columns: int, *, colour: bool) -> str:
    texts = ((_COLOURS.get(kind) if colour else None, fitted(text, columns)) for kind, text in lines)
    return "\n".join(f"\x1b[{code}m{text}\x1b[0m" if code else text for code, text in texts)


def _with_items(top: list[Line], plan: WorkingList, settings: Settings, now: datetime) -> list[Line]:
    steps = plan.steps()
    unfinished = [item for item in steps if item.status != "completed"]
    finished = [plan.items[number] for number in reversed(plan.last_completed)]
    fresh = sum(now - datetime.fromisoformat(item.completed) < LINGER for item in finished if item.completed)
    # Trimming takes only what was finished a while ago.
    needed = len(unfinished) + fresh
    room = min(max(settings.target_lines, len(top) + needed), settings.max_lines) - len(top)
    # Sorting is stable, so this keeps the running item in view and the order of the rest.
    by_urgency = [*sorted(unfinished, key=lambda item: item.status != "in_progress"), *finished]
    fills_room = len(steps) <= room or room in (1, needed)  # then "+N more" goes into the heading
    kept = {item.id for item in by_urgency[: room if fills_room else room - 1]}
    rows = [_row(plan, item) for item in (*unfinished, *finished[::-1]) if item.id in kept]
    if len(rows) == len(steps):
        return [*top, *rows]
    more = f"+{len(steps) - len(rows)} more"
    if len(rows) < room:
        return [*top, *rows, Line("more", f"  {more}")]
    return [Line("heading", f"{top[0].text} · {more}"), *top[1:], *rows]


def _row(plan: WorkingList, item: Item) -> Line:
    """A folder takes no line of its own."""
    return Line(
        item.status, f"{wording.MARKS[item.status]} {wording.name(item)}{wording.whereabouts(plan, item)}"
    )
