"""Creating, changing, removing and drawing tasks from the command line."""

import json

import pytest

from todori_core.board import changes, moves
from todori_core.todoist.pairs import Pair


def add(repo, *titles):
    for title in titles:
        repo.run("add", title)


def batch(repo, tasks, *flags, code=0):
    repo.write({"batch": tasks if isinstance(tasks, bytes) else json.dumps(tasks)})
    return repo.run("add", "--batch", "batch", *flags, code=code)


def test_a_task_is_added_after_one_named_by_title(repo):
    add(repo, "Build the settings page")
    task = repo.json(
        "add", "Add dark mode", "-p", "75", "--after", "SETTINGS page", "-t", "ui", "-c", "Is dark"
    )
    assert (task["id"], task["priority"], task["tags"], task["criteria"]) == ("T2", 75, ["ui"], ["Is dark"])
    assert task["waits_on"] == task["depends_on"] == ["T1"]
    assert repo.json("next")["effective_priority"] == 75
    assert "Add dark mode  #ui  waits on T1" in repo.run("list").stdout


def test_a_new_task_is_not_the_one_that_it_comes_after(repo):
    add(repo, "Login page")
    assert repo.json("add", "Test the login page", "--after", "login")["depends_on"] == ["T1"]


@pytest.mark.parametrize("reference", ["T1", "t1", "1", "#1", "straße", "STRASSE  planen"])
def test_ways_to_name_a_task(repo, reference):
    add(repo, "Straße planen", "Other")
    assert repo.json("show", reference)["id"] == "T1"


@pytest.mark.parametrize(
    "command",
    [["done", "page"], ["rm", "page"], ["edit", "page", "-p", "1"], ["move", "page", "qa"],
     ["add", "New", "--after", "page"], ["claim", "--task", "page"]],
)  # fmt: skip
def test_an_ambiguous_title_lists_the_candidates_and_changes_nothing(repo, command):
    add(repo, "Login page", "Cart page")
    before = repo.tasks()
    assert "T1 Login page\n  T2 Cart page" in repo.run(*command, code=1).stderr
    assert repo.tasks() == before


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        (["add", "  "], 1, "needs a title"),
        (["add"], 2, "TITLE"),
        (["add", "x" * 2001], 1, "Shorten it to 2,000"),
        (["add", "bad \udcff"], 1, "not valid text"),
        (["add", "x", "-p", "101"], 2, "from 0 to 100"),
        (["add", "x", "--after", "T2"], 1, 'no task "T2"'),
        (["add", "x", "--parent", "T1", "--column", "New"], 1, "parent's column"),
        (["edit", "T1"], 2, "Say what to change"),
        (["edit", "T1", "--title", "New", "--comment", " "], 1, "comment is empty"),
        (["edit", "T1", "--parent", "T1"], 1, "under itself"),
        (["move", "T1", "Nowhere"], 1, "Backlog, Sprint, QA, Done"),
        (["show", "9" * 30], 1, "no task"),
        (["show", "\udcff"], 1, "no task"),
        (["restore", "T1"], 1, "no removed task"),
        (["rm", "T1", "T7"], 1, "no task"),
        (["list", "--min-priority", "9", "--max-priority", "1"], 1, "No priority"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(repo, command, code, message):
    add(repo, "First")
    before = repo.tasks()
    assert message in repo.run(*command, code=code).stderr
    assert repo.tasks() == before


def test_a_cycle_is_refused_with_its_path(repo):
    batch(repo, [{"title": "A"}, {"title": "B", "after": "A"}, {"title": "C", "after": "B"}])
    assert "T1 → T3 → T2 → T1" in repo.json("edit", "A", "--after", "C", code=1)["error"]
    assert repo.tasks()["T1"]["depends_on"] == []


def test_a_task_is_expanded_in_one_call(repo):
    repo.run("add", "Wishlist", "-p", "80")
    subtasks = [
        {"title": "Page", "after": ["api"]},
        {"title": "Endpoint", "key": "api"},
        {"title": "Paging", "parent": "api", "priority": 20},
    ]
    batch(repo, subtasks, "--parent", "Wishlist")
    found = [(task["parent"], task["depends_on"], task["priority"]) for task in repo.tasks().values()]
    assert found[1:] == [("T1", ["T3"], 80), ("T1", [], 80), ("T3", [], 20)]


def test_a_batch_may_be_titles_as_windows_saves_them(repo):
    batch(repo, b"\xef\xbb\xbf[bug] Totals\r\n\r\nSecond\r\n", "-t", "new")
    assert [(x["title"], x["tags"]) for x in repo.tasks().values()] == [
        ("[bug] Totals", ["new"]),
        ("Second", ["new"]),
    ]


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ([{"title": "A"}, {"title": ""}], "Task 2 of 2: A task needs a title"),
        ([{"title": "A", "priorty": 1}], "0.priorty: no such field"),
        ([{"title": "A", "proof": "built"}], "no such field"),
        ([{"title": "A", "after": "B"}, {"title": "B", "after": "A"}], '"A" → "B" → "A"'),
        ([{"title": "A", "key": "k"}, {"title": "B", "key": "K"}], "Two tasks have the key"),
        (["A", "A", {"title": "B", "after": "A"}], "Several new tasks"),
        (b'[{"title": "A"},\n]', "line 2"),
        (b"\n", "holds no task"),
    ],
)
def test_a_bad_batch_stores_nothing(repo, tasks, message):
    assert message in batch(repo, tasks, code=1).stderr
    assert repo.tasks() == {}


def test_an_edit_changes_many_fields_and_is_in_the_history(repo):
    repo.run("add", "Old", "-t", "UI", "-t", "keep")
    add(repo, "Base")
    flags = ["--title", "New", "--untag", "ui", "-t", "x", "--after", "Base", "--column", "sprint"]
    task = repo.json("edit", "Old", *flags, "--status", "deferred", "--comment", "Later")
    assert (task["title"], task["tags"], task["depends_on"]) == ("New", ["keep", "x"], ["T2"])
    assert (task["column"], task["status"], task["comments"][0]["text"]) == ("Sprint", "deferred", "Later")
    page = repo.run("show", "T1", "--history").stdout
    assert all(x in page for x in ("title Old → New", "depends_on none → T2", "column Backlog → Sprint"))


def test_what_a_person_closes_is_not_proved_and_can_be_reopened(repo):
    batch(repo, ["Unit", {"title": "Part", "parent": "Unit"}])
    assert "by hand, not verified" in repo.run("done", "T1").stdout
    assert {(x["status"], x["column"], x["proof"]) for x in repo.tasks().values()} == {("done", "Done", None)}
    for status in ("pending", "cancelled", "pending"):
        repo.run("edit", "T1", "--status", status)
        assert {(x["status"], x["column"]) for x in repo.tasks().values()} == {(status, "Backlog")}


def test_a_removed_task_comes_back_whole_and_its_id_is_not_reused(repo):
    batch(repo, ["Unit", {"title": "Part", "parent": "Unit"}, {"title": "Later", "after": "Part"}])
    repo.run("edit", "T2", "--comment", "Mind this")
    assert repo.json("rm", "T1", "T2") == {"removed": ["T1", "T2"]}
    assert repo.json("next")["id"] == "T3"
    assert "todori restore T1" in repo.run("show", "T1", code=1).stderr
    assert "Restore T1 first" in repo.run("restore", "T2", code=1).stderr
    assert [task["id"] for task in repo.json("list", "--deleted")] == ["T1", "T2"]
    assert repo.json("add", "New")["id"] == "T4"
    repo.run("restore", "Unit")
    tasks = repo.tasks()
    assert (tasks["T2"]["comments"][0]["text"], tasks["T3"]["waits_on"]) == ("Mind this", ["T2"])


def test_a_subtask_is_restored_to_where_its_parent_went(repo):
    batch(repo, ["Unit", {"title": "Part", "parent": "Unit"}])
    repo.run("rm", "Part")
    repo.run("move", "Unit", "Sprint")
    assert repo.json("restore", "Part")["column"] == "Sprint"


def test_the_tree_shows_what_a_task_needs_and_what_needs_it(repo):
    tasks = ["Base", {"title": "Page", "after": "Base"}, {"title": "Form", "parent": "Page"}]
    batch(repo, [*tasks, {"title": "Docs", "after": "Page"}, "Unrelated"])
    assert repo.run("graph", "Page").stdout.splitlines() == [
        "T4 Docs [pending]",
        "└─ after T2 Page [pending]",
        "   ├─ after T1 Base [pending]",
        "   └─ T3 Form [pending]",
    ]
    assert [node["id"] for node in repo.json("graph")] == ["T1", "T2", "T3", "T4", "T5"]


def test_a_title_stays_text_in_mermaid_and_in_the_terminal(repo):
    batch(repo, ['"] --> <b>x\x1b[2J'])
    repo.run("add", "B", "--after", "T1")
    assert repo.run("graph", "--mermaid").stdout.splitlines() == [
        "flowchart TD",
        '  T1["T1 #34;#93; --#62; #60;b#62;x\ufffd#91;2J"]',
        '  T2["T2 B"]',
        "  T1 --> T2",
    ]
    repo.run("claim", "me\x1b[2J")
    for command in (["list"], ["show", "T1", "--history"], ["graph"], ["status"], ["rm", "T1"]):
        assert "\x1b" not in repo.run(*command).stdout


@pytest.mark.parametrize("link", ["parent", "after"])
def test_depth_has_no_limit(repo, link):
    batch(repo, ["n0", *({"title": f"n{n}", link: f"n{n - 1}"} for n in range(1, 1500))])
    drawn = repo.run("graph").stdout.splitlines()
    assert len({line.split(" [")[0].split()[-1] for line in drawn}) == 1500
    assert max(map(len, drawn)) < 120
    assert "cycle" in repo.run("edit", "n0", "--after", "n1499", code=1).stderr
    for command in ("list", "status", "claim", "done"):
        repo.run(command)
    repo.run("rm", "n0")
    repo.run("restore", "n0")
    assert len(repo.tasks()) == 1500


@pytest.mark.parametrize(("change", "proof"), [(["-c", "Also this"], None), (["-p", "10"], "built")])
def test_redefining_a_subtask_takes_its_units_proof_away(repo, change, proof):
    batch(repo, ["Unit", {"title": "Part", "parent": "Unit"}])
    with repo.project.open_board() as board:
        moves.move(board, 1, "QA", proof="built")
    repo.run("edit", "Part", *change)
    assert repo.tasks()["T1"]["proof"] == proof


def test_a_cycle_speaks_of_parents_only_if_it_runs_through_one(repo):
    repo.run("add", "A")
    repo.run("add", "B", "--after", "A")
    repo.run("add", "C", "--parent", "A")
    for waiter, needed, nested in [("A", "B", False), ("B", "B", False), ("C", "A", True), ("C", "B", True)]:
        assert ("parent" in repo.run("edit", waiter, "--after", needed, code=1).stderr) == nested


def test_reopening_undoes_the_closing_and_spares_what_was_done_before(repo):
    repo.run("add", "Story")
    for title in ("Finished", "Open"):
        repo.run("add", title, "--parent", "Story")
    with repo.project.open_board() as board:
        changes.edit(board, 2, status="done", completed="2020-01-01T00:00:00.000Z")
    repo.run("done", "Story")
    repo.run("edit", "Story", "--status", "pending")
    states = [(task["status"], task["column"]) for task in repo.tasks().values()]
    assert states == [("pending", "Backlog"), ("done", "Backlog"), ("pending", "Backlog")]


@pytest.mark.parametrize(
    "more",
    [
        ("add", "New", "--parent", "T2"),
        ("edit", "T4", "--parent", "T2"),
        ("edit", "T2", "--status", "pending"),
    ],
)
def test_open_work_under_a_finished_task_reopens_it(repo, more):
    parts = [{"title": title, "parent": "Story"} for title in ("Part", "Finished")]
    batch(repo, [{"title": "Story", "column": "Done"}, *parts, {"title": "Other", "priority": 1}])
    assert [task["status"] for task in repo.tasks().values()] == ["done", "done", "done", "pending"]
    repo.run(*more)
    states = [(repo.tasks()[name]["status"], repo.tasks()[name]["column"]) for name in ("T1", "T2", "T3")]
    assert states == [("pending", "Backlog"), ("pending", "Backlog"), ("done", "Backlog")]
    assert repo.json("next")["id"] == "T1"


def test_a_subtask_that_is_set_free_is_in_done_just_if_it_is_done(repo):
    repo.run("add", "Story")
    repo.run("add", "Early", "--parent", "Story")
    repo.run("done", "Early")
    assert repo.json("edit", "Early", "--parent", "none")["column"] == "Done"
    repo.run("add", "Late", "--parent", "Early")
    assert repo.json("edit", "Late", "--parent", "none")["column"] == "Backlog"


def test_namesakes_can_be_told_apart(repo):
    repo.run("add", "Fix login", "--column", "done")
    repo.run("add", "Fix login")
    assert "T2 Fix login\n  T1 (done) Fix login" in repo.run("done", "Fix login", code=1).stderr


def test_tags_and_statuses_as_people_type_them(repo):
    repo.run("add", "Page", "-t", "ui")
    assert len(repo.json("list", "--tag", "#UI")) == 1
    assert repo.json("edit", "T1", "--untag", "#ui", "--status", "in_progress")["tags"] == []
    assert repo.json("edit", "T1", "--status", "Canceled")["status"] == "cancelled"


def test_show_tells_where_a_task_came_from(repo):
    details = {"source_id": "bd-7", "todoist": {"date": "every day", "duration": "30"}}
    with repo.project.open_board() as board:
        changes.add(board, title="Imported", details=details)
        Pair(task=1, name="a", item="6X7r").save(board)
    assert repo.run("show", "T1").stdout.splitlines()[2:] == [
        "In Todoist: https://app.todoist.com/app/task/6X7r",
        "Imported as: bd-7",
        "From Todoist: date every day; duration 30",
    ]
    with repo.project.open_board() as board:
        Pair(task=1, name="a", item="6X7r", gone=True).save(board)
    assert "https" not in repo.run("show", "T1").stdout
