"""A board, its plans and its settings outlive their clone, a cleaning and a regretted bulk change."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.repository import Repository
from tests.support.waiting import eventually
from todori_core.board import backups, recovery
from todori_core.board.store import Board
from todori_core.doctor import project_state
from todori_core.hooks.events import respond
from todori_core.workspace.system import boards_folder

PLAN, SETTINGS = ".todori/plans/shop.yaml", ".todori/config.toml"
OFFER = "To bring it back: todori recover"


@pytest.fixture
def clone(repo):
    def make(name, *options):
        repo.git("clone", "-q", *options, repo.root.as_uri(), repo.root.parent / name)
        return Repository(repo.root.parent / name)

    return make


@pytest.fixture
def first(clone):
    first = clone("first")
    first.write({PLAN: "title: Shop\n", SETTINGS: "check_timeout = 7\n"})
    first.run("add", "One")
    first.run("add", "Two", "--after", "One")
    return first


def titles(repo):
    return [task["title"] for task in repo.tasks().values()]


def hook(event, repo, **payload):
    return respond(event, json.dumps({"cwd": str(repo.root), "session_id": "s", **payload}).encode())


@pytest.mark.parametrize("place", [["first"], ["elsewhere"], ["shallow", "--depth=1"]], ids=" ".join)
def test_a_new_clone_is_told_of_the_lost_board_and_gets_it_back(repo, clone, first, place):
    before = first.tasks()
    shutil.rmtree(first.root)
    repo.commit({"later.txt": "later"})
    second = clone(*place)

    assert "2 tasks" in second.run("list").stderr
    assert OFFER in second.run("status").stdout
    assert OFFER in hook("session-start", second)
    assert second.json("recover")["files"] == [SETTINGS, PLAN]

    assert (second.tasks(), second.read(PLAN)) == (before, "title: Shop\n")
    assert OFFER not in second.run("status").stdout
    assert OFFER not in clone("third").run("list").stderr


def test_a_project_below_gits_root_gets_its_own_board_back(repo, clone):
    repo.commit({"web/app.js": ""})
    first = clone("first")
    first.write({f"web/{SETTINGS}": "check_timeout = 7\n"})
    first.run("add", "At the root")
    Repository(first.root / "web").run("add", "In web")
    shutil.rmtree(first.root)
    second = clone("second")
    web = Repository(second.root / "web")

    assert OFFER in web.run("list").stderr
    web.run("recover")
    second.run("recover")

    assert (titles(web), titles(second)) == (["In web"], ["At the root"])
    assert web.read(SETTINGS) == "check_timeout = 7\n"


def test_doctor_says_when_no_copy_can_be_kept_outside(first, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(first.root / "README.md"))
    assert "outlive this clone" in str(list(project_state.board(first.project)))


def test_another_repository_and_a_second_clone_are_offered_nothing(clone, first):
    assert not clone("second").run("list").stderr
    shutil.rmtree(first.root)
    stranger = Repository.create(first.root, {"other.txt": "other"})
    assert not stranger.run("list").stderr
    assert "no board and no backup" in stranger.run("recover", code=1).stderr


def test_work_in_the_new_clone_neither_pushes_out_the_old_board_nor_is_replaced_unasked(clone, first):
    shutil.rmtree(first.root)
    second = clone("first")
    second.write({PLAN: "title: Newer\n"})
    assert OFFER in second.run("add", "Anew").stderr
    for _ in range(3):
        second.run("add", "Anew")
    assert "--force" in second.run("recover", code=1).stderr

    replaced = second.json("recover", "--force")["replaced"]

    assert titles(second) == ["One", "Two"]
    assert (second.read(PLAN), second.read(f"{PLAN}.recovered")) == ("title: Newer\n", "title: Shop\n")
    assert second.json("recover", replaced, "--force")["tasks"] == 4


def test_a_board_that_was_only_started_from_the_file_makes_way(repo, clone, first):
    first.run("export", repo.root / ".todori/tasks.yaml")
    repo.git("add", "-A")
    repo.commit({SETTINGS: "check_timeout = 5\n"})
    first.run("add", "Never exported")
    shutil.rmtree(first.root)
    glanced_at = clone("second")
    assert OFFER in glanced_at.run("list").stderr
    shutil.rmtree(glanced_at.root)
    third = clone("third")
    third.run("list")

    third.run("recover")

    assert titles(third) == ["One", "Two", "Never exported"]
    assert third.read(SETTINGS) == "check_timeout = 7\n"


def test_a_cleaning_is_pointed_out_and_undone_but_what_git_has_is_left_to_git(first):
    first.git("switch", "-qc", "side")
    first.commit({".todori/plans/side.yaml": "title: Side\n"})
    first.run("list")
    first.git("switch", "-q", "main")
    assert not first.run("list").stderr
    first.git("clean", "-qfdx")
    assert f"{SETTINGS}, {PLAN}. If that was not meant" in first.run("add", "Three").stderr

    assert first.json("recover")["files"] == [SETTINGS, PLAN]

    assert (titles(first), first.read(SETTINGS)) == (["One", "Two", "Three"], "check_timeout = 7\n")
    assert "not damaged" in first.run("recover", code=1).stderr


def test_the_plan_of_a_removed_worktree_comes_back(first, tmp_path):
    first.git("worktree", "add", "-q", tmp_path / "side")
    side = Repository(tmp_path / "side")
    side.write({".todori/plans/side.yaml": "title: Side\n"})
    side.run("list")
    first.run("recover", code=1)
    first.git("worktree", "remove", "--force", side.root)
    assert first.json("recover")["files"] == [".todori/plans/side.yaml"]


def test_outside_git_a_deleted_board_comes_back_and_a_symlink_is_never_copied(tmp_path):
    plain = Repository(tmp_path)
    plain.write({"go.mod": "", PLAN: "title: Shop\n", "secret": "hunter2"})
    (plain.root / ".todori/plans/link.yaml").symlink_to(plain.root / "secret")
    plain.run("add", "One")
    shutil.rmtree(plain.root / ".todori")
    assert plain.json("recover")["files"] == [PLAN]
    assert titles(plain) == ["One"]


@pytest.mark.parametrize("event", ["post-tool-use", "session-start", "session-end"])
def test_a_hook_makes_the_copy_that_a_command_could_not(clone, first, monkeypatch, event):
    with monkeypatch.context() as sandbox:
        sandbox.setenv("XDG_DATA_HOME", str(first.root / "README.md"))  # nothing can be written there
        assert not first.run("add", "Three").stderr
    hook(event, first, tool_name="Bash", tool_input={"command": "todori add Three"})
    shutil.rmtree(first.root)
    assert clone("second").json("recover")["tasks"] == 3


def newest_outside():
    (folder,) = Path(boards_folder()).iterdir()
    backup = recovery.first_sound(backups.copies_in(folder))
    return backup and backup.tasks


def test_the_last_change_to_a_large_board_goes_outside_with_no_further_command(first, monkeypatch):
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    first.run("add", "Three")
    first.run("add", "Four")
    eventually(lambda: newest_outside() == 4, 30)


def test_the_hook_has_a_large_board_copied_that_changed_in_the_sandbox(first, monkeypatch):
    monkeypatch.setattr(backups, "SMALL_BYTES", 0)
    with monkeypatch.context() as sandbox:
        sandbox.setenv("SANDBOX_RUNTIME", "1")
        first.run("add", "Three")
        first.run("add", "Four")
    hook("post-tool-use", first, tool_name="Bash", tool_input={"command": "todori add Four"})
    eventually(lambda: newest_outside() == 4, 30)


def test_a_clone_that_is_deleted_while_its_copy_waits_loses_no_change(clone, first, monkeypatch):
    def change_and_delete(board):
        with Board(board) as opened, opened.transaction():
            opened.db.execute("UPDATE tasks SET title = 'Last' WHERE number = 1")
        shutil.rmtree(first.root)

    monkeypatch.setattr(backups, "_rest", change_and_delete)
    monkeypatch.setattr(os, "nice", lambda _: 0)
    (folder,) = Path(boards_folder()).iterdir()
    backups.run_copier(str(first.project.board_path), str(folder))
    second = clone("second")
    second.run("recover")
    assert second.tasks()["T1"]["title"] == "Last"


def test_the_board_from_before_each_bulk_change_stays_through_later_changes(clone, first):
    first.run("rm", "T1", "T2")
    first.write({"list.md": "- [ ] A\n- [ ] B\n- [ ] C\n"})
    first.run("add", "Kept")
    first.run("import", "list.md")
    for _ in range(3):
        first.run("add", "Later")
    shutil.rmtree(first.root)
    second = clone("second")

    copies = second.json("backup", "--list")

    assert [copy["tasks"] for copy in copies] == [7, 6, 1, 2]
    second.run("recover", copies[-1]["path"])
    assert titles(second) == ["One", "Two"]


def test_copies_from_before_bulk_changes_are_thinned_out(first, monkeypatch):
    monkeypatch.setattr(backups, "MOST_BEFORE_BULK", 4)
    first.write({"two.txt": "A\nB\n"})
    for _ in range(6):
        first.run("add", "--batch", "two.txt")
    copies = first.json("backup", "--list")
    assert [copy["tasks"] for copy in copies if copy["path"].endswith(backups.BEFORE_BULK)] == [12, 10, 8, 6]
