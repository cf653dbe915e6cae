import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from todori_core.clock import now
from todori_core.errors import TodoriError
from todori_core.memory.working_list import journal, places
from todori_core.memory.working_list.actions import Actions


def todo(here, *arguments, **options):
    return here.run("todo", *arguments, **options).output.rstrip("\n")


def test_init_starts_the_first_and_complete_the_next(here):
    assert todo(here, "init", "Parse", "Render") == "2 items, #1 to #2.\nIn progress: #1 Parse"
    todo(here, "update", 2, "--details", "Use jinja.\nEscape.")
    assert todo(here, "update", "--label", "writing tests") == "#1 Parse (writing tests): in_progress"
    assert todo(here, "complete") == "Completed #1 (1/2).\nIn progress: #2 Render\nUse jinja.\nEscape."
    assert todo(here) == "✓ #1 Parse\n▶ #2 Render"
    assert here.json("todo", "complete", "#2")["all_done"]
    assert [path.name for path in here.root.iterdir()] == [".hg"]


def test_only_complete_completes(here):
    todo(here, "init", "A", "B", "C")
    assert "#1 is pending again" in todo(here, "update", 2, "--status", "In Progress")
    todo(here, "complete", 3)
    todo(here, "complete", 3)
    assert todo(here) == "○ #1 A\n▶ #2 B\n✓ #3 C"


def test_placing_and_folders(here):
    todo(here, "init", "A", "B")
    assert "In progress: #3 A1" in todo(here, "add", "A1", "--parent", 1)
    todo(here, "add", "A0", "--before", 3)
    todo(here, "add", "C")
    todo(here, "move", 5, "--before", 1)
    assert todo(here) == "○ #5 C\n▾ #1 A [0/2]\n  ○ #4 A0\n  ▶ #3 A1\n○ #2 B"
    assert "is a folder" in todo(here, "complete", 1, code=1)
    assert "under itself" in todo(here, "move", 1, "--parent", 3, code=1)
    assert [item["id"] for item in here.json("todo", "list", "--parent", 1, "--status", "pending")] == [4]
    todo(here, "complete", 3)
    todo(here, "complete", 4)
    assert here.json("todo", "get", 1)["status"] == "completed"
    todo(here, "move", 2, "--parent", 1)
    assert here.json("todo", "get", 1)["status"] == "pending"
    assert here.json("todo", "delete", 1)["deleted"] == [1, 4, 3, 2]


def test_ids_are_never_reused(here):
    todo(here, "init", "A", "B")
    todo(here, "delete", 2)
    assert here.json("todo", "add", "C")["id"] == 3
    assert "in place of 2 unfinished" in todo(here, "init", "D")
    todo(here, "clear")
    assert here.json("todo", "add", "E")["id"] == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["init", "A", " "], "needs a title"),
        (["init", *["x"] * 1001], "at most 1,000"),
        (["add", "x" * 501], "at most 500"),
        (["add", "C", "--before", "9"], 'no item "9"'),
        (["add", "C", "--before", "1", "--parent", "2"], "#1 is not under #2"),
        (["update", "2", "--title", "New", "--label", "busy"], "not running"),
        (["update", "1"], "nothing to change"),
        (["list", "--status", "soon"], "pending, in_progress, completed"),
        (["delete", "one"], "no item"),
    ],
)
def test_a_refusal_changes_nothing(here, arguments, cause):
    todo(here, "init", "A", "B")
    assert cause in todo(here, *arguments, code=1)
    assert todo(here) == "▶ #1 A\n○ #2 B"


def test_the_follow_up_can_be_turned_off(here):
    here.run("config", "set", "follow_up", "off", "--user")
    todo(here, "init", "A", "B")
    assert todo(here, "complete") == "Completed #1 (1/2)."
    assert todo(here) == "✓ #1 A\n○ #2 B"


def test_each_conversation_has_its_own_whatever_its_id(here, monkeypatch):
    sessions = ["a/b", "a_b", "../../x", "a.b", ""]
    for session in sessions:
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session)
        assert here.json("todo", "add", "Mine")["id"] == 1
    assert len(list(Path(places.home()).glob("*.jsonl"))) == len(sessions)


def test_old_lists_expire(here):
    for session in ("old", "recent"):
        todo(here, "add", "A", "--session", session)
    os.utime(places.files_of("old")[0], (0, 0))
    todo(here, "add", "A")
    assert set(journal.stamps()) == {"recent", "talk"}


def test_a_list_of_another_shape_is_explained_and_left_alone(here):
    todo(here, "init", "A")
    path = Path(places.files_of("talk")[0])
    path.write_text(stored := path.read_text().replace('"details"', '"notes"'))
    assert "cannot read the working list" in todo(here, "add", "B", code=1)
    assert path.read_text() == stored


def test_a_line_cut_short_loses_only_itself(here):
    todo(here, "init", "A")
    with open(places.files_of("talk")[0], "a") as file:
        file.write('{"revision": 2, "items": [{"id"')
    todo(here, "add", "B")
    assert todo(here) == "▶ #1 A\n○ #2 B"


def test_a_home_that_cannot_be_written(here, isolated_user):
    (isolated_user / "claude").write_text("in the way")
    todo(here, "init", "A", "B")
    (isolated_user / "claude").unlink()
    todo(here, "complete")
    assert places.files_of("talk") == [os.path.join(places.home(), "talk.jsonl")]
    assert todo(here) == "✓ #1 A\n▶ #2 B"


def test_writers_at_once_lose_nothing(here):
    command = [sys.executable, "-m", "todori_core", "todo", "add"]
    writers = [subprocess.Popen([*command, f"Item {number}"], cwd=here.root) for number in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert [item["id"] for item in here.json("todo", "list")] == [*range(1, 9)]


def test_a_rewind_keeps_ids_used(here):
    todo(here, "init", "A")
    mark = now()
    while now() == mark:
        pass
    todo(here, "add", "B")
    journal.restore("talk", here.root, "talk", mark)
    todo(here, "add", "C")
    assert todo(here) == "▶ #1 A\n○ #3 C"


IDS = st.none() | st.integers(1, 8)
CALLS = st.one_of(
    st.tuples(st.just("add"), st.just([("Item", "")]), IDS, IDS),
    st.tuples(st.just("move"), IDS, IDS, IDS),
    st.tuples(st.sampled_from(["complete", "delete"]), IDS),
    st.tuples(st.just("update"), IDS, st.none(), st.none(), st.sampled_from(["pending", "in_progress"])),
)


@settings(max_examples=80)
@given(st.lists(CALLS, max_size=25))
def test_any_calls_leave_a_sound_list(here, calls):
    key = os.urandom(8).hex()
    actions = Actions(here.project, key)
    actions.init([(title, "") for title in "ABCD"])
    for name, *arguments in calls:
        before = journal.load(key)
        with suppress(TodoriError):
            getattr(actions, name)(*arguments)
        plan = journal.load(key)
        assert sorted(item.id for _, item in plan.tree()) == sorted(plan.items)
        assert plan.counts()["in_progress"] <= 1
        done = {item.id for item in plan.steps() if item.status == "completed"}
        assert done == set(plan.last_completed)
        assert name == "complete" or done <= set(before.last_completed)
