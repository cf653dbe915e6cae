"""A unit is built while its work is on the branch."""

import pytest

from todori_core.board import moves
from todori_core.memory import builds, labels
from todori_core.sprint import claiming
from todori_core.workspace.git import Git
from todori_core.workspace.project import find_project

WORK = "one\ntwo\nthree\n"


def commit_unit(repo):
    repo.write({"unit.txt": WORK})
    repo.git("add", "unit.txt")
    repo.git("commit", "-qm", f"First (T1)\n\nTodori-Task: {repo.tasks()['T1']['uuid']}")
    return repo.git("rev-parse", "HEAD")


@pytest.fixture
def planned(repo):
    repo.commit({"base.txt": "base\n"})
    repo.run("add", "First")
    repo.run("add", "Second", "--after", "T1", "--column", "Sprint")
    repo.git("switch", "-qc", "sprint")
    return repo


@pytest.fixture
def built(planned):
    commit = commit_unit(planned)
    with planned.project.open_board() as board:
        builds.save(board, builds.Build(1, "built", commits=[commit], files=["unit.txt"], finished="today"))
        moves.move(board, 1, "QA", proof="built")
    assert is_built(planned)
    return planned


def is_built(repo):
    tasks = {task["id"]: task for task in repo.json("list", "--all")}
    signs = {
        tasks["T1"]["proof"] is not None,
        tasks["T2"]["waits_on"] == [],
        labels.OFF_BRANCH not in repo.run("list", "--all").stdout,
        "Second" in repo.run("next", code=None).stdout,
    }
    [agreed] = signs
    return agreed


def squash_into_main(repo):
    repo.commit({"unit.txt": WORK.replace("three", "3")})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--squash", "sprint")
    repo.git("commit", "-qm", "All of it")
    repo.git("branch", "-qD", "sprint")


def test_it_leaves_and_comes_back_with_its_branch(built):
    before = built.json("show", "T1")
    built.git("switch", "-q", "main")
    assert not is_built(built)
    built.git("switch", "-q", "sprint")
    assert is_built(built) and built.json("show", "T1") == before


def test_a_rebase_keeps_it_unless_it_is_dropped(built):
    built.git("commit", "-q", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
    built.commit({"later.txt": "later\n"})
    assert is_built(built)
    built.git("rebase", "-q", "--onto", "HEAD~2", "HEAD~1")
    assert not is_built(built)


def test_a_revert_takes_it_away_also_after_a_rebase_until_that_is_reverted(built):
    built.git("revert", "--no-edit", "HEAD")
    assert not is_built(built)
    built.git("rebase", "-q", "--force-rebase", "--signoff", "main")
    assert not is_built(built)
    built.git("revert", "--no-edit", "HEAD")
    assert is_built(built)


def test_a_squash_keeps_it_whatever_follows_but_a_revert(built):
    squash_into_main(built)
    built.commit({"unit.txt": "all new\n"})
    assert is_built(built)
    built.git("reset", "-q", "--hard", "HEAD^")
    built.git("revert", "--no-edit", "HEAD")
    assert not is_built(built)


def test_a_ticket_that_is_done_and_merged_stays_so_on_an_older_branch(built):
    with built.project.open_board() as board:
        moves.move(board, 1, "Done", proof="audited")
    squash_into_main(built)
    built.git("switch", "-qc", "release", "HEAD^")
    assert is_built(built)


def test_another_worktree_neither_spoils_it_nor_builds_on_it(built, tmp_path):
    built.git("worktree", "add", "-q", str(tmp_path / "other"), "main")
    other = find_project(tmp_path / "other")
    with other.open_board() as board:
        assert claiming.candidates(other, board) == []
        assert [task.id for task in claiming.candidates(built.project, board)] == ["T2"]
    assert is_built(built)


def test_a_commit_that_was_pushed_to_a_remote_counts(built):
    built.git("update-ref", "refs/todori/remotes/origin/heads/team/sprint", "HEAD")
    built.git("reset", "-q", "--hard", "HEAD^")
    assert is_built(built)


def test_the_trailer_tells_of_a_teammates_unit(planned):
    commit_unit(planned)
    planned.run("move", "T1", "QA")
    assert "built by Todori elsewhere" in planned.run("list").stdout
    planned.git("reset", "-q", "--hard", "HEAD^")
    assert labels.OFF_BRANCH in planned.run("list").stdout


def test_git_is_not_started_while_no_tip_moves(built, monkeypatch):
    monkeypatch.setattr(Git, "raw", lambda *_, **__: pytest.fail("git was started"))
    assert is_built(built)
