"""Storing a plan, and storing it again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.planning.plans import plan, store, story, subtasks
from todori_core.board import changes, moves
from todori_core.planning.merge import digest, merged_list

PARTS = subtasks(tests="Cover saving twice", db="Add the wishlist table", api="Add the endpoint")


def actions(report):
    return {entry["key"]: entry["action"] for entry in report["stories"]}


def children(repo, parent="T1"):
    return [(task["id"], task["title"]) for task in repo.tasks().values() if task["parent"] == parent]


def test_a_story_is_stored_with_its_subtasks_in_layer_order(repo):
    save = story("save", subtasks=PARTS, priority="high", files=["a.py"], decisions=["Own"], routes=["saved"])
    store(repo, story("see", after=["SAVE"]), save, decisions=["Shared"], options=["--column", "Next up"])

    tasks = repo.tasks()
    assert tasks["T1"]["depends_on"] == ["T2"]
    assert tasks["T2"]["description"] == "As a shopper, I want to save, so that I find it again."
    assert tasks["T2"]["priority"] == 75
    details = {"files": ["a.py"], "decisions": ["Shared", "Own"], "routes": ["/saved"], "key": "save"}
    assert tasks["T2"]["details"].items() >= details.items()
    assert [tasks[child]["details"]["layer"] for child, _ in children(repo, "T2")] == ["db", "api", "tests"]
    assert {task["column"] for task in tasks.values()} == {"Next up"}


def test_ten_stories_come_back_in_under_a_kilobyte(repo):
    parts = [*PARTS, *subtasks(ui="Add the button")]
    stories = [
        story(f"s{n}", title=f"Save item number {n} to the wishlist for later", subtasks=parts)
        for n in range(10)
    ]
    repo.write({"plan.yaml": plan(*stories)})

    assert len(repo.run("ticket", "plan.yaml").stdout_bytes) < 1_000
    assert len(repo.tasks()) == 50


def test_the_same_plan_again_changes_nothing(repo):
    stories = story("a", subtasks=PARTS, priority=0), story("b", after=["a"], area="x")
    store(repo, *stories)
    repo.run("move", "T1", "QA")
    before = repo.tasks()

    assert set(actions(store(repo, *stories)).values()) == {"unchanged"}
    assert repo.tasks() == before


def test_a_dry_run_shows_the_difference_and_stores_nothing(repo):
    store(repo, story("a"), options=["--dry-run"])
    assert not repo.project.board_path.exists()
    store(repo, story("a"), story("gone"))
    repo.run("done", "T1")
    before = repo.tasks()
    repo.write({"plan.yaml": plan(story("a", criteria=["Other"]), story("new"))})

    lines = repo.run("ticket", "plan.yaml", "--dry-run", "--column", "Next").stdout.splitlines()

    assert lines[:3] == [
        "Dry run, nothing stored. Wishlist: 1 added to Next, 1 reopened",
        "+ Story new",
        "~ T1 a reopened: criteria",
    ]
    assert lines[3].startswith("? T2 gone left the plan")
    assert repo.tasks() == before
    assert repo.json("add", "Next id")["id"] == "T3"


def test_peoples_edits_stay_and_the_plans_changes_arrive(repo):
    store(repo, story("a", criteria=["One", "Two", "Three"], area="old"), story("b"))
    repo.run("add", "By hand")
    repo.run("edit", "T1", "--title", "Mine", "-p", "90", "--after", "T3", "--tag", "x")
    repo.run("edit", "T1", "-c", "One, reworded", "-c", "Two", "-c", "Three")
    repo.run("move", "T1", "Sprint")
    changed = story("a", title="Theirs", goal="to fly", criteria=["One", "Two", "Four"], after=["b"])

    report = store(repo, changed, story("b"))

    task = repo.tasks()["T1"]
    assert (task["title"], task["priority"], task["tags"], task["column"]) == ("Mine", 90, ["x"], "Sprint")
    assert task["criteria"] == ["One, reworded", "Two", "Four"]
    assert task["depends_on"] == ["T2", "T3"]
    assert "to fly" in task["description"]
    assert not task["details"]["area"]
    assert report["stories"][0]["kept"][0] == 'title (the plan has "Theirs")'
    assert store(repo, changed, story("b"))["stories"][0]["kept"] == ['title (the plan has "Theirs")']


def test_a_dependency_that_a_person_removed_stays_removed(repo):
    store(repo, story("a"), story("b"), story("c", after=["a"]))
    repo.run("edit", "T3", "--not-after", "T1")

    store(repo, story("a"), story("b"), story("c", after=["a", "b"]))

    assert repo.tasks()["T3"]["depends_on"] == ["T2"]


def test_a_dependency_can_be_turned_around(repo):
    store(repo, story("a"), story("b", after=["a"]))

    store(repo, story("a", after=["b"]), story("b"))

    assert {id: task["depends_on"] for id, task in repo.tasks().items()} == {"T1": ["T2"], "T2": []}


def test_a_cycle_through_the_board_stores_nothing(repo):
    store(repo, story("a"))
    repo.run("add", "By hand", "--after", "T1")
    before = repo.tasks()
    repo.write({"plan.yaml": plan(story("a", after=["T2"]), story("b"))})

    assert "T1 → T2 → T1" in repo.run("ticket", "plan.yaml", code=1).stderr
    assert repo.tasks() == before


@pytest.mark.parametrize("column", ["QA", "Done"])
def test_a_built_story_is_reopened_only_when_it_asks_for_more(repo, column):
    store(repo, story("a", criteria=["One", "Two"], subtasks=PARTS))
    with repo.project.open_board() as board:
        moves.move(board, 1, column, proof="built")

    cosmetic = store(repo, story("a", title="Better", criteria=["Two.", "One"], subtasks=PARTS))
    assert actions(cosmetic) == {"a": "updated"}
    assert (repo.tasks()["T1"]["column"], repo.tasks()["T1"]["proof"]) == (column, "built")

    assert actions(store(repo, story("a", criteria=["One", "Three"], subtasks=PARTS[:2]))) == {
        "a": "reopened"
    }
    tasks = repo.tasks()
    assert {(task["column"], task["proof"]) for task in tasks.values()} == {("Backlog", None)}
    assert [task["status"] for task in tasks.values()] == ["pending", "pending", "cancelled", "pending"]


def test_a_story_that_is_stored_as_done_leaves_no_subtask_open(repo):
    store(repo, story("a", subtasks=PARTS), options=["--column", "done"])

    assert {(task["column"], task["status"]) for task in repo.tasks().values()} == {("Done", "done")}


def test_a_plan_with_a_new_title_is_told_of_the_old_one(repo):
    store(repo, story("save"))

    (warning,) = store(repo, story("save"), title="Wishlist v2", options=["--dry-run"])["warnings"]

    assert warning["text"].endswith("keep the plan's title: Wishlist")


def test_stories_that_left_or_were_removed_are_reported_and_left_alone(repo):
    store(repo, story("left"), story("removed"), story("cancelled"))
    repo.run("edit", "T3", "--status", "cancelled")
    with repo.project.open_board() as board:
        moves.delete(board, 2)

    report = store(repo, story("removed"), story("cancelled", criteria=["New"], after=["removed"]))

    assert actions(report) == {"removed": "removed", "cancelled": "updated", "left": "left"}
    assert {id: task["status"] for id, task in repo.tasks().items()} == {"T1": "pending", "T3": "cancelled"}


def test_subtasks_keep_their_ids_through_rewording_and_additions(repo):
    store(repo, story("a", subtasks=PARTS))
    repo.run("edit", "T4", "--title", "My own words")
    repo.run("add", "By hand", "--parent", "T1")
    parts = subtasks(db="Add the wishlist table and index", ui="Add the button", tests="Cover saving twice")

    report = store(repo, story("a", subtasks=parts))

    assert report["stories"][0]["changed"] == ["subtasks +1 ~1 -1"]
    assert repo.json("show", "T1")["subtasks"] == ["T2", "T6", "T4", "T5"]
    assert dict(children(repo)) == {
        "T2": "Add the wishlist table and index",
        "T6": "Add the button",
        "T4": "My own words",
        "T5": "By hand",
    }


def test_a_dropped_subtask_that_someone_wrote_on_stays(repo):
    store(repo, story("a", subtasks=PARTS))
    with repo.project.open_board() as board:
        changes.comment(board, 2, "Half done")

    report = store(repo, story("a"))

    assert children(repo) == [("T2", "Add the wishlist table")]
    assert report["stories"][0]["kept"] == ["subtasks (the plan dropped one that was worked on)"]


letters = st.lists(st.sampled_from("abcdefg"), unique=True)


@given(letters, letters, letters)
def test_a_merge_keeps_both_sides_changes(base, planned, current):
    merged = merged_list(planned, current, [digest(item) for item in base])

    removed = set(base) - set(planned) | set(base) - set(current)
    assert sorted(merged) == sorted({*planned, *current} - removed)
    assert merged_list(planned, merged, [digest(item) for item in planned]) == merged


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"subtasks": subtasks(db="Add the table")}, "horizontal slice"),
        ({"subtasks": subtasks(tests="Cover the cart"), "kind": "chore"}, None),
        ({"files": ["a.py", "b.py", "c.py"]}, "too large for the smallest sprint"),
        ({"title": "Save item for later"}, "near duplicate of T1"),
        ({"title": "Remove an item saved for later"}, None),
    ],
)
def test_weak_stories_are_stored_with_a_warning(repo, fields, warning):
    repo.write(dict.fromkeys(["a.py", "b.py", "c.py"], "x" * 200_000))
    repo.run("add", "Save an item for later")

    found = [entry["text"] for entry in store(repo, story("a", **fields))["warnings"]]

    assert [warning in text for text in found] == ([True] if warning else [])
    assert "T2" in repo.tasks()


def test_a_plan_is_a_draft_until_it_is_stored_as_it_reads(repo):
    path = ".todori/plans/wishlist.yaml"
    states = []
    for decisions in (["One"], ["One", "Two"]):
        repo.write({path: plan(story("a"), decisions=decisions)})
        states += [entry["state"] for entry in repo.json("plans")]
        repo.run("ticket", path)
        states += [entry["state"] for entry in repo.json("plans")]

    assert states == ["draft", "stored", "draft", "stored"]
    assert repo.tasks()["T1"]["details"]["decisions"] == ["One", "Two"]
