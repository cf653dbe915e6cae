"""Merging a reply from Todoist into the board."""

from dataclasses import dataclass, field
from functools import cached_property

from todori_core.board import changes, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.clock import now
from todori_core.todoist import (
    addresses,
    comments,
    footers,
    mapping,
    merging,
    pairs,
    relations,
    rewiring,
    sides,
    surroundings,
    trust,
)
from todori_core.todoist.card import IN_FOOTER, PLACE, Card
from todori_core.todoist.matching import Matcher
from todori_core.todoist.pairs import Pair
from todori_core.todoist.resources import Item, Note, Reply
from todori_core.todoist.state import Link

_TEXT = {"title", "description", "criteria", "details", "parent"}
_DISPUTABLE = {"title", "description", "criteria", "priority", "column", "parent"}


@dataclass
class Pull:
    """Use it inside a transaction."""

    board: Board
    link: Link
    reply: Reply
    linking: bool = False
    remarks: list[str] = field(default_factory=list)

    def run(self) -> None:
        board, link = self.board, self.link
        was_shared = link.shared
        surroundings.take(board, link, self.reply)
        self.shared = was_shared or link.shared
        link.collect(board)
        latest = {item.id: item for item in self.reply.items}
        self.here = {item.id: item for item in latest.values() if self._is_here(item)}
        for closed in [item for item in self.here.values() if item.checked]:
            self.here |= {item.id: item for item in pairs.closed_along(board, closed, latest)}
        merged = [self._take(item) for item in sorted(self.here.values(), key=self._parents_first)]
        for note in sorted({note.id: note for note in self.reply.notes}.values(), key=lambda x: x.posted_at):
            self._take_note(note)
        for item in latest.keys() - self.here.keys():
            self._take_removal(latest[item])
        self.remarks += relations.take_dependencies(board, link)
        relations.take_order(board, {item.parent_id for item in self.here.values()})
        for pair in pairs.select(board, "item NOTNULL AND json_extract(data, '$.sent') NOTNULL"):
            pair.sent = []  # they did not arrive, or the reply would have held the task
            pair.save(board)
        link.queue = sorted({*link.queue, *merged})
        link.sync_token, link.synced, link.trouble, link.quiet_until = self.reply.sync_token, now(), "", 0

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.board, (mapping.read(x)[0] for x in self.here.values()), linking=self.linking)

    def _is_here(self, item: Item) -> bool:
        """A new subtask that has lost its parent may have landed in the Inbox."""
        if item.is_deleted:
            return False
        return item.project_id == self.link.project or self._came_loose(item, self._pair_of(item))

    def _came_loose(self, item: Item, pair: Pair | None) -> bool:
        """Whether we added it as a subtask, and it has never been seen to be one."""
        if pair is None or item.parent_id is not None or pair.item not in (None, item.id):
            return False
        return pair.seen is None and bool(pair.sent) and pair.sent[0].parent is not None

    def _pair_of(self, item: Item) -> Pair | None:
        """By its id, or else by the name in its footer."""
        if pair := pairs.of_item(self.board, item.id):
            return pair
        number = pairs.task_named(self.board, footers.split(item.description)[1])
        return None if number is None else pairs.of_task(self.board, number)

    def _known_versions(self, item: Item) -> list[Card]:
        pair = self._pair_of(item)
        if pair is None:
            return []
        if pair.base:
            return [pair.base, *pair.sent]
        [task] = queries.in_order(self.board, [pair.task])
        return pair.sent or [sides.ours(self.board, self.link, task, pair)]

    def _parents_first(self, item: Item) -> tuple[int, str, int]:
        """Of two tasks with one footer, the older is the original."""
        above, parent = set(), item.parent_id
        while parent and parent not in above:
            above.add(parent)
            known = self.here.get(parent) or ((pair := pairs.of_item(self.board, parent)) and pair.seen)
            parent = known.parent_id if known else None
        return len(above), item.added_at, item.child_order or 0

    def _take(self, item: Item) -> int:
        board = self.board
        known = self._known_versions(item)
        found, intact = sides.theirs(board, self.link, addresses.before_rewriting(item, known))
        pair = pairs.of_item(board, item.id) or self._adopt(item, found, intact)
        if pair is None:
            return self._create(item, found)
        theirs = found if intact else _with_footer_of(pair.base or Card(), found)
        if self._came_loose(item, pair) and pair.base:
            theirs = theirs.taking(pair.base, PLACE)  # and the next batch moves it there
        base = merging.known_version(pair.base or Card(), pair.sent, theirs)
        changed = base.differences(theirs) - {"name"}
        if pairs.is_deleted(board, pair.task) and (changed or pair.gone):
            self._restore(pair.task)
        if changed:
            self._merge(pair, item, base, theirs)
        if intact and found.name != pair.name and pairs.task_named(board, found.name) in (None, pair.task):
            pair.name = found.name
        pair.item, pair.seen, pair.base, pair.sent, pair.gone = item.id, item, found, [], False
        pair.save(board)
        return pair.task

    def _merge(self, pair: Pair, item: Item, base: Card, theirs: Card) -> None:
        board, before = self.board, queries.get(self.board, pair.task)
        ours = sides.ours(board, self.link, before, pair)
        overruled = base.differences(theirs) & ours.differences(theirs)
        if lost := overruled & base.differences(ours) & _DISPUTABLE:
            self.remarks.append(
                f"{before.id}: Todoist's {' and '.join(sorted(lost))} replaced ours, which is in its history."
            )
        if overruled & _TEXT and (self.shared or (pair.seen is None and self._author(item))):
            trust.doubt(board, pair.task, "text", trust.SOMEONE)
        self._make_way(theirs)
        merging.apply(board, self.link, pair.task, base, theirs)
        relations.note_dependencies(board, pair, base.after, theirs.after)

    def _adopt(self, item: Item, found: Card, intact: bool) -> Pair | None:
        board = self.board
        number = pairs.task_named(board, found.name)
        if number is None and (self.linking or not intact or found.details):
            number = self._matcher.twin(found)
        if number is None or (pair := pairs.of_task(board, number)).exists:
            return None
        if pair.sent:  # our own `item_add` did arrive
            pair.base = pair.sent[0]
            return pair
        pair.name, pair.gone = found.name, False
        if pairs.is_deleted(board, number):
            self._restore(number)
        task = queries.get(board, number)
        ours = sides.ours(board, self.link, task, pair)
        # Where a person typed nothing, ours stands. Where a board wrote, Todoist is the newer.
        blank = Card(column=board.roles["backlog"]).taking(
            ours, ("title", *(PLACE if item.section_id else ()))
        )
        pair.base = ours if intact else blank
        for comment in task.comments if item.checked else []:  # a completed task's own are not sent to us
            comments.note_sent(board, comment["uuid"])
        return pair

    def _create(self, item: Item, found: Card) -> int:
        board, name, details = self.board, found.name, found.details
        if pairs.task_named(board, name) is not None:  # a copy of a task, footer and all
            name = mapping.derived_uuid(item.id)
            details = {key: value for key, value in details.items() if key not in ("plan", "key", "planned")}
        self._make_way(found)
        number = changes.add(
            board,
            uuid=name if pairs.task_named(board, name) is None else (name := changes.new_uuid()),
            column=found.column,
            parent=None if found.parent is None else pairs.task_named(board, found.parent),
            status="done" if found.column == board.roles["done"] and not found.checked else found.task_status,
            assignee=sides.assignee(self.link, found),
            details=details,
            **found.model_dump(include={"title", "description", "criteria", "tags", "priority"}),
        )
        Pair(task=number, name=name, item=item.id, seen=item, base=found, unmet=found.after).save(board)
        if author := self._author(item):
            trust.doubt(board, number, "text", author)
        return number

    def _author(self, item: Item) -> str:
        """Who but the user may have written a task that is seen for the first time."""
        if item.added_by_uid not in (None, self.link.user):
            return self.link.people.get(item.added_by_uid or "", trust.SOMEONE)
        return trust.SOMEONE if self.shared and not (item.added_by_uid and item.is_as_added) else ""

    def _take_note(self, note: Note) -> None:
        pair = pairs.of_item(self.board, note.item_id)
        if pair and pair.exists and not note.is_deleted and comments.is_news(self.board, note):
            if pairs.is_deleted(self.board, pair.task):
                self._restore(pair.task)
            comments.take(self.board, self.link, pair.task, note)

    def _take_removal(self, item: Item) -> None:
        board = self.board
        pair = pairs.of_item(board, item.id)
        if pair is None:
            number = pairs.task_named(board, mapping.read(item)[0].name)
            pair = None if number is None else pairs.of_task(board, number)
            if pair is None or pair.item or not pair.sent or item.project_id != self.link.project:
                return
        if pair.gone:
            return
        pair.item = item.id
        if self.shared and (task := queries.lookup(board, pair.task)) and task.parent is not None:
            trust.doubt(board, task.parent, "text", trust.SOMEONE)
        for number in pairs.mark_gone(board, pair):
            if not pairs.is_deleted(board, number):
                moves.delete(board, number)

    def _make_way(self, card: Card) -> None:
        parent = None if card.parent is None else pairs.task_named(self.board, card.parent)
        if parent is not None and pairs.is_deleted(self.board, parent):
            self._restore(parent)

    def _restore(self, task: int) -> None:
        first = rewiring.restore(self.board, task)
        self.remarks.append(f"{task_id(first)} is back on the board, since it was changed in Todoist.")


def _with_footer_of(base: Card, found: Card) -> Card:
    """A person who rewrites a description does not mean to drop what its footer held."""
    same_flag = mapping.flag(base.priority) == mapping.flag(found.priority)
    card = found.taking(base, (*IN_FOOTER, *(["priority"] if same_flag else [])))
    card.tags = sorted(set(found.tags) - (mapping.implied_labels(base.details) - set(base.tags)))
    return card
