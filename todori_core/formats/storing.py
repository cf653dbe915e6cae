"""Bringing the board to what a merge has decided."""

from collections.abc import Callable
from typing import NamedTuple

from todori_core.board import changes, moves, queries, transfer
from todori_core.board.store import Board
from todori_core.board.task import CLOSED, task_id
from todori_core.clock import now
from todori_core.formats import revisions
from todori_core.formats.items import Item, Stub, Values
from todori_core.formats.links import Links, Mender

_LINKS = ("parent", "column", "depends_on")


class Change(NamedTuple):
    item: Item  # as the file has it
    before: Values
    after: Values
    comments: list[Values]  # those that the board lacks

    @property
    def is_later(self) -> bool:
        return bool((self.item.values["updated"] or "") > self.before["updated"])


class Store:
    """Changes are planned first, since it takes all of them to tell which links can hold."""

    def __init__(
        self, board: Board, numbers: dict[str, int], notes: list[str], read: Callable[[Stub], Item]
    ) -> None:
        self.board, self.numbers, self.notes, self.read = board, numbers, notes, read
        self.uuids = {number: uuid for uuid, number in numbers.items()}
        self.time = now()
        self.planned: dict[str, Change] = {}
        self.links: dict[str, Links] = {}  # as they should be
        self.new: dict[str, Stub] = {}
        self.revived: set[str] = set()

    def revive(self, uuid: str) -> None:
        transfer.revive(self.board, self.numbers[uuid])
        self.revived.add(uuid)

    def plan_new(self, stub: Stub, item: Item) -> None:
        self.new[stub.uuid], self.links[stub.uuid] = stub, _links(item.values)

    def plan_change(self, change: Change) -> None:
        if change.after != change.before or change.comments or change.is_later:
            self.planned[change.item.uuid] = change
            self.links[change.item.uuid] = _links(change.after)

    def apply(self, last_in_file: int) -> tuple[list[int], list[int]]:
        """The numbers of the added and of the updated tasks."""
        tasks = queries.select(self.board) if self.links or self.revived else ()
        before = {self.uuids[task.number]: _links(revisions.values_of(task, self.uuids)) for task in tasks}
        self.links = before | self.links
        order = Mender(self.links, before, self.notes, self._title).mend()
        self._assign_numbers(last_in_file)
        changed = self.revived | {uuid for uuid, links in before.items() if self.links[uuid] != links}
        for uuid in order:  # parents first
            if uuid in self.new:
                self._insert(uuid)
                continue
            if (parent := self.links[uuid].parent) != before[uuid].parent:
                moves.set_parent(self.board, self.numbers[uuid], self.numbers[parent] if parent else None)
            if uuid in self.planned and self._edit(uuid):
                changed.add(uuid)
            if uuid in self.revived:
                transfer.join_parent(self.board, self.numbers[uuid])
        for uuid in order:
            needs = [self.numbers[other] for other in self.links[uuid].depends_on]
            if uuid in self.new:
                transfer.furnish(self.board, self.numbers[uuid], needs, ())
            elif uuid in changed:
                changes.set_dependencies(self.board, self.numbers[uuid], needs)
        for change in self.planned.values():
            self._adopt_time(change)
        return sorted(self.numbers[uuid] for uuid in self.new), sorted(self.numbers[uuid] for uuid in changed)

    def delete(self, removals: dict[str, bool]) -> list[int]:
        """Those marked true, but for what lies above a task that stays."""
        doomed = {self.numbers[uuid] for uuid, unchanged in removals.items() if unchanged}
        parents = {task.number: task.parent for task in queries.select(self.board)} if doomed else {}
        for staying in parents.keys() - doomed:
            above = parents[staying]
            while above is not None and above in doomed:
                doomed.remove(above)
                above = parents[above]
        for number in sorted({self.numbers[uuid] for uuid in removals} - doomed):
            self.notes.append(f"{task_id(number)} stays: the file deletes it, but it has changed here.")
        for number in sorted(doomed):
            if queries.lookup(self.board, number):  # else it went with its parent
                moves.delete(self.board, number)
        return sorted(doomed)

    def _title(self, uuid: str) -> str:
        if uuid in self.new:
            return str(self.new[uuid].values["title"])
        if uuid in self.planned:
            return str(self.planned[uuid].after["title"])
        return queries.get(self.board, self.numbers[uuid]).title

    def _assign_numbers(self, last_in_file: int) -> None:
        """A task keeps the file's id where that is free. The others follow in the file's order."""
        for uuid, stub in self.new.items():
            if stub.number and self.uuids.setdefault(stub.number, uuid) == uuid:
                self.numbers[uuid] = stub.number
        last = max(transfer.last_number(self.board), last_in_file)
        for uuid, stub in self.new.items():
            if uuid not in self.numbers:
                self.numbers[uuid] = last = last + 1
                self.uuids[last] = uuid
                if stub.number:
                    there, here = task_id(stub.number), task_id(last)
                    self.notes.append(f"The file's {there} is {here} here: its id was taken.")
        transfer.reserve(self.board, last)

    def _complete(self, uuid: str, values: Values, comments: list[Values]) -> None:
        """With the links that can hold, and an author and a time for each comment."""
        if self.links[uuid].parent != values["parent"]:
            values.update(parent=None, position=0)
        values["depends_on"] = list(self.links[uuid].depends_on)
        for said in comments:
            said.update(author=said.get("author") or "import", created=said.get("created") or self.time)

    def _insert(self, uuid: str) -> None:
        _, values, comments = self.read(self.new[uuid])
        self._complete(uuid, values, comments)
        fields = {name: value for name, value in values.items() if name not in _LINKS}
        fields["created"] = values["created"] or values["updated"] or self.time
        fields["updated"] = values["updated"] or fields["created"]
        fields["completed"] = values["completed"] or (
            fields["updated"] if values["status"] in CLOSED else None
        )
        fields["assigned_at"] = values["assigned_at"] or (fields["updated"] if values["assignee"] else None)
        column = values["column"] or self.board.roles["done" if values["status"] == "done" else "backlog"]
        parent = self.numbers.get(values["parent"])
        transfer.insert(self.board, self.numbers[uuid], parent, column, fields | {"uuid": uuid})
        transfer.furnish(self.board, self.numbers[uuid], (), comments)

    def _edit(self, uuid: str) -> bool:
        """Whether there was anything to change."""
        number, (_, before, after, comments) = self.numbers[uuid], self.planned[uuid]
        self._complete(uuid, after, comments)
        if after != before:
            if after["parent"] is None and after["column"]:
                transfer.place(self.board, number, after["column"])
            fields = {name: value for name, value in after.items() if name not in (*_LINKS, "updated")}
            for time in ("completed", "assigned_at"):
                if fields[time] in (None, before[time]):
                    del fields[time]  # the board sets it with the status or the assignee
            changes.edit(self.board, number, **fields)
        for comment in comments:
            changes.comment(self.board, number, **comment)
        return after != before or bool(comments)

    def _adopt_time(self, change: Change) -> None:
        """A task that is now just as in a later file takes its time, so that the next export is no change."""
        if change.is_later:
            theirs, task = change.item.values, queries.get(self.board, self.numbers[change.item.uuid])
            ours = revisions.values_of(task, self.uuids) | {"updated": theirs["updated"]}
            same = all(ours[name] == value for name, value in theirs.items() if value is not None)
            if same and len(task.comments) == len(change.item.comments):
                transfer.set_updated(self.board, task.number, theirs["updated"])


def _links(values: Values) -> Links:
    return Links(values["parent"], tuple(values["depends_on"]))
