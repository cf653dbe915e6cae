"""A run as a live table on a terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from todori_core.sprint.runner.events import Event
from todori_core.sprint.runner.running import Listener
from todori_core.text import one_line

_WAITING = "waits for you"
_ENDINGS = {"built": "built", "parked": "blocked", "shelved": "put aside", "undone": "undone"}
_STYLES = {"built": "green", "blocked": "red", "put aside": "yellow", _WAITING: "yellow"}


@dataclass
class Row:
    title: str = ""
    stage: str = ""
    tokens: int = 0
    cost: float = 0
    began: float = field(default_factory=time.monotonic)
    ended: float | None = None


@contextmanager
def live_table(line_for: Callable[[Event], str]) -> Iterator[Listener]:
    """What `line_for` makes of an event is printed above the table."""
    rows: dict[str, Row] = {}
    with Live(get_renderable=lambda: _table(rows), refresh_per_second=2) as live:

        def listen(event: Event) -> None:
            if "task" in event:
                _update(rows.setdefault(event["task"], Row()), event)
            if not event["event"].startswith("worker") and (line := line_for(event)):
                live.console.print(Text(line))

        yield listen


def _update(row: Row, event: Event) -> None:
    match event["event"]:
        case "stage":
            row.title, row.ended = event["title"], None
            stage: str = event["stage"].replace("park", "stop")
            row.stage = stage + (f", fix {event['round']}" if event["round"] else "")
        case "worker-started" if row.ended or not row.stage:
            row.stage = "audit"
        case "worker-ended":
            row.tokens, row.cost = row.tokens + event["tokens"], row.cost + event["cost"]
            if row.stage == "audit":
                row.stage, row.ended = "audited", row.ended or time.monotonic()
        case "unit":
            row.stage = _WAITING if event["waits"] else _ENDINGS[event["outcome"]]
            row.ended = time.monotonic()


def _table(rows: dict[str, Row]) -> Table:
    shown = sorted(rows.items(), key=lambda item: item[1].ended is None)  # what runs stays in sight
    figures = {
        "Time": "",
        "Tokens": f"{sum(row.tokens for _, row in shown):,}",
        "Cost": f"${sum(row.cost for _, row in shown):.2f}",
    }
    numbers = [Column(name, total, justify="right", no_wrap=True) for name, total in figures.items()]
    names = [Column(name, no_wrap=True, max_width=32) for name in ("Story", "Title", "Stage")]
    table = Table(*names, *numbers, box=None, show_header=bool(shown), show_footer=len(shown) > 1)
    for task, row in shown[-16:]:
        minutes, seconds = divmod(int((row.ended or time.monotonic()) - row.began), 60)
        stage = Text(row.stage, _STYLES.get(row.stage, "cyan"))
        table.add_row(
            task,
            Text(one_line(row.title)),
            stage,
            f"{minutes}:{seconds:02}",
            f"{row.tokens:,}",
            f"${row.cost:.2f}",
        )
    return table
