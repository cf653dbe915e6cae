"""What a run's processes report, one JSON object a line."""

import json
from contextlib import suppress
from typing import Any

from todori_core.board.task import task_id
from todori_core.clock import now

Event = dict[str, Any]


def event(kind: str, task: int | None = None, **fields: object) -> Event:
    return {"event": kind, "time": now(), **({"task": task_id(task)} if task else {}), **fields}


def emit(kind: str, task: int | None = None, **fields: object) -> None:
    with suppress(BrokenPipeError):  # the run was killed, and this process is on its way out too
        print(json.dumps(event(kind, task, **fields)), flush=True)
