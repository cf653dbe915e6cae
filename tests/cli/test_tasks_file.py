"""Once tasks.yaml exists, neither it nor the board falls behind in silence."""

import pytest

from tests.support.repository import Repository

FILE = ".todori/tasks.yaml"
TAKE_IN, BEHIND = f"todori import {FILE}", "is behind the board"


@pytest.fixture
def shared(repo):
    repo.run("add", "One")
    share(repo)
    return repo


def share(repo):
    repo.run("export")
    repo.git("add", FILE)
    repo.git("commit", "-qm", "Share the board")


def test_a_teammates_tasks_are_said_to_wait_until_they_are_taken_in(shared, tmp_path):
    shared.git("clone", "-q", ".", tmp_path / "mate")
    mate = Repository(tmp_path / "mate")
    assert mate.json("status")["notes"] == []
    shared.run("add", "Two")
    share(shared)
    mate.git("pull", "-q")

    assert f"Changes to 1 task wait in {FILE}" in mate.run("list").stderr
    assert TAKE_IN in mate.run("show", "Two", code=1).stderr
    assert TAKE_IN in mate.json("status")["notes"][0]
    assert not mate.run("import", FILE).stderr

    assert (len(mate.tasks()), mate.json("status")["notes"]) == (2, [])


def test_a_hand_edit_waits_and_a_change_of_layout_does_not(shared):
    text = shared.read(FILE)
    shared.write({FILE: b"\xef\xbb\xbf# Ours\r\n" + text.replace("\n", "\r\n").encode()})
    assert not shared.run("next").stderr
    shared.write({FILE: text.replace("title: One", "title: Uno")})
    assert TAKE_IN in shared.run("next").stderr
    assert shared.tasks()["T1"]["title"] == "One"
    assert not shared.run("export").stderr


def test_status_says_when_the_file_is_behind_also_an_older_one(shared):
    assert BEHIND not in shared.run("status").stdout
    shared.run("edit", "T1", "--title", "Newer")
    assert BEHIND in shared.run("status").stdout
    shared.run("export")
    assert BEHIND not in shared.run("status").stdout
    shared.git("checkout", FILE)
    assert not shared.run("list").stderr
    assert BEHIND in shared.run("status").stdout


@pytest.mark.parametrize("addition", ["<<<<<<< HEAD\n", "tasks: [\n"])
def test_a_file_that_cannot_be_read_is_named_and_stops_nothing(shared, addition):
    shared.write({FILE: shared.read(FILE) + addition})
    assert f"cannot be read: {FILE}, line" in shared.run("add", "Two").stderr
