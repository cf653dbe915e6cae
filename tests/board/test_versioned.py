from dataclasses import dataclass, field

import pytest

from todori_core.board import records
from todori_core.board.versioned import Versioned, dropping
from todori_core.errors import TodoriError
from todori_core.languages.check import Check
from todori_core.todoist.state import Link


@dataclass
class Address:
    town: str = ""


@dataclass
class Shop(Versioned):
    upgrades = (lambda old: {**old, "name": old["title"]}, dropping("title"))

    name: str
    address: Address = field(default_factory=Address)


def test_a_record_comes_back_as_it_was():
    shop = Shop("Corner", Address("Leeds"))
    assert shop.to_document() == {"version": 3, "name": "Corner", "address": {"town": "Leeds"}}
    assert Shop.from_document(shop.to_document()) == shop


@pytest.mark.parametrize("document", [{"title": "Corner"}, {"version": 2, "name": "Corner", "title": "Old"}])
def test_an_earlier_version_is_upgraded(document):
    assert Shop.from_document(document) == Shop("Corner")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"version": 4, "name": "Corner"}, "A newer Todori wrote this board's Shop record"),
        ({"version": 3, "name": "Corner", "colour": "red"}, "'colour' is unknown"),
        ({"version": 3, "name": "Corner", "address": {"street": ""}}, "'street' is unknown"),
        ({"version": 3}, "'name'"),
        ({"name": "Corner"}, "it lacks 'title'"),
        ({"version": "3", "name": "Corner"}, "cannot be read"),
        ({"version": 3, "name": "Corner", "address": None}, "cannot be read"),
        (["Corner"], "cannot be read"),
    ],
)
def test_a_record_that_cannot_be_read_gives_a_clear_error(document, cause):
    with pytest.raises(TodoriError, match=cause):
        Shop.from_document(document)


def test_so_does_a_check_that_a_unit_holds():
    with pytest.raises(TodoriError, match="Check record cannot be read"):
        Check.from_json({"title": "pytest"})


def test_the_link_to_todoist_is_such_a_record(board):
    records.save(board, "todoist", "link", {"project": "7", "held": {"too long": ["T1"]}})
    Link.load(board).save(board)
    assert (Link.load(board).project, Link.load(board).held) == ("7", {"T1": "too long"})
    records.save(board, "todoist", "link", {"projekt": "7"})
    with pytest.raises(TodoriError, match="'projekt' is unknown"):
        Link.load(board)
