"""Filling the next batch from the outbox, within Todoist's limits."""

import json
from collections.abc import Generator
from contextlib import closing
from urllib.parse import quote_plus

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.text import one_line
from todori_core.todoist import comments, pairs
from todori_core.todoist.commands import Command, UnitCommands, add_section
from todori_core.todoist.resources import FULL_PROJECT, MAX_ACTIVE
from todori_core.todoist.state import Link

MAX_BYTES = 1_000_000
MAX_SECTIONS = 20
_QUEUED_UNITS = """SELECT root, root NOT IN (SELECT task FROM todoist_pairs) AS new, json_group_array(number)
    FROM tasks WHERE number IN (SELECT value FROM json_each(?)) AND deleted IS NULL
    GROUP BY root ORDER BY new, root"""


class Batch:
    """Make it inside a transaction. It is worked out from the two sides as they are, never replayed."""

    def __init__(self, board: Board, link: Link, skipped: set[int]) -> None:
        """`skipped` holds the tasks whose units are not to be tried again in this sync; 0 is the sections."""
        self.board, self.link, self.skipped = board, link, skipped
        self.commands: list[Command] = []
        self.unfinished: set[int] = set()  # parents whose subtasks did not all fit
        self._bytes, self._room = 0, MAX_ACTIVE - pairs.count_open(board)
        self._finished: set[int] = set()
        link.collect(board)
        self._anchored = self._anchors()
        with closing(self._groups()) as groups:
            for commands in groups:
                if not self._take(commands):
                    break
        link.queue = [task for task in link.queue if task not in self._finished]
        self._note_sending()

    def _groups(self) -> Generator[list[Command], None, None]:
        """Units that give up a place in the project come before those that need one."""
        board, link = self.board, self.link
        for column in board.roles.values() if 0 not in self.skipped else ():
            yield self._section(column) or []
        for number in link.queue:
            if pairs.is_deleted(board, number):
                yield self._deletion(number)
        for root, is_new, members in board.db.execute(_QUEUED_UNITS, (json.dumps(link.queue),)):
            queued = json.loads(members)
            if is_new and self._size(root) > self._room:
                self._hold(root, FULL_PROJECT)
            elif not self.skipped & {root, *queued}:
                yield self._unit(queries.get(board, root), queued)

    def _size(self, root: int) -> int:
        """How many places a unit that is new to Todoist would take."""
        query = """SELECT count(*) FROM tasks WHERE root = ? AND deleted IS NULL
            AND number NOT IN (SELECT task FROM todoist_pairs)"""
        return int(self.board.db.execute(query, (root,)).fetchone()[0])

    def _deletion(self, number: int) -> list[Command]:
        pair = pairs.of_task(self.board, number)
        if not pair.exists:
            self._done([number])
        if not pair.exists or number in self._anchored or number in self.skipped:
            return []
        above = pairs.of_item(self.board, pair.seen.parent_id) if pair.seen else None
        goes_along = above and above.exists and pairs.is_deleted(self.board, above.task)
        return [] if goes_along else [Command("item_delete", {"id": pair.item}, number)]

    def _unit(self, unit: Task, queued: list[int]) -> list[Command]:
        planned = UnitCommands(self.board, self.link, unit, self._anchored)
        commands = list(planned)
        for pair in planned.pairs.values():
            if pair.placing and all(command.places != pair.task for command in commands):
                pair.placing = False
                pair.save(self.board)
        if not commands and not self._anchored & planned.pairs.keys():
            self._done([unit.number, *queued])
        needs_section = any("section_id" in command.args for command in commands)
        section = self._section(unit.column) if needs_section else []
        if section is None:
            reason = (
                f'A project holds at most {MAX_SECTIONS} sections, so "{one_line(unit.column, 40)}" has none.'
            )
            return self._hold(unit.number, f"{reason} Delete one in Todoist, then run: todori sync")
        opened = sum(command.kind in ("item_add", "item_uncomplete") for command in commands)
        if opened and opened > self._room:
            return self._hold(unit.number, FULL_PROJECT)
        self._room -= opened - sum(command.kind == "item_close" for command in commands)
        self.link.held.pop(unit.id, None)
        return section + commands

    def _section(self, column: str) -> list[Command] | None:
        """None if there is no room for it."""
        adding = [command.args["name"] for command in self.commands if command.kind == "section_add"]
        if self.link.section_of(column) or column in adding:
            return []
        return (
            [add_section(self.link, column)] if len(self.link.sections) + len(adding) < MAX_SECTIONS else None
        )

    def _hold(self, unit: int, reason: str) -> list[Command]:
        self.link.held[task_id(unit)] = reason
        return []

    def _done(self, tasks: list[int]) -> None:
        self._finished.update(tasks)
        for task in tasks:
            self.link.held.pop(task_id(task), None)

    def _take(self, commands: list[Command]) -> bool:
        """A unit is split only if it would not fit into any batch."""
        sizes = [len(quote_plus(json.dumps(x.as_json(), ensure_ascii=False))) + 4 for x in commands]
        most = self.link.batch_size
        fits = len(self.commands) + len(commands) <= most and self._bytes + sum(sizes) <= MAX_BYTES
        if not fits and self.commands:
            return False
        for at, (command, size) in enumerate(zip(commands, sizes, strict=True)):
            if len(self.commands) == most or self._bytes + size > MAX_BYTES:
                self.unfinished = {command.places for command in commands[at:]}
                break
            self.commands.append(command)
            self._bytes += size
        return fits

    def _anchors(self) -> set[int]:
        """Closing or deleting a task takes its subtasks along, also one that has yet to move away."""
        rows = self.board.db.execute(
            """WITH RECURSIVE anchored(task, above) AS (
                SELECT old.task, old.above FROM json_each(?) JOIN tasks ON number = value
                    JOIN todoist_pairs own ON own.task = number JOIN todoist_pairs old ON old.item = own.above
                    WHERE deleted IS NULL AND old.task IS NOT tasks.parent
                UNION SELECT old.task, old.above FROM anchored JOIN todoist_pairs old ON item = anchored.above
            ) SELECT task FROM anchored""",
            (json.dumps(self.link.queue),),
        )
        return {task for (task,) in rows}

    def _note_sending(self) -> None:
        """This is committed before the request, so that a lost answer can be made up for by a pull."""
        for task, card in {
            command.task: command.card for command in self.commands if command.card.name
        }.items():
            pair = pairs.of_task(self.board, task)
            if pair.gone:
                comments.note_lost(self.board, task)
            if not pair.exists:
                pair.item, pair.seen, pair.base, pair.gone = None, None, None, False
                pair.sent = pair.sent or [card.model_copy(update={"checked": False})]
            pair.sent += [] if card in pair.sent else [card]
            pair.save(self.board)
        for parent in {command.places for command in self.commands} - {0}:
            pair = pairs.of_task(self.board, parent)
            pair.placing = True
            pair.save(self.board)
