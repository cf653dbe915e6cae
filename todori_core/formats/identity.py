"""Giving lasting UUIDs to items whose files have none, or only numbers that get reused.

An item is matched with one from the last import of the same file, so that it can be ticked, moved,
renumbered or reworded and stay the same task.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from todori_core.board import queries, records, transfer
from todori_core.board.store import Board
from todori_core.board.task import CLOSED, task_id
from todori_core.formats import revisions, three_way
from todori_core.formats.items import Document, derived_uuid, digest
from todori_core.formats.matching import Matcher, Trace
from todori_core.text import counted, folded, listed
from todori_core.workspace.files import from_root

_KIND = "imports"
_TELLING_DESCRIPTION = 80  # characters; a shorter one in a plan may be only "Requirements: 1.1"


def identify(board: Board, document: Document, path: Path, root: Path) -> None:
    where = from_root(path, root)
    source = document.format if document.is_tracker else _source(board, where, root, document.digest)
    imported = _last_import(board, source)
    known = imported or _on_board(board, source)
    traces = list(_traces(document, where))
    uuids = _matched(board, document, traces, known, where)
    _mint(uuids, traces, source, {trace.uuid for trace in imported}, is_tracker=document.is_tracker)
    present = set(uuids.values())
    absent = [trace for trace in known if trace.uuid not in present]
    _relink(document, uuids, absent if document.is_tracker else [])
    # tasks.yaml gets no path of this machine.
    document.source = Path(source).name if Path(source).is_absolute() else source
    _note_absent(
        board, document, [trace for trace in absent if trace.place == where or not document.is_tracker]
    )
    traces = [trace._replace(uuid=uuids[trace.uuid]) for trace in traces] + absent
    file = {"path": "", "content": ""} if document.is_tracker else {"path": where, "content": document.digest}
    records.save(board, _KIND, source, file | {"items": traces})


def _matched(
    board: Board, document: Document, traces: list[Trace], known: list[Trace], where: str
) -> dict[str, str]:
    """The UUID of each item that the board has."""
    if not known:
        return {}
    finished = {task.uuid for task in queries.select(board, "NOT live")}
    known = [trace._replace(closed=trace.closed or trace.uuid in finished) for trace in known]
    numbers = transfer.numbers(board, deleted=False)
    uuids = {number: uuid for uuid, number in numbers.items()}
    matcher = Matcher(traces, known, partial(_is_untouched, board, numbers, uuids))
    return matcher.match_issues(where) if document.is_tracker else matcher.match_list()


def _is_untouched(board: Board, numbers: dict[str, int], uuids: dict[int, str], uuid: str) -> bool:
    """Whether the task is as it was imported, and no work on it has begun."""
    if uuid not in numbers:
        return False
    task = queries.get(board, numbers[uuid])
    if any(
        member.status != "pending" or member.comments for member in [task, *queries.descendants(board, task)]
    ):
        return False
    if task.column != board.roles["backlog"] and task.parent is not None:
        return False
    imported = revisions.of_task(board, uuid).base({})
    return three_way.is_unchanged(revisions.marks_of(revisions.values_of(task, uuids)), imported)


def _note_absent(board: Board, document: Document, absent: list[Trace]) -> None:
    numbers = transfer.numbers(board, deleted=False) if absent else {}
    if ids := [task_id(numbers[trace.uuid]) for trace in absent if trace.uuid in numbers]:
        tasks = counted(len(ids), "task")
        document.notes.append(f"The file no longer has {tasks} that it had; none was deleted: {listed(ids)}.")


def _relink(document: Document, uuids: dict[str, str], earlier: list[Trace]) -> None:
    """A link that leads out of the file may name one of the `earlier` tasks by its id."""
    by_id = {document.comparable_id(trace.source_id): trace.uuid for trace in reversed(earlier)}

    def uuid_of(name: str) -> str:
        return uuids.get(name) or by_id.get(document.comparable_id(name), name)

    for stub in document.stubs:
        stub.uuid = uuids[stub.uuid]
        stub.parent = stub.parent and uuid_of(stub.parent)
        stub.depends_on = tuple(map(uuid_of, stub.depends_on))


def _source(board: Board, where: str, root: Path, content: str) -> str:
    """The name under which the file was first imported. It may since have been moved, or fetched again."""
    sources = [(name, source["path"], source["content"]) for name, source in records.each(board, _KIND)]
    for name, path, _ in sources:
        if where in (name, path):
            return name
    for name, path, last_content in sources:
        outside = Path(where).is_absolute() or Path(path).is_absolute()
        if last_content == content and (outside or not (root / path).exists()):
            return name
    return where


def _last_import(board: Board, source: str) -> list[Trace]:
    record = records.load(board, _KIND, source)
    return [Trace(*trace) for trace in record["items"]] if record else []


def _on_board(board: Board, source: str) -> list[Trace]:
    """What another clone has imported from the file, and tasks.yaml has brought here."""
    tasks = queries.select(board, "json_extract(details, '$.source') = :source", {"source": source})
    return [
        Trace(task.uuid, folded(task.title), "", str(task.details.get("source_id", ""))) for task in tasks
    ]


def _traces(document: Document, where: str) -> Iterator[Trace]:
    titles = {stub.uuid: stub.values["title"] for stub in document.stubs}
    for stub in document.stubs:
        task = stub.values
        place = derived_uuid(titles.get(stub.parent or "", ""), task["column"], task["tags"])[:8]
        is_telling = len(task["description"]) >= (1 if document.is_tracker else _TELLING_DESCRIPTION)
        has_time = document.is_tracker and task["created"] and "T00:00:00" not in task["created"]
        yield Trace(
            uuid=stub.uuid,
            title=folded(task["title"]),
            place=where if document.is_tracker else place,
            source_id=task["details"].get("source_id", ""),
            description=digest(task["description"]) if is_telling else "",
            closed=task["status"] in CLOSED,
            created=task["created"] if has_time else "",
        )


def _mint(
    uuids: dict[str, str], traces: list[Trace], source: str, used: set[str], *, is_tracker: bool
) -> None:
    """Two clones that import the same file derive the same UUIDs."""
    taken = used | set(uuids.values())
    attempts: Counter[tuple[str, str]] = Counter()
    for trace in traces:
        name = trace.source_id if is_tracker else trace.place, trace.title
        while trace.uuid not in uuids:
            uuid = derived_uuid(source, *name, attempts[name])
            attempts[name] += 1
            if uuid not in taken:
                uuids[trace.uuid] = uuid
