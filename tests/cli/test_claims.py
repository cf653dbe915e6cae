import json

import pytest

from tests.support.repository import Repository
from todori_core.board import changes


@pytest.fixture
def three(repo):
    for title, priority in (("Low", 20), ("High", 90), ("Middle", 50)):
        repo.run("add", title, "-p", priority)
    return repo


def state(repo, name):
    task = repo.tasks()[name]
    return task["status"], task["assignee"]


def test_claims_go_best_first_until_none_is_ready(three):
    assert [three.json("claim", owner)["id"] for owner in "abc"] == ["T2", "T3", "T1"]
    assert state(three, "T2") == ("in-progress", "a")
    assert "No task is ready" in three.run("claim", code=1).stderr
    assert three.json("next") is None


def test_who_the_owner_is(three, monkeypatch):
    def owner(*given):
        task = three.json("claim", *given)
        three.run("release", task["id"], "--force")
        return task["assignee"]

    three.git("switch", "-qc", "feature/größe")
    assert owner() == owner(" ") == "feature/größe"
    three.git("switch", "-q", "--detach")
    assert owner() == "default"
    monkeypatch.setenv("CCMANAGER_SESSION_ID", "session")
    assert owner() == "session"
    monkeypatch.setenv("CCMANAGER_WORKTREE_BRANCH", "branch")
    assert (owner(), owner("named")) == ("branch", "named")


@pytest.mark.parametrize(("command", "status"), [("release", "pending"), ("done", "done")])
def test_release_and_done_touch_only_ones_own_task(three, command, status):
    three.run("claim", "other")
    assert "main holds no task" in three.run(command, "--owner", "main", code=1).stderr
    assert "held by other" in three.run(command, "T2", code=1).stderr
    three.run("claim")
    assert three.json(command)["id"] == "T3"
    assert (state(three, "T2"), state(three, "T3")) == (("in-progress", "other"), (status, None))
    three.run(command, "T2", "--force")
    assert state(three, "T2") == (status, None)


@pytest.mark.parametrize("command", ["release", "done"])
def test_a_claim_is_found_under_its_name_and_from_a_new_branch(three, command):
    three.run("claim", "ann")
    assert three.json(command)["id"] == "T2"
    claimed = three.json("claim")["id"]
    three.git("switch", "-qc", "feature")
    assert three.json(command)["id"] == claimed


def test_done_guesses_neither_between_two_owners_nor_across_worktrees(three, tmp_path, monkeypatch):
    three.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    side = Repository(tmp_path / "side")
    three.run("claim", "ann")
    assert "held by ann" in side.run("done", code=1).stderr
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "bobs")
    three.run("claim", "bob")
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    assert "held by ann, bob" in three.run("done", code=1).stderr
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "bobs")
    assert side.json("done")["id"] == "T3"


def test_asking_for_the_status_blocked_points_to_the_tasks_that_wait(three):
    assert "--blocked" not in three.run("list", "--status", "blocked").stdout
    three.run("edit", "Low", "--after", "High")
    assert "1 task. To see them too: todori list --blocked" in three.run("list", "-s", "blocked").stdout
    assert three.json("list", "--status", "blocked") == []


def test_with_two_claims_done_asks_which(three):
    three.run("claim")
    three.run("claim")
    assert "T2 High\n  T3 Middle" in three.run("done", code=1).stderr
    assert state(three, "T2") == ("in-progress", "main")


def test_claiming_a_particular_task(three):
    three.run("edit", "T1", "--after", "T3")
    assert "waits on T3" in three.run("claim", "--task", "Low", code=1).stderr
    assert "--task T3" in three.run("claim", "T3", code=2).stderr
    three.run("claim", "ann", "--task", "T3")
    assert "held by ann" in three.run("claim", "--task", "T3", code=1).stderr
    assert "held by ann" in three.run("edit", "T3", "--assignee", "bob", code=1).stderr
    assert three.json("claim", "--task", "T3", "--force")["assignee"] == "main"
    three.run("done")
    assert "T3 is done" in three.run("claim", "--task", "T3", "--force", code=1).stderr


def test_a_task_set_aside_for_someone_is_offered_only_to_them(three):
    three.run("edit", "High", "--assignee", "ann")
    assert (three.json("next")["id"], three.json("next", "--owner", "ann")["id"]) == ("T3", "T2")


def test_a_claim_covers_a_tasks_family(three):
    three.run("add", "Part", "--parent", "High")
    three.run("add", "Other part", "--parent", "High")
    three.run("claim", "ann", "--task", "T4")
    assert three.json("next")["id"] == "T3"
    assert "T4 is held by ann" in three.run("done", "High", code=1).stderr
    three.run("claim", "bob", "--task", "T5")
    three.run("release", "--owner", "bob")
    assert three.json("claim", "ann")["id"] == "T2"
    assert "T2 is held by ann" in three.run("claim", "bob", "--task", "T5", code=1).stderr


def test_a_unit_waits_on_what_its_subtasks_need(three):
    three.run("add", "Part", "--parent", "High", "--after", "Low")
    three.run("add", "Free part", "--parent", "High")
    assert [three.json("claim", owner)["id"] for owner in "ab"] == ["T1", "T3"]
    assert three.json("next") is None
    three.run("move", "T1", "QA")
    assert three.json("next")["id"] == "T2"


def test_interleaved_units_are_worked_off_by_subtask(repo):
    parts = [("A1", "A", ["B1"]), ("A2", "A", []), ("B1", "B", []), ("B2", "B", ["A2"])]
    tasks = ["A", "B", *({"title": title, "parent": unit, "after": after} for title, unit, after in parts)]
    repo.write({"tasks.json": json.dumps(tasks)})
    repo.run("add", "--batch", "tasks.json")
    assert "T1, T2 wait on each other's subtasks" in repo.run("status").stdout
    order = []
    while repo.json("next"):
        order.append(repo.json("claim")["title"])
        repo.run("done")
    assert order == ["A2", "B", "A"]


def test_status_groups_by_owner_and_finds_what_needs_a_person(three, tmp_path):
    three.git("worktree", "add", "-q", "-b", "side", tmp_path / "side")
    Repository(tmp_path / "side").run("claim")
    three.run("claim")
    for command in (
        ["add", "Shipped"],
        ["done", "T4"],
        ["add", "Dropped"],
        ["add", "Stuck", "--after", "T5"],
    ):
        three.run(*command)
    three.run("edit", "T5", "--status", "cancelled")
    view = three.json("status")
    assert {name: [x["id"] for x in held] for name, held in view["owners"].items()} == {
        "main": ["T3"],
        "side": ["T2"],
    }
    assert [[x["id"] for x in view[key]] for key in ("free", "finished", "abandoned")] == [["T1"], ["T4"], []]
    assert "T6 waits on T5, which is cancelled" in view["notes"][0]

    three.git("worktree", "remove", tmp_path / "side")
    with three.project.open_board() as board:
        board.db.execute("UPDATE tasks SET updated = '2020-01-01T00:00:00.000Z' WHERE number = 3")
    text = three.run("status").stdout
    assert "T2 High: its worktree is gone" in text
    assert "T3 Middle: no change for" in text
    assert [line for line in text.splitlines() if line[0] != " "] == [
        "Next: /todoist-sprint", "@main (you)", "@side", "Free", "Just finished", "Looks abandoned", "Stuck",
    ]  # fmt: skip


def test_status_tells_of_a_sprint_under_way_and_the_pipelines_claim(quick):
    quick.execute(until="ae-builder")
    text = quick.repo.run("status").stdout
    assert "at the build stage" in text
    assert "held by" in quick.repo.run("claim", "ann", "--task", "T1", code=1).stderr


def test_a_hook_can_repeat_a_claim_without_piling_up_tasks(three):
    assert [three.json("claim", "--keep")["id"] for _ in range(3)] == ["T2"] * 3


def test_status_finds_an_open_subtask_of_a_closed_task(three):
    three.run("done", "T1")
    with three.project.open_board() as board:  # as an import or Todoist can leave it
        changes.add(board, title="Afterthought", parent=1)
    assert "T4 is open under T1" in three.run("status").stdout


@pytest.mark.parametrize(
    "change", [("--status", "cancelled"), ("--status", "done"), ("--column", "qa")], ids=str
)
@pytest.mark.parametrize("name", ["T1", "T4"])
def test_the_advice_on_a_finished_task_reopens_it(three, name, change):
    three.run("add", "Part", "--parent", "T1")
    three.run("edit", "T1", *change)
    three.run(*three.run("claim", "--task", name, code=1).stderr.partition("todori ")[2].split())
    assert three.json("claim", "--task", name, "--owner", "ann")["assignee"] == "ann"


def test_status_shows_what_is_in_progress_with_no_owner(three):
    three.run("claim")
    three.run("edit", "Low", "--status", "In Progress")
    assert [task["id"] for task in three.json("status")["unowned"]] == ["T1"]
    assert "In progress, with no owner\n  T1" in three.run("status").stdout
