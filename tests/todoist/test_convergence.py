"""Two boards and a person edit one project while requests fail. All three must end up the same."""

import os
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.todoist.helpers import PROJECT, Phone
from tests.todoist.standin.account import Refused
from tests.todoist.standin.server import TOKEN, Fault
from todori_core.board import changes, columns, history, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import STATUSES
from todori_core.errors import TodoriError
from todori_core.todoist import client, footers, mirror, pairs
from todori_core.todoist.client import Client, Trouble
from todori_core.todoist.state import Link
from todori_core.todoist.syncing import Sync

COLUMNS = ["Backlog", "Sprint", "QA", "Done", "Icebox"]
EXAMPLES = int(os.environ.get("CONVERGENCE_EXAMPLES", 100))


class Killed(BaseException):
    pass


class MortalClient(Client):
    """Dies at its nth request, just before sending it or just after the answer."""

    fuse = None

    def sync(self, *arguments, **options):
        self._burn()
        reply = super().sync(*arguments, **options)
        self._burn()
        return reply

    def _burn(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                raise Killed


class World:
    def __init__(self, server, connection, dice):
        server.reset()
        self.server, self.connection, self.dice, self.phone = server, connection, dice, Phone(server)
        self.account = server.account
        self.account.replays_mapping = dice.random() < 0.5
        self.account.terse = dice.random() < 0.3
        project = self.account.project_add(PROJECT)
        self.boards = [Board(None), Board(None)]
        self.count, self.born, self.said, self.log = 0, [], [], []
        self.deleted = False
        for board in self.boards:
            Link(project, active=True).save(board)
            self.sync(board)

    def word(self):
        self.count += 1
        return f"w{self.count}."

    def url(self):
        return f"https://example.com/{self.word()}html"

    def birth(self):
        """A task's first word never changes, so it can be followed everywhere."""
        self.born.append(self.word())
        return self.born[-1]

    def sync(self, board, fuse=None):
        self.connection.fuse = fuse
        run = Sync(board, self.connection)
        with suppress(Trouble, Killed):
            run.pull()
            run.push()
        self.server.faults.clear()

    def troubled_sync(self, board):
        dice = self.dice
        faults = [
            Fault(lose_reply=True, writes_only=True),
            Fault(refuse={dice.randrange(4), dice.randrange(8)}, writes_only=True),
            Fault(refuse={dice.randrange(4)}, lose_reply=True, writes_only=True),
            Fault(stop_after=dice.randrange(5), writes_only=True),
            Fault(status=dice.choice([429, 503]), writes_only=dice.random() < 0.5),
        ]
        self.server.faults += dice.choices(faults, k=dice.randrange(3))
        fuse = dice.choice([None, None, dice.randrange(6)])
        self.log.append(("sync", self.boards.index(board), [*self.server.faults], fuse))
        self.sync(board, fuse)

    def edit_board(self, board):
        dice, tasks = self.dice, list(queries.select(board))
        if len(tasks) < 2:
            changes.add(board, title=self.birth())
            return
        task, other = dice.sample(tasks, 2)
        number = task.number
        edits = {
            "add": lambda: changes.add(board, title=self.birth(), criteria=[self.word()]),
            "subtask": lambda: changes.add(board, title=self.birth(), parent=number),
            "title": lambda: changes.edit(board, number, title=f"{task.title.split()[0]} {self.word()}"),
            "text": lambda: changes.edit(board, number, description=self.word(), criteria=[self.url()]),
            "priority": lambda: changes.edit(board, number, priority=dice.randrange(101)),
            "tags": lambda: changes.edit(board, number, tags=dice.sample("abc", dice.randrange(3))),
            "details": lambda: changes.edit(board, number, details={"files": [self.word()]}),
            "order": lambda: changes.edit(board, number, position=dice.randrange(4) if task.parent else 0),
            "move": lambda: moves.move(
                board, task.root, columns.resolve(board, dice.choice(COLUMNS), create=True)
            ),
            "status": lambda: moves.set_status(board, number, dice.choice(STATUSES)),
            "parent": lambda: moves.set_parent(board, number, dice.choice([None, other.number])),
            "after": lambda: changes.set_dependencies(board, number, {*task.depends_on} ^ {other.number}),
            "comment": lambda: changes.comment(board, number, self.remark(task.title)),
            "delete": lambda: self.delete(moves.delete, board, number),
        }
        self.attempt(edits, self.boards.index(board), task.title, other.title)

    def edit_todoist(self):
        dice, account, items = self.dice, self.account, self.phone.items()
        if len(items) < 2:
            self.phone.add(self.birth())
            return
        item, other = dice.sample(items, 2)
        id, section = item["id"], dice.choice(self.phone.sections())
        edits = {
            "add": lambda: self.phone.add(self.birth(), section=dice.choice([None, section])),
            "subtask": lambda: account.item_add(self.birth(), parent_id=id),
            "title": lambda: account.item_update(id, content=f"{item['content'].split()[0]} {self.word()}"),
            "prefix": lambda: account.item_update(id, description=f"{self.word()}\n\n{item['description']}"),
            "rewrite": lambda: self.is_unanswered(item) or account.item_update(id, description=self.word()),
            "page titles": account.fetch_page_titles,
            "flag": lambda: account.item_update(id, priority=dice.randint(1, 4)),
            "labels": lambda: account.item_update(id, labels=dice.sample("abc", dice.randrange(3))),
            "move": lambda: account.item_move(id, section_id=self.phone.section(section)),
            "indent": lambda: account.item_move(id, parent_id=other["id"]),
            "tick": lambda: (account.item_uncomplete if item["checked"] else account.item_complete)(id),
            "comment": lambda: account.note_add(id, self.remark(item["content"])),
            "delete": lambda: self.delete(account.item_delete, id),
        }
        self.attempt(edits, "phone", item["content"], other["content"])

    def is_unanswered(self, item):
        """With no id, footer or title left to go by, its board could not know it again."""
        unanswered = [pair for board in self.boards for pair in pairs.select(board, "item IS NULL")]
        return any(pair.name == footers.split(item["description"])[1] for pair in unanswered)

    def attempt(self, edits, *context):
        kind = self.dice.choice([*edits])
        self.log.append((kind, *context))
        with suppress(TodoriError, Refused):
            edits[kind]()

    def remark(self, title):
        self.said.append((title.split()[0], self.word()))
        return self.said[-1][1]

    def delete(self, how, *arguments):
        if self.dice.random() < 0.5:
            self.deleted = True
            how(*arguments)

    def play(self, steps):
        for _ in range(steps):
            board, turn = self.dice.choice(self.boards), self.dice.random()
            if turn < 0.45:
                self.edit_board(board)
            elif turn < 0.65:
                self.edit_todoist()
            else:
                self.troubled_sync(board)

    def settle(self):
        for _ in range(5):
            before = self.account.revision
            for board in self.boards:
                self.sync(board)
            if self.account.revision == before and not any(map(mirror.waiting, self.boards)):
                return
        pytest.fail(f"The boards never come to rest: {[*map(mirror.waiting, self.boards)]}")


def without_page_title(criterion):
    """A board that never saw the URL bare takes the link as it finds it."""
    return criterion.removeprefix("[A page](").removesuffix(")")


def view(board):
    tasks = {task.number: task for _, task in queries.as_tree(queries.select(board))}
    assert len({task.title.split()[0] for task in tasks.values()}) == len(tasks), "a task was doubled"
    return {
        task.title: {
            "text": (task.description, [*map(without_page_title, task.criteria)], task.details),
            "priority": task.priority,
            "tags": sorted(task.tags),
            "status": task.status,
            "column": task.column,
            "parent": task.parent and tasks[task.parent].title,
            "open": [x.title for x in tasks.values() if x.parent == task.number and not x.closed],
            "after": sorted(tasks[number].title for number in task.depends_on),
            "comments": sorted(comment["text"] for comment in task.comments),
        }
        for task in tasks.values()
    }


def check_todoist(world, tasks):
    phone, account = world.phone, world.account
    assert sorted(phone.titles()) == sorted(tasks)
    for title, task in tasks.items():
        item = phone.item(title)
        assert item["checked"] == (task["status"] in ("done", "cancelled"))
        assert item["parent_id"] == (task["parent"] and phone.id(task["parent"]))
        assert sorted(item["labels"]) == task["tags"]
        assert phone.titles(parent_id=item["id"], checked=False) == task["open"]
        assert all(word in item["description"] for word in [*task["text"][0].split(), *task["text"][1]])
        assert sorted(footers.split(text)[0] for text in phone.comments(title)) == task["comments"]
        if not item["checked"] and item["section_id"] and not item["parent_id"]:
            assert account.get("sections", item["section_id"])["name"] == task["column"]


def check_nothing_lost(world, tasks):
    by_birth = {title.split()[0]: task for title, task in tasks.items()}
    if not world.deleted:
        assert sorted(by_birth) == sorted(world.born)
    for birth, remark in world.said:
        assert birth not in by_birth or by_birth[birth]["comments"].count(remark) == 1
    # A board's own text gives way only to another's, never to an older one of its own.
    for board in world.boards:
        for task in queries.select(board):
            own = set()
            for event in history.of_task(board, task.number):
                if event.kind == "restored":  # from another board's copy, which may be older
                    own.clear()
                if title := event.data.get("title"):
                    assert event.actor == "user" or title[1] not in own
                    own |= {title[1]} if event.actor == "user" else set()


def test_two_boards_and_todoist_converge(server, monkeypatch):
    monkeypatch.setattr(client.time, "sleep", lambda seconds: None)

    @settings(max_examples=EXAMPLES)
    @given(st.integers(1, EXAMPLES))
    def converges(seed):
        monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)  # ties are broken by UUID
        monkeypatch.setattr(client, "ATTEMPTS", 1 + seed % 2)
        world = World(server, connection, random.Random(seed))
        world.play(15 + seed % 56)
        world.settle()
        first, second = map(view, world.boards)
        assert first == second
        check_todoist(world, first)
        check_nothing_lost(world, first)
        server.requests.clear()
        world.sync(world.boards[0])
        assert len(server.requests) == 1

    with MortalClient(TOKEN) as connection:
        converges()
