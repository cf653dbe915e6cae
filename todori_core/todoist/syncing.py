"""One sync: a pull, then batches until nothing is left to send."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.errors import TodoriError
from todori_core.text import abridged, counted
from todori_core.todoist import answers, credentials, pairs, reading, surroundings
from todori_core.todoist.client import LATER, Client, Trouble
from todori_core.todoist.outbox import Batch
from todori_core.todoist.pulling import Pull
from todori_core.todoist.resources import Reply
from todori_core.todoist.state import ACTOR, MAX_COMMANDS, Link, require_link
from todori_core.workspace.files import locked
from todori_core.workspace.project import Project

TRIES = 3  # for one command in one sync


@dataclass
class Report:
    pulled: set[int] = field(default_factory=set)
    pushed: set[int] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        summary = f"{counted(len(self.pulled), 'task')} came from Todoist, and {len(self.pushed)} went to it."
        return [
            summary if self.pulled or self.pushed or self.held else "Nothing to exchange.",
            *abridged(self.remarks, 5, "And {} more of the kind."),
        ]


def sync(
    project: Project, board: Board, *, pull: bool = True, push: bool = True, patient: bool = True
) -> Report:
    """Raises TodoriError if Todoist cannot be used. What was done until then is kept."""
    with only_sync(project, 60 if patient else 5), noting_trouble(board):
        require_link(board)
        token = credentials.require_token(60 if patient else credentials.KEYRING_SECONDS)
        with Client(token, patient=patient) as client:
            run = Sync(board, client)
            if pull:
                run.pull()
            if push:
                run.push()
    return run.report


@contextmanager
def only_sync(project: Project, seconds: float) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(project.state_dir / "todoist.lock", seconds))
        except TimeoutError:
            raise TodoriError("Another sync with Todoist is still running.", LATER) from None
        yield


@contextmanager
def noting_trouble(board: Board) -> Iterator[None]:
    """Keep the reason for `todori status`."""
    try:
        yield
    except TodoriError as error:
        with _changing(board) as link:
            link.trouble = str(error)
            link.quiet_until = time.time() + error.retry_after if isinstance(error, Trouble) else 0
        raise


@contextmanager
def _changing(board: Board) -> Iterator[Link]:
    with board.transaction(ACTOR):
        link = Link.load(board)
        yield link
        if link.project:
            link.save(board)


class Sync:
    def __init__(self, board: Board, client: Client) -> None:
        self.board, self.client, self.report = board, client, Report()
        self._failures = 0  # of writes, in a row

    def pull(self) -> None:
        reply = reading.changes(self.client, self.board, Link.load(self.board))
        with _changing(self.board) as link:
            self.merge(link, reply)

    def merge(self, link: Link, reply: Reply, *, linking: bool = False) -> None:
        pull = Pull(self.board, link, reply, linking)
        pull.run()
        self.report.pulled |= link.changed(self.board)
        self.report.remarks += pull.remarks

    def push(self) -> None:
        tries: Counter[object] = Counter()
        skipped: set[int] = set()
        while batch := self._next_batch(skipped):
            reply = self._send(batch)
            if reply is None:
                self.pull()  # the next batch starts from what Todoist holds now
                continue
            refused = self._take_answers(batch, reply, skipped)
            for command in batch.commands:
                signature = (command.kind, command.task, command.comment, command.args.get("name"))
                tries[signature] += 1
                if tries[signature] >= TRIES or (command.task in refused and answers.are_final(batch, reply)):
                    skipped.add(command.task)
            self.report.pushed |= {command.task for command in batch.commands} - refused - {0}
            if seconds := answers.retry_after(batch, reply):
                pause = Trouble(f"Todoist asks for a pause of {seconds:.0f} s.", LATER, 429, seconds)
                self.client.wait_out(pause, failures=0)
                self.pull()
        self.report.held = Link.load(self.board).held_lines()

    def _send(self, batch: Batch) -> Reply | None:
        """None if it failed in a way that may pass, and the time for another try has come."""
        commands = [command.as_json() for command in batch.commands]
        try:
            reply = reading.after_writing(self.client, self.board, batch.link, commands)
        except Trouble as trouble:
            self._prepare_another_try(trouble, len(commands))
            return None
        self._failures = 0
        return reply

    def _prepare_another_try(self, trouble: Trouble, size: int) -> None:
        """Raises the trouble if there is to be none in this sync. A smaller size holds for the next too."""
        if not trouble.may_pass:
            raise trouble
        # A request that takes Todoist too long may also end in another error, or in none.
        keeps_failing = self._failures > 0 and trouble.status != 429
        if size > 1 and (trouble.is_timeout or keeps_failing):
            with _changing(self.board) as link:
                link.batch_size = size // 2
        if trouble.is_timeout and not self.client.patient:
            raise trouble  # a skill does not sit through a second one
        if size == 1 or not trouble.is_timeout:
            self._failures += 1
        self.client.wait_out(trouble, self._failures)

    def _next_batch(self, skipped: set[int]) -> Batch | None:
        with _changing(self.board) as link:
            surroundings.follow_roles(self.board, link)
            batch = Batch(self.board, link, skipped)
            if not batch.commands:
                link.batch_size = MAX_COMMANDS
        return batch if batch.commands else None

    def _take_answers(self, batch: Batch, reply: Reply, skipped: set[int]) -> set[int]:
        board = self.board
        with _changing(board) as link:
            refused = answers.take(board, link, batch, reply)
            subtasks = answers.moved_subtasks(board, batch, reply)
            self.merge(link, reply)
            answers.mark_left_behind(board, link, subtasks)
            for command in batch.commands:
                link.held.pop(task_id(command.task), None)
                unseen = command.kind == "item_add" and not pairs.of_task(board, command.task).item
                if unseen and command.task not in refused:
                    skipped.add(command.task)  # it is there, so wait for the next pull to show it
            link.held |= {task_id(task): reason for task, reason in refused.items() if task}
            link.queue += refused.keys() - {0}
        return set(refused)
