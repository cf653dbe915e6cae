"""What a person sees on each side."""

import pytest

from todori_core.board import changes, history, moves, queries
from todori_core.todoist import footers

SHARED = ("uuid", "title", "description", "criteria", "status", "column", "priority", "tags", "details")


def portable(machine):
    tasks = machine.tasks()
    return {
        task["title"]: (
            {name: task[name] for name in SHARED},
            task["parent"] and tasks[task["parent"]]["title"],
            [tasks[needed]["title"] for needed in task["depends_on"]],
        )
        for task in tasks.values()
    }


@pytest.fixture
def planned(laptop):
    laptop.store_plan()
    laptop.run("sync")
    return laptop


def test_a_story_reads_well(planned, phone):
    story = phone.item("Story 2")

    assert footers.split(story["description"])[0] == (
        f"{planned.task('Story 2')['description']}\n\n**Acceptance criteria**\n"
        "- Saving item 2 twice keeps one entry\n- An unknown item 2 is refused"
    )
    assert "[Todori · after 1 other](todori://" in story["description"]
    assert (story["labels"], story["priority"], story["section_id"]) == (
        ["wishlist"],
        3,
        phone.section("Backlog"),
    )
    assert phone.titles(parent_id=story["id"]) == ["db of 2", "api of 2", "ui of 2", "tests of 2"]
    assert phone.item("db of 2")["labels"] == ["db"]


def test_everything_but_proof_reaches_a_second_machine(planned, desktop):
    planned.run("edit", "Story 2", "--status", "blocked", "--priority", "3", "-t", "wishlist", "-t", "x y")
    planned.run("edit", "ui of 2", "--status", "cancelled")
    planned.run("done", planned.add("Finished"))
    with planned.board() as board:
        moves.move(board, queries.find(board, "Story 1").number, "QA", proof="built")
    planned.run("sync")

    desktop.link()

    assert portable(desktop) == portable(planned)
    assert (planned.task("Story 1")["proof"], desktop.task("Story 1")["proof"]) == ("built", None)


def test_a_claim_holds_on_another_machine_with_the_same_branch(laptop, desktop):
    laptop.add("Only one", "--column", "Sprint")
    laptop.run("claim", "main")
    laptop.run("sync")

    assert desktop.link().task("Only one")["assignee"].startswith("main on board ")
    assert laptop.task("Only one")["assignee"] == "main"


@pytest.mark.parametrize(
    "typed",
    [
        "It is slow.\n\nAcceptance criteria:\n- Under a second\n- No errors",
        "It is slow.\r\n## ACCEPTANCE CRITERIA\r\n\r\n1. Under a\r\n   second\r\n2) No errors\r\n",
        "**Done when:**\n* [ ] Under a second\n* [x] No errors\n\nIt is slow.",
    ],
)
def test_a_task_typed_by_hand_is_a_ticket_and_keeps_its_layout(laptop, phone, server, typed):
    phone.add("Speed up search", "Sprint", description=typed, priority=4, labels=["perf"])
    phone.add("Measure first", parent="Speed up search")
    server.requests.clear()

    laptop.run("sync")

    task = laptop.task("Speed up search")
    assert (task["description"], task["criteria"]) == ("It is slow.", ["Under a second", "No errors"])
    assert (task["column"], task["priority"], task["tags"]) == ("Sprint", 90, ["perf"])
    assert laptop.task("Measure first")["parent"] == task["id"]
    assert server.commands() == []

    laptop.run("claim")
    laptop.run("sync")
    assert phone.item("Speed up search")["description"].startswith(typed.replace("\r", "").strip())


def test_fields_that_are_not_ours_are_left_alone(planned, phone):
    due = {"date": "2030-01-01", "string": "every day", "is_recurring": True}
    phone.edit("Story 1", due=due, responsible_uid="1000002", labels=["wishlist", "errand"])

    planned.run("edit", "Story 1", "--tag", "urgent")
    planned.run("done", "Story 1")
    planned.run("sync")
    planned.run("sync")

    item = phone.item("Story 1")
    assert (item["due"], item["responsible_uid"], item["checked"]) == (due, "1000002", False)
    assert (item["labels"], item["section_id"]) == (["errand", "urgent", "wishlist"], phone.section("Done"))
    assert planned.task("Story 1")["status"] == "done"

    phone.move("Story 1", "Sprint")
    planned.run("sync")
    assert planned.task("Story 1")["status"] == "pending"
    assert "· done" not in phone.item("Story 1")["description"]


def test_conflicts_merge_by_field_and_todoist_wins(planned, phone):
    planned.run("edit", "T1", "--title", "Ours", "--priority", "10", "--description", "Our sentence")
    phone.reword("Story 1", "is refused", "gives a 404")
    phone.edit("Story 1", content="Theirs")

    assert planned.catch_up() == ["T1: Todoist's title replaced ours, which is in its history."]

    task = planned.task("Theirs")
    assert (task["priority"], task["description"]) == (10, "Our sentence")
    assert task["criteria"][1] == "An unknown item 1 gives a 404"
    assert "Our sentence" in phone.item("Theirs")["description"]
    with planned.board() as board:
        assert ["Ours", "Theirs"] in [event.data.get("title") for event in history.of_task(board, 1)]


def test_a_push_alone_does_not_undo_a_persons_edit(planned, phone, server):
    server.requests.clear()
    assert (planned.catch_up(pull=False), server.requests) == ([], [])

    phone.reword("Story 1", "is refused", "gives a 404")
    planned.run("edit", "Story 1", "--status", "blocked")
    planned.catch_up(pull=False)

    assert "gives a 404" in phone.item("Story 1")["description"]
    assert "blocked" in phone.item("Story 1")["description"]


def test_a_rewritten_description_gets_its_footer_back(planned, phone, desktop):
    before = planned.task("Story 2")
    phone.edit("Story 2", description="Just do it")

    planned.run("sync")

    task = desktop.link().task("Story 2")
    assert (task["description"], task["criteria"], task["tags"]) == ("Just do it", [], [])
    assert [task[x] for x in ("uuid", "priority", "details")] == [
        before[x] for x in ("uuid", "priority", "details")
    ]
    assert len(task["depends_on"]) == 1


@pytest.mark.parametrize("children", ["follow", "stay", "loose"])
def test_a_slice_moves_whole(planned, phone, children):
    phone.account.children = children

    planned.run("move", "Story 1", "Sprint")
    planned.run("sync")

    below = phone.items(parent_id=phone.id("Story 1"), section_id=phone.section("Sprint"))
    assert [item["content"] for item in below] == ["db of 1", "api of 1", "ui of 1", "tests of 1"]
    assert planned.task("db of 1")["parent"] == "T1"


def test_moving_ticking_reopening_and_deleting_there(planned, phone):
    def state():
        planned.run("sync")
        return [(planned.task(x)["column"], planned.task(x)["status"]) for x in ("Story 1", "db of 1")]

    phone.move("Story 1", "Sprint")
    assert state() == [("Sprint", "pending")] * 2
    phone.account.item_complete(phone.id("Story 1"))
    assert state() == [("Done", "done")] * 2
    phone.account.item_uncomplete(phone.id("Story 1"))
    assert state() == [("Sprint", "pending")] * 2
    phone.move("Story 1", "Done")
    assert state() == [("Done", "done")] * 2
    assert phone.item("Story 1")["checked"]

    phone.account.item_delete(phone.id("Story 1"))
    planned.run("sync")
    assert planned.titles() == ["Story 2", "api of 2", "db of 2", "tests of 2", "ui of 2"]


def test_a_task_that_leaves_the_project_is_not_deleted_there_and_may_come_back(planned, phone):
    item = phone.item("Story 1")
    phone.account.item_move(item["id"], project_id=phone.account.live("projects", name="Inbox")[0]["id"])
    planned.run("sync")
    assert "Story 1" not in planned.titles()
    assert not item["is_deleted"]

    phone.account.item_move(item["id"], section_id=phone.section("Sprint"))
    planned.run("sync")
    assert (planned.task("Story 1")["id"], planned.task("db of 1")["column"]) == ("T1", "Sprint")


def test_an_edit_there_outlives_a_deletion_here(planned, phone):
    with planned.board() as board:
        moves.delete(board, queries.find(board, "Story 1").number)
        moves.delete(board, queries.find(board, "Story 2").number)
    phone.edit("ui of 1", content="Still wanted")

    assert planned.catch_up() == ["T1 is back on the board, since it was changed in Todoist."]
    assert (
        planned.titles()
        == sorted(phone.titles())
        == ["Still wanted", "Story 1", "api of 1", "db of 1", "tests of 1"]
    )


def test_a_restored_task_gets_its_comments_back(planned, phone):
    planned.run("edit", "T1", "--comment", "Ours")
    phone.account.note_add(phone.id("Story 1"), "Theirs")
    planned.run("sync")
    phone.account.item_delete(phone.id("Story 1"))
    planned.run("sync")

    planned.run("restore", "T1")
    planned.run("sync")

    assert sorted(footers.split(text)[0] for text in phone.comments("Story 1")) == ["Ours", "Theirs"]
    assert len(planned.task("Story 1")["comments"]) == 2


def test_a_copy_made_there_is_a_task_of_its_own(planned, phone, desktop):
    phone.add("Story 1 again", description=phone.item("Story 1")["description"])

    planned.run("sync")

    copy = planned.task("Story 1 again")
    assert "key" not in copy["details"]
    assert portable(desktop.link()) == portable(planned)


def test_subtasks_are_reordered_from_either_side(planned, phone):
    phone.edit("tests of 1", order_key="a0")
    planned.run("sync")
    with planned.board() as board:
        assert queries.descendants(board, queries.get(board, 1))[0].title == "tests of 1"
        changes.edit(board, queries.find(board, "db of 2").number, position=9)

    planned.run("sync")
    assert phone.titles(parent_id=phone.id("Story 2")) == ["api of 2", "ui of 2", "tests of 2", "db of 2"]


def test_a_cycle_made_there_does_not_wedge_the_sync(planned, phone):
    phone.indent("Story 1", "Story 2")
    phone.indent("db of 1", "db of 2")
    planned.run("sync")
    assert planned.task("Story 1")["parent"] == planned.task("Story 2")["id"]

    phone.move("Story 1", "Backlog")
    phone.indent("Story 2", "Story 1")
    planned.run("sync")
    assert (planned.task("Story 2")["parent"], planned.task("Story 2")["depends_on"]) == ("T1", [])


def test_sections_come_and_go(planned, phone):
    phone.account.section_update(phone.section("Sprint"), "This week")
    phone.account.section_add("Ideas", phone.project)
    phone.account.section_delete(phone.section("QA"))
    phone.move("Story 2", "Ideas")
    planned.run("move", "Story 1", "Sprint")
    planned.add("Later", "--column", "Icebox")

    planned.run("sync")

    assert phone.item("Story 1")["section_id"] == phone.section("This week")
    assert planned.task("Story 2")["column"] == "Ideas"
    assert sorted(phone.sections()) == ["Backlog", "Done", "Icebox", "Ideas", "QA", "This week"]


def test_a_role_that_is_renamed_in_the_settings_keeps_its_section(planned, phone):
    planned.write({".todori/config.toml": '[columns]\nsprint = "Now"\n'})
    planned.run("move", "Story 1", "Now")

    planned.run("sync")

    assert phone.item("Story 1")["section_id"] == phone.section("Sprint")
    assert len(phone.sections()) == 4


def test_comments_travel_once_and_without_code(planned, phone, desktop):
    finding = "cart.py:3: 🟡 risk: `secret = 1` is ``a `b` c``.\n```py\nsecret()\n```\nCut at `secret(…"
    with planned.board() as board:
        changes.comment(board, 1, finding, author="todori")
    phone.account.note_add(phone.id("Story 1"), "Use `Decimal`")
    planned.run("sync")
    planned.run("sync")

    sent = [footers.split(text)[0] for text in phone.comments("Story 1")]
    assert sent == [
        "Use `Decimal`",
        "cart.py:3: 🟡 risk\nThe rest is on the machine that wrote this: todori show T1",
    ]
    assert [note["text"] for note in planned.task("Story 1")["comments"]] == [finding, "Use `Decimal`"]
    assert [note["author"] for note in desktop.link().task("Story 1")["comments"]] == ["user", "todori"]


def test_long_text_stays_whole_on_our_side(laptop, phone):
    title, description = "Long " + "tï " * 400 + "end", "Start. " + "wörd 🙂 " * 5000 + "The end."
    criteria = [f"Criterion {n} " + "c" * 300 for n in range(60)]
    with laptop.board() as board:
        changes.add(board, title=title, description=description, criteria=criteria, tags=["t" * 80])
        changes.comment(board, 1, "x" * 20_000)
    laptop.run("sync")
    (item,) = phone.items()

    phone.reword(item["content"], "Start.", "Begin.")
    phone.reword(item["content"], "Criterion 0", "Criterion zero")
    phone.edit(
        item["content"], content=item["content"].replace("Long", "Lengthy"), labels=[*item["labels"], "b"]
    )
    laptop.run("sync")

    task = laptop.tasks()["T1"]
    assert task["title"] == title.replace("Long", "Lengthy")
    assert task["description"] == description.replace("Start.", "Begin.")
    assert task["criteria"] == [criteria[0].replace("Criterion 0", "Criterion zero"), *criteria[1:]]
    assert (task["tags"], len(task["comments"][0]["text"])) == (["t" * 80, "b"], 20_000)


def test_a_title_with_a_star_can_be_completed(laptop, phone):
    laptop.add("* ours @home")
    phone.add("* theirs")
    laptop.run("sync")

    laptop.run("done", "T1")
    laptop.run("done", "T2")
    laptop.run("sync")

    assert [(item["checked"], item["labels"]) for item in phone.items()] == [(True, [])] * 2
    assert laptop.titles() == ["* ours @home", "* theirs"]
