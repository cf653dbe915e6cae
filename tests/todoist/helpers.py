"""A linked machine, and the person with the phone."""

import yaml
from keyring.backend import KeyringBackend

from tests.support.repository import Repository
from tests.todoist.standin.account import COLLEAGUE, ME
from todori_core.todoist import mirror

PROJECT = "Shop"


class MemoryKeyring(KeyringBackend):
    priority = 0.1

    def __init__(self):
        super().__init__()
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


class Machine(Repository):
    def link(self, *flags):
        self.run("link", PROJECT, "--create", "--yes", *flags)
        return self

    def board(self):
        return self.project.open_board()

    def catch_up(self, **options):
        with self.board() as board:
            return mirror.catch_up(self.project, board, **options)

    def waiting(self):
        with self.board() as board:
            return mirror.waiting(board)

    def add(self, title, *flags):
        return self.json("add", title, *flags)["id"]

    def titles(self):
        return sorted(task["title"] for task in self.tasks().values())

    def task(self, title):
        (found,) = [task for task in self.tasks().values() if task["title"] == title]
        return found

    def store_plan(self, stories=2, *flags):
        self.write({".todori/plans/shop.yaml": plan(stories)})
        return self.run("ticket", ".todori/plans/shop.yaml", *flags)


def plan(count):
    stories = [
        {
            "key": f"s{n}",
            "title": f"Story {n}",
            "role": "shopper",
            "goal": f"to do thing {n}",
            "benefit": "I save time",
            "area": "wishlist",
            "priority": 70 + n,
            "files": [f"shop/s{n}.py"],
            "after": ["s1"] if n == 2 else [],
            "criteria": [f"Saving item {n} twice keeps one entry", f"An unknown item {n} is refused"],
            "subtasks": [{"layer": x, "title": f"{x} of {n}"} for x in ("db", "api", "ui", "tests")],
        }
        for n in range(1, count + 1)
    ]
    return yaml.safe_dump({"title": "Wishlist", "decisions": ["Lists are private"], "stories": stories})


class Phone:
    """Todoist as a person uses it. Tasks and sections are named by their titles."""

    def __init__(self, server):
        self.server = server

    @property
    def account(self):
        return self.server.account

    @property
    def project(self):
        return self.account.live("projects", name=PROJECT)[0]["id"]

    def share(self):
        self.account.change(self.account.get("projects", self.project), is_shared=True)

    def act_as_colleague(self, yes=True):
        self.account.user = COLLEAGUE if yes else ME

    def items(self, **wanted):
        return self.account.live("items", project_id=self.project, **wanted)

    def titles(self, **wanted):
        return [item["content"] for item in self.items(**wanted)]

    def item(self, title):
        (found,) = self.items(content=title)
        return found

    def id(self, title):
        return self.item(title)["id"]

    def section(self, name):
        return self.account.live("sections", project_id=self.project, name=name)[0]["id"]

    def sections(self):
        return [section["name"] for section in self.account.live("sections", project_id=self.project)]

    def comments(self, title):
        return [note["content"] for note in self.account.live("notes", item_id=self.id(title))]

    def add(self, title, section=None, parent=None, **values):
        place = {"section_id": section and self.section(section), "parent_id": parent and self.id(parent)}
        return self.account.item_add(title, None if parent else self.project, **place, **values)

    def edit(self, title, **values):
        self.account.item_update(self.id(title), **values)

    def reword(self, title, old, new):
        assert old in self.item(title)["description"]
        self.edit(title, description=self.item(title)["description"].replace(old, new, 1))

    def move(self, title, section):
        self.account.item_move(self.id(title), section_id=self.section(section))

    def indent(self, title, parent):
        self.account.item_move(self.id(title), parent_id=self.id(parent))
