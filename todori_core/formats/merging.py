"""Merging a file into the board: deciding what each task should be, and which come and go."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from todori_core.board import queries, transfer
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.formats import open_subtasks, revisions, three_way
from todori_core.formats.items import Document, Item, Revision, Stub, Values, derived_uuid
from todori_core.formats.placing import settle_columns
from todori_core.formats.revisions import Lineage, Marks, marks_of
from todori_core.formats.storing import Change, Store
from todori_core.text import listed, one_line

_GOES_WITH = {"status": "column", "parent": "position"}


@dataclass
class Outcome:
    """The numbers of the tasks that the merge touched, and what did not arrive as it was."""

    added: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def merge(board: Board, document: Document) -> Outcome:
    with board.transaction("import"):
        return _Merge(board, document).run()


class _Merge:
    """Items pass through one at a time. The store keeps their changes until all are known."""

    def __init__(self, board: Board, document: Document) -> None:
        self.board, self.document = board, document
        self.place = settle_columns(board, document)
        self.notes = list(document.notes)
        self.unstated = set(document.unstated)
        self.unstated |= {_GOES_WITH[name] for name in document.unstated if name in _GOES_WITH}
        self.deleted = transfer.numbers(board, deleted=True)
        self.live = transfer.numbers(board, deleted=False)
        self.store = Store(board, self.live | self.deleted, self.notes, self._item)

    def run(self) -> Outcome:
        stubs = self.document.stubs
        # These come first, since a link to a deleted task does not show until the task is back.
        revived = list(self._news(stub for stub in stubs if stub.uuid in self.deleted))
        others = self._news(stub for stub in stubs if stub.uuid not in self.deleted)
        removals: dict[str, bool] = {}  # for each, whether the task is as the file last knew it
        for stub, item, base in chain(revived, others):
            if item.uuid not in self.store.numbers:
                self.store.plan_new(stub, item)
            elif item.values:
                self._merge_item(item, base)
            elif base != {}:
                removals[item.uuid] = three_way.is_unchanged(marks_of(self._ours(item.uuid)[1]), base)
        added, updated = self.store.apply(max((stub.number or 0 for stub in stubs), default=0))
        updated = self._reopen_parents(added, updated)
        deleted = self.store.delete(removals)
        if missing := [task_id(number) for number in sorted(self._missing())]:
            self.notes.append(f"Not in the file, and kept: {listed(missing)}. To delete a task: todori rm ID")
        return Outcome(added, updated, deleted, self.notes)

    def _reopen_parents(self, added: list[int], updated: list[int]) -> list[int]:
        """Returns the updated tasks with those that were reopened. Another board's tasks stay as they are."""
        from_no_board = {
            self.store.numbers.get(stub.uuid) for stub in self.document.stubs if not stub.revision
        }
        notes = open_subtasks.reopen_on_board(self.board, {*added, *updated} & from_no_board)
        self.notes += notes.values()
        return sorted({*updated, *notes} - set(added))

    def _item(self, stub: Stub) -> Item:
        item = self.document.item(stub)
        if item.values:
            self.place(item.values)
        if item.comments:
            _identify_comments(item)
        return item

    def _news(self, stubs: Iterable[Stub]) -> Iterator[tuple[Stub, Item, Marks | None]]:
        """Each item that the board has not gone past, with its base. The board remembers what it read."""
        for stub in stubs:
            lineage, revision = revisions.of_task(self.board, stub.uuid), revisions.parsed(stub.revision)
            if lineage.is_past(revision):
                continue
            item = self._item(stub)
            base, marks = lineage.base(revision), marks_of(item.values)
            if base:  # what the file says nothing of is as the last one had it
                marks = {name: value for name, value in marks.items() if name not in self.unstated}
                marks |= {name: value for name, value in base.items() if name in self.unstated}
            renumbered = stub.number not in (None, lineage.number)
            renumbered &= revisions.includes(revision, lineage.revision)
            if renumbered or base != marks or revisions.spelled(revision) not in lineage.versions:
                lineage.number = stub.number if renumbered else lineage.number
                lineage.remember(revision, marks)
                revisions.save(self.board, item.uuid, lineage)
            if self._is_wanted(item, lineage, changed=base not in (None, marks)):
                yield stub, item, base

    def _is_wanted(self, item: Item, lineage: Lineage, changed: bool) -> bool:
        """A task that was deleted here comes back only when another clone has changed it since."""
        if item.uuid in self.live or not item.values:
            return item.uuid in self.live
        if item.uuid not in self.deleted:
            return lineage.versions.get(revisions.spelled(lineage.revision)) != {}
        name = task_id(self.deleted[item.uuid])
        if not (self.document.is_ours and changed):
            self.notes.append(f'"{one_line(item.values["title"], 50)}" stays deleted, as {name}.')
            return False
        self.store.revive(item.uuid)
        self.notes.append(f"{name} is back: it was deleted here, but changed there.")
        return True

    def _ours(self, uuid: str) -> tuple[Task, Values]:
        task = queries.get(self.board, self.store.numbers[uuid])
        return task, revisions.values_of(task, self.store.uuids)

    def _merge_item(self, item: Item, base: Marks | None) -> None:
        task, ours = self._ours(item.uuid)
        item.values.update({name: ours[name] for name in self.unstated})
        if base == {} or (base is None and ours["updated"] == ours["created"]):
            base = marks_of(ours)
        merged, conflicts = three_way.merged(item.values, ours, base, self.board.roles)
        for name in conflicts:
            value = item.values.get(name) or item.values["details"].get(name.removeprefix("details."))
            shown = one_line(str(item.values.get(name, value)), 60)
            self.notes.append(f'{task.id} keeps its own {name}; the file has "{shown}".')
            # The export is about to overwrite the only other place that has this text.
            if self.document.is_ours and name in ("title", "description") and value:
                text = f"Another {name}, from tasks.yaml:\n\n{value}"
                item.comments.append({"uuid": derived_uuid(item.uuid, text), "text": text})
        self.store.plan_change(Change(item, ours, merged, list(_new_comments(item, task))))

    def _missing(self) -> Iterator[int]:
        """Tasks that left the file, as opposed to those that it has never had.

        None is deleted: settling git's conflicts hunk by hunk drops entries just as a person would.
        """
        seen: Revision = {}
        for revision in {stub.revision for stub in self.document.stubs}:
            revisions.extend(seen, revisions.parsed(revision))
        for uuid in self.live.keys() - {stub.uuid for stub in self.document.stubs} if seen else ():
            versions = revisions.of_task(self.board, uuid).versions
            if any(name and revisions.includes(seen, revisions.parsed(name)) for name in versions):
                yield self.live[uuid]


def _identify_comments(item: Item) -> None:
    seen: Counter[str] = Counter()
    for comment in item.comments:
        seen[text := comment["text"]] += 1
        comment["uuid"] = comment.get("uuid") or derived_uuid(item.uuid, text, seen[text])


def _new_comments(item: Item, task: Task) -> Iterator[Values]:
    """Comments are never changed, so one whose text was edited in the file is added anew."""
    present = {comment["uuid"]: comment["text"] for comment in task.comments}
    for comment in item.comments:
        if present.get(comment["uuid"], comment["text"]) != comment["text"]:
            comment["uuid"] = derived_uuid(comment["uuid"], comment["text"])
        if comment["uuid"] not in present:
            yield comment
