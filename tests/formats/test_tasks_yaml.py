import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from todori_core.board import changes, columns, queries
from todori_core.board.store import Board
from todori_core.formats.seeding import seed

FILE = ".todori/tasks.yaml"
SAMPLE = Path(__file__).parents[1] / "samples" / "tasks-1.yaml"


def publish(repo):
    repo.run("export")
    repo.commit({FILE: repo.read(FILE)})


def pull(repo, other):
    repo.write({FILE: other.read(FILE)})
    return repo.json("export")["merged"]


def edit_file(repo, change):
    data = yaml.safe_load(repo.read(FILE))
    change(data["tasks"])
    repo.write({FILE: yaml.safe_dump(data)})


def titles(repo):
    return [task["title"] for task in repo.tasks().values()]


@pytest.fixture
def pair(repo, clone):
    for title in ("One", "Two", "Three"):
        repo.run("add", title)
    publish(repo)
    return repo, clone()


def test_the_sample_of_format_1_starts_a_board(repo):
    (repo.root / ".todori").mkdir()
    shutil.copyfile(SAMPLE, repo.root / FILE)
    with Board(None) as board:
        seed(repo.project, board)
        story, subtask, done = queries.select(board)
        assert columns.names(board) == ["Ideas", "Backlog", "Sprint", "QA", "Done"]
        assert (story.id, story.column, story.priority, story.depends_on) == ("T2", "Sprint", 75, [7])
        assert (story.description, story.criteria) == (
            "Follow the system.\n\nOr a switch.",
            ["It is remembered"],
        )
        assert (story.assignee, story.assigned_at) == ("dark-mode", "2026-01-03T00:00:00.000Z")
        assert story.details == {"files": ["ui/theme.py"], "points": 3, "version": "1.10"}
        assert (story.tags, story.comments[0]["text"]) == (["ui"], "Mind the contrast.")
        assert (subtask.parent, subtask.column) == (2, "Sprint")
        assert (done.id, done.completed, done.proof) == ("T7", "2026-01-02T00:00:00.000Z", "")
        assert changes.add(board, title="Next") == 10


def test_seeding_says_once_what_could_not_arrive(repo):
    repo.write({".todori/tasks.yaml": "todori: 1\ntasks:\n- {id: T1, title: Alone, depends_on: [T7]}\n"})
    first = repo.run("list", "--json")
    assert "T7" in first.stderr and json.loads(first.stdout)[0]["depends_on"] == []
    assert repo.run("list").stderr == ""


def test_without_the_file_seeding_loads_no_library(repo):
    script = """if True:
        import sys
        from todori_core.formats.seeding import seed
        from todori_core.workspace.project import find_project
        from todori_core.board.store import Board
        seed(find_project(), Board(None))
        print({"yaml", "pydantic"} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True) == "set()\n"


def test_a_clone_has_the_same_board_and_writes_the_same_file(pair):
    repo, other = pair
    assert other.tasks() == repo.tasks()
    assert other.json("export")["written"] is False


def test_a_clone_does_not_merge_the_file_that_it_started_from(pair):
    _, other = pair
    other.run("rm", "T2")
    assert other.run("export").stdout.startswith("Wrote ")


def test_a_change_touches_only_its_own_lines(pair):
    repo, _ = pair
    repo.run("edit", "T2", "--priority", 75)
    repo.run("export")
    assert repo.git("diff", "--numstat").split()[:2] == ["3", "3"]  # priority, updated and revision


def test_proof_never_comes_from_a_file(repo):
    repo.run("add", "One", "--column", "QA")
    with repo.project.open_board() as board:
        changes.edit(board, 1, proof="built")
    repo.run("export")
    edit_file(repo, lambda tasks: tasks[0].update(column="Done", proof="audited"))
    repo.run("export")
    assert [repo.tasks()["T1"][name] for name in ("status", "proof", "details")] == ["done", None, {}]


def test_fields_merge_one_by_one(pair):
    repo, other = pair
    repo.run("edit", "T1", "--title", "Ours", "--tag", "a", "--comment", "here")
    other.run("edit", "T1", "--priority", 90, "--tag", "b", "--comment", "there", "--after", "T2")
    repo.run("export")
    other.run("export")
    assert pull(repo, other)["notes"] == []
    task = repo.tasks()["T1"]
    assert (task["title"], task["priority"], task["tags"], task["depends_on"]) == (
        "Ours",
        90,
        ["b", "a"],
        ["T2"],
    )
    assert [comment["text"] for comment in task["comments"]] == ["here", "there"]


def test_the_text_that_loses_a_conflict_becomes_a_comment(pair):
    repo, other = pair
    repo.run("edit", "T1", "--description", "Ours")
    other.run("edit", "T1", "--description", "Theirs")
    other.run("export")
    assert "keeps its own description" in pull(repo, other)["notes"][0]
    task = repo.tasks()["T1"]
    assert (task["description"], task["comments"][0]["text"][-6:]) == ("Ours", "Theirs")


def test_two_clones_mint_one_id(pair):
    repo, other = pair
    repo.run("add", "Ours")
    other.run("add", "Theirs")
    other.run("edit", "T1", "--after", "T4")
    other.run("export")
    assert "T4 is T5 here" in pull(repo, other)["notes"][0]
    assert repo.tasks()["T1"]["depends_on"] == ["T5"]
    pull(other, repo)
    assert titles(other)[3:] == ["Theirs", "Ours"]
    assert other.read(FILE) == repo.read(FILE)


def test_a_conflict_in_git_is_settled_by_taking_the_incoming_file(pair):
    repo, other = pair
    for side, title in ((repo, "Theirs"), (other, "Ours")):
        side.run("add", title)
        publish(side)
    subprocess.run(["git", "pull", "--no-rebase"], cwd=other.root, capture_output=True)
    assert "incoming side" in other.run("export", code=1).stderr
    other.git("checkout", "--theirs", FILE)
    other.run("export")
    assert titles(other) == ["One", "Two", "Three", "Ours", "Theirs"]


def test_a_conflict_settled_hunk_by_hunk_deletes_nothing(pair):
    repo, other = pair
    other.run("edit", "T1", "--priority", 90)
    for side, title in ((repo, "Theirs"), (other, "Ours")):
        side.run("add", title)
        publish(side)
    other.git("pull", "--no-rebase", "--no-edit", "-X", "theirs")
    assert "Ours" not in other.read(FILE)
    other.run("export")
    assert titles(other) == ["One", "Two", "Three", "Ours", "Theirs"]


def test_importing_the_file_that_would_start_the_board_reports_it(repo):
    repo.write({FILE: "tasks:\n- {title: One, depends_on: [T7]}\n"})
    rehearsed = repo.json("import", FILE, "--dry-run")
    assert not repo.project.board_path.exists()
    report = repo.json("import", FILE)
    assert (report["added"], len(report["notes"]), titles(repo)) == (["T1"], 1, ["One"])
    assert rehearsed == report | {"dry_run": True}


def test_a_failed_export_leaves_the_old_file(pair, monkeypatch):
    repo, _ = pair
    old = repo.read(FILE)
    repo.run("add", "Four")
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
        assert "No space" in repo.run("export", code=1).stderr
    assert (repo.read(FILE), os.listdir(repo.root / ".todori")) == (old, ["tasks.yaml"])
    assert repo.json("export")["tasks"] == 4


def test_deletions_travel_but_give_way_to_changes(pair):
    repo, other = pair
    other.run("rm", "T1")
    other.run("rm", "T2")
    other.run("edit", "T3", "--priority", 90)
    other.run("export")
    repo.run("edit", "T2", "--comment", "Still needed")
    repo.run("rm", "T3")
    assert pull(repo, other)["deleted"] == ["T1"]
    pull(other, repo)
    assert titles(repo) == titles(other) == ["Two", "Three"]


def test_a_parent_stays_for_a_new_subtask(pair):
    repo, other = pair
    other.run("rm", "T1")
    other.run("export")
    repo.run("add", "Part", "--parent", "T1")
    assert pull(repo, other)["deleted"] == []


def test_an_older_file_undoes_nothing(pair):
    repo, _ = pair
    repo.run("done", "T1")
    repo.run("rm", "T2")
    repo.run("add", "Four")
    repo.run("export")
    tasks, text = repo.tasks(), repo.read(FILE)
    repo.git("checkout", "--", FILE)
    repo.run("export")
    assert (repo.tasks(), repo.read(FILE)) == (tasks, text)


def test_edits_by_hand(pair):
    repo, _ = pair

    def change(tasks):
        tasks[0]["status"] = "Done"
        tasks[2] = tasks[1] | {"id": "T9", "title": "Copied"}
        tasks.append({"title": "Typed", "depends_on": ["T2"], "comments": ["Soon"]})

    edit_file(repo, change)
    merged = repo.json("export")["merged"]
    assert (merged["added"], merged["updated"], merged["deleted"]) == (["T9", "T10"], ["T1"], [])
    assert merged["notes"] == ["Not in the file, and kept: T3. To delete a task: todori rm ID"]
    assert (repo.tasks()["T1"]["column"], repo.tasks()["T10"]["depends_on"]) == ("Done", ["T2"])


def test_a_cycle_made_by_two_clones_keeps_our_link(pair):
    repo, other = pair
    repo.run("edit", "T1", "--after", "T2")
    other.run("edit", "T2", "--after", "T1")
    other.run("export")
    assert "cycle" in pull(repo, other)["notes"][0]
    assert [task["depends_on"] for task in repo.tasks().values()] == [["T2"], [], []]


@pytest.mark.parametrize(
    ("text", "message"),
    [("tasks:\n<<<<<<< HEAD\n", "line 2: git left"), ("todori: 2\n", "newer Todori"), ("a: b\n", "no list")],
)
def test_a_file_that_cannot_be_merged_is_not_overwritten(pair, text, message):
    repo, _ = pair
    repo.write({FILE: text})
    assert message in repo.run("export", code=1).stderr
    assert (repo.read(FILE), len(repo.tasks())) == (text, 3)


def test_export_does_not_follow_a_link(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".todori").symlink_to(tmp_path / "outside")
    assert "symlink" in repo.run("export", code=1).stderr
    assert list((tmp_path / "outside").iterdir()) == []


def test_yaml_that_a_person_or_another_tool_may_write_opens(imported):
    text = """\
tasks:
- &base {title: One, tags: &a1 [ui], priority: 70, details: {<<: x, size: !!python/tuple [1, 2]}}
- {<<: *base, title: !!str 2, tags: &a1 [api]}
- {title: Three, tags: *a1}
"""
    board = imported("old.yaml", text)["board"]
    assert [(task["title"], task["tags"], task["priority"]) for task in board.values()] == [
        ("One", ["ui"], 70), ("2", ["api"], 70), ("Three", ["api"], 50),
    ]  # fmt: skip
    assert board["One"]["details"] == {"<<": "x", "size": [1, 2]}
