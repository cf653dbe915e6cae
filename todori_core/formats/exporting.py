"""Writing the board as tasks.yaml, after merging in what the file has gained."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from todori_core import yaml_text
from todori_core.board import columns, queries, records, transfer
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.errors import TodoriError
from todori_core.formats import reading, revisions
from todori_core.formats.items import FORMAT_VERSION, MAX_TASKS, Revision, Values, digest, digest_of
from todori_core.formats.merging import Outcome, merge
from todori_core.formats.placing import is_new_order
from todori_core.formats.revisions import Marks
from todori_core.workspace import files

_HEADER = b"# Todori's board. Edits made here are merged in by `todori import` and `todori export`.\n"


@dataclass(frozen=True)
class Export:
    tasks: int
    written: bool  # false if the file was already so
    merged: Outcome


def export(board: Board, path: Path) -> Export:
    # The board's write lock also keeps two exports from passing each other.
    with board.transaction("import"):
        old = reading.digest_of_file(path)
        merged = Outcome() if old in (None, records.load(board, "export", "digest")) else _merge(board, path)
        pieces = list(_as_yaml(_content(board)))
        tasks = len(transfer.numbers(board, deleted=False))
        if tasks > MAX_TASKS or sum(map(len, pieces)) > reading.MAX_BYTES:
            raise TodoriError(
                f"tasks.yaml holds at most {MAX_TASKS:,} tasks in {reading.MAX_BYTES:,} bytes.",
                "Delete tasks that you no longer need.",
            )
        records.save(board, "export", "digest", new := digest_of(pieces))
        board.settle()
        if new != old:
            if reading.digest_of_file(path) not in (None, old):
                raise TodoriError(f"{path} changed during the export.", "Run the export again.")
            path.parent.mkdir(parents=True, exist_ok=True)
            files.write_atomically(path, pieces)
    return Export(tasks, new != old, merged)


def _merge(board: Board, path: Path) -> Outcome:
    from todori_core.formats import tasks_yaml  # and with it pydantic

    return merge(board, reading.parse(path, tasks_yaml.read))


def _as_yaml(content: Values) -> Iterator[bytes]:
    """A task at a time, since PyYAML's nodes for a whole board would take ten times its size."""
    yield _HEADER
    for name, value in content.items():
        if isinstance(value, Iterator):
            entries = [yaml_text.dump([entry]) for entry in value]
            yield f"{name}:\n".encode() if entries else f"{name}: []\n".encode()
            yield from entries
        else:
            yield yaml_text.dump({name: value})


def _content(board: Board) -> Values:
    """Its tasks are read as they are written, so that few are in memory at once."""
    live = transfer.numbers(board, deleted=False)
    numbers = transfer.numbers(board, deleted=True) | live
    uuids = {number: uuid for uuid, number in numbers.items()}
    author, export_count, remembered = _board_name(board), 1, {}
    for uuid, lineage in revisions.each(board):
        export_count = max(export_count, 1 + lineage.revision.get(author, 0))
        if lineage.number:
            remembered[uuid] = lineage.number
    ids = sorted(_file_numbers(numbers, remembered).items())

    def entry(number: int, uuid: str, task: Task | None) -> Values:
        values = revisions.values_of(task, uuids) if task else {}
        revision = _revise(board, uuid, number, revisions.marks_of(values), {author: export_count})
        described = _entry(task, values) if task else {}
        return {"id": task_id(number), "uuid": uuid, **described, "revision": revision}

    names = columns.names(board)
    is_new_order(board, names)
    present = [(number, uuid) for number, uuid in ids if uuid in live]
    tasks = queries.in_order(board, [live[uuid] for _, uuid in present])
    content: Values = {"todori": FORMAT_VERSION, "columns": names, "roles": dict(sorted(board.roles.items()))}
    content["tasks"] = (entry(*named, task) for named, task in zip(present, tasks, strict=True))
    deleted = [entry(number, uuid, None) for number, uuid in ids if uuid not in live]
    return content | {"deleted": deleted} if deleted else content


def _revise(board: Board, uuid: str, number: int, marks: Marks, this_export: Revision) -> str:
    """The task's revision in the file, which is a new one if the task has changed."""
    lineage = revisions.of_task(board, uuid)
    changed = not lineage.revision or lineage.versions.get(revisions.spelled(lineage.revision)) != marks
    if changed:
        lineage.remember(lineage.revision | this_export, marks)
    if changed or lineage.number != number:
        lineage.number = number
        revisions.save(board, uuid, lineage)
    return revisions.spelled(lineage.revision)


def _entry(task: Task, values: Values) -> Values:
    entry = {name: values[name] for name in ("title", "description", "criteria", "status")}
    entry |= {"column": task.column, "priority": task.priority, "tags": task.tags, "parent": values["parent"]}
    entry["position"] = task.position if task.position or task.parent else None
    entry["depends_on"] = values["depends_on"]
    entry["assignee"] = task.assignee and {"sessionId": task.assignee, "assignedAt": task.assigned_at}
    entry["comments"] = sorted(task.comments, key=lambda comment: comment["created"])
    entry["details"] = dict(sorted(task.details.items()))
    entry |= {name: values[name] for name in ("created", "updated", "completed")}
    return {name: value for name, value in entry.items() if value or value == 0}


def _file_numbers(numbers: dict[str, int], remembered: dict[str, int]) -> dict[int, str]:
    """Each task's id in the file, which it keeps even if that was taken on this board.

    Otherwise two clones that had both minted T13 would swap two ids at every export.
    """
    wanted = numbers | remembered
    chosen = {number: uuid for uuid, number in numbers.items() if wanted[uuid] == number}
    displaced = sorted(uuid for uuid, number in wanted.items() if chosen.setdefault(number, uuid) != uuid)
    spare = count(1 + max([0, *numbers.values(), *chosen]))
    for uuid in displaced:
        own = numbers.get(uuid)
        chosen[own if own and own not in chosen else next(spare)] = uuid
    return chosen


def _board_name(board: Board) -> str:
    """Names this board in revisions. A copy of the repository's folder gets another name."""
    secret = records.load(board, "export", "board")
    if secret is None:
        records.save(board, "export", "board", secret := os.urandom(8).hex())
    return digest(f"{secret} {board.path}")[:8]
