"""The Sync commands that would make Todoist's copy of a unit match the board's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from todori_core.board import changes, queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.todoist import addresses, comments, footers, mapping, pairs, sides
from todori_core.todoist.card import PLACE, WRITTEN, Card
from todori_core.todoist.mapping import derived_uuid
from todori_core.todoist.pairs import Pair
from todori_core.todoist.resources import Item
from todori_core.todoist.state import Link


@dataclass
class Command:
    kind: str
    args: dict[str, Any]
    task: int = 0
    card: Card = field(default_factory=Card)
    settles: tuple[str, ...] = ()  # the card's fields that Todoist holds once it has said ok
    places: int = 0  # the parent whose subtasks it puts in order
    comment: str = ""
    # What creates something has the same UUID until it is answered, so that it is never created twice.
    uuid: str = field(default_factory=changes.new_uuid)

    @property
    def temp_id(self) -> str:
        return derived_uuid("temporary", self.uuid)

    def as_json(self) -> dict[str, Any]:
        temporary = {"temp_id": self.temp_id} if self.kind.endswith("_add") else {}
        return {"type": self.kind, "uuid": self.uuid, **temporary, "args": self.args}


def add_section(link: Link, column: str) -> Command:
    uuid = derived_uuid(link.project, link.board, column, link.section_attempt)
    return Command("section_add", {"name": column, "project_id": link.project}, uuid=uuid)


class UnitCommands:
    def __init__(self, board: Board, link: Link, unit: Task, anchored: set[int]) -> None:
        """`anchored` are the tasks that cannot be closed yet, since a subtask has still to leave them."""
        self.board, self.link, self.anchored = board, link, anchored
        self.tasks = [unit, *queries.descendants(board, unit)]
        self.pairs = {task.number: pairs.of_task(board, task.number) for task in self.tasks}
        self.cards = {}
        for task in self.tasks:
            pair = self.pairs[task.number]
            self.cards[task.number] = _flag_first(pair, sides.ours(board, link, task, pair))
        self.ids = {number: pair.item for number, pair in self.pairs.items() if pair.exists}
        self.misplaced = {child for task in self.tasks for child in self._misplaced(task)}

    def __iter__(self) -> Iterator[Command]:
        for task in self.tasks:
            pair, card = self.pairs[task.number], self.cards[task.number]
            if pair.exists and pair.base:
                yield from self._change(task, pair, pair.base, card)
            else:
                yield self._add(task, pair, card)
            for comment in task.comments if pair.gone else comments.unsent(self.board, task):
                args = {"item_id": self.ids[task.number], "content": comments.written(comment, task)}
                uuid = derived_uuid(self.link.project, comment["uuid"], pair.attempt)
                yield Command("note_add", args, task.number, comment=comment["uuid"], uuid=uuid)
        for task in reversed(self.tasks):
            pair, card = self.pairs[task.number], self.cards[task.number]
            # Closing a recurring task would move its due date, so its footer alone says that it is done.
            is_open = not pair.exists or (pair.is_open and not pair.recurs)
            if card.checked and is_open and task.number not in self.anchored:
                yield Command("item_close", {"id": self.ids[task.number]}, task.number, card, ("checked",))

    def _add(self, task: Task, pair: Pair, card: Card) -> Command:
        args = mapping.written(card) | self._destination(task)
        args["auto_parse_labels"] = False
        if task.parent is None:  # a subtask that names its project too has been seen to lose its parent
            args["project_id"] = self.link.project
        if task.parent is not None and not self.pairs[task.parent].exists:
            args["child_order"] = [x for x in self.tasks if x.parent == task.parent].index(task) + 1
        uuid = derived_uuid(self.link.project, self.link.board, pair.name, pair.attempt)
        command = Command("item_add", args, task.number, card, places=task.parent or 0, uuid=uuid)
        self.ids[task.number] = command.temp_id
        return command

    def _change(self, task: Task, pair: Pair, base: Card, card: Card) -> Iterator[Command]:
        number, item = task.number, {"id": pair.item}
        if not card.checked and not pair.is_open:
            yield Command("item_uncomplete", item, number, card, ("checked",), task.parent or 0)
        if number in self.misplaced or base.differences(card) & {*PLACE}:
            yield Command("item_move", item | self._destination(task), number, card, PLACE, task.parent or 0)
        if update := _update(pair, base, card):
            settles = (*WRITTEN, "checked") if pair.recurs else WRITTEN
            yield Command("item_update", item | update, number, card, settles)

    def _destination(self, task: Task) -> dict[str, Any]:
        """Only a unit is ever moved to a section, since that would detach a subtask."""
        if task.parent is not None:
            return {"parent_id": self.ids[task.parent]}
        return {
            "section_id": self.link.section_of(task.column) or add_section(self.link, task.column).temp_id
        }

    def _misplaced(self, parent: Task) -> list[int]:
        """A task that is added, reopened or moved becomes the last, so those after it are moved too."""
        wanted = [x.number for x in self.tasks if x.parent == parent.number and not x.closed]
        pair = self.pairs[parent.number]
        present = iter(
            [x.task for x in pairs.open_children(self.board, pair)] if wanted and pair.exists else []
        )
        for at, number in enumerate(wanted):
            base = self.pairs[number].base
            if base is None or base.parent != pair.name or number not in present:
                return wanted[at:]
        return []


def _flag_first(pair: Pair, card: Card) -> Card:
    """The card to send now. A new priority goes as the flag alone, which leaves the description as it is.

    If the flag does not say the exact number, the next batch writes that into the description that the
    answer shows, with whatever a person has typed there meanwhile.
    """
    base = pair.base
    if not (pair.exists and base and pair.seen) or mapping.flag(card.priority) == mapping.flag(base.priority):
        return card
    flagged = card.model_copy(update={"priority": _priority_by_flag(pair.seen, card)})
    return card if "description" in _update(pair, base, flagged) else flagged


def _priority_by_flag(seen: Item, card: Card) -> int:
    """The priority that the item would stand for, with the card's flag and its own description."""
    return mapping.read(seen.model_copy(update={"priority": mapping.flag(card.priority)}))[0].priority


def _update(pair: Pair, base: Card, card: Card) -> dict[str, Any]:
    """Only what changed is written, and a person's own layout of the text is kept."""
    changed = base.differences(card)
    if not changed:
        return {}
    before, after, seen = mapping.written(base), mapping.written(card), pair.seen
    if seen and _priority_by_flag(seen, card) == card.priority:
        before["description"] = mapping.written(base.taking(card, ("priority",)))["description"]
    update = {name: value for name, value in after.items() if value != before[name]}
    if seen:
        found = mapping.read(addresses.before_rewriting(seen, [base]))[0]
        if "description" in update and not found.differences(card) & {"description", "criteria"}:
            update["description"] = mapping.written(card, footers.split(seen.description)[0])["description"]
        if "checked" in changed and seen.content.startswith("* "):
            update["content"] = after["content"]
    return update
