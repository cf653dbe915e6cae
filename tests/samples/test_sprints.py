"""Sprints that version 1 of the records left unfinished must open and finish. Never edit the sample.

sprints-1.tar.xz holds a repository for each, as that version left it. In all of them, T1 doubles a number
in calc.py and adds docs/double.md, and the user has work of their own.

parked    T1 failed its checks after two fix rounds
approval  T1 waits for a yes to a dependency
build     the builder was cut off between a write to the user's checkout and its confirmation
review    T1 waits for the reviewer, and the user has staged its calc.py
edited    the same, but the user has put a line of their own into its calc.py
commit    T1 has passed
landing   T1 was killed between the user's index and their branch
lanes     `todori run --jobs 2` was killed while T1 was reviewed and T2 built, each in a worktree
"""

import tarfile
from pathlib import Path

import pytest

from tests.support import calculator
from tests.support.calculator import CALC, DOUBLE, assert_built
from tests.support.conversation import Conversation
from tests.support.repository import Repository
from tests.support.team import builds

USERS_FILES = {
    "notes.txt": "unstaged\n",
    "staged.txt": "staged\n",
    "untracked.txt": "untracked\n",
    ".env": "KEY=1\n",
}
USERS_STATUS = " M notes.txt\nA  staged.txt\n?? untracked.txt"


@pytest.fixture
def opened(tmp_path, in_process):
    def open_sample(name):
        with tarfile.open(Path(__file__).with_name("sprints-1.tar.xz")) as archive:
            members = [member for member in archive if member.name.startswith(f"{name}/")]
            archive.extractall(tmp_path, members, filter="data")
        repo = Repository(tmp_path / name / "calc")
        for worktree in repo.root.parent.glob("todori-lane-*"):
            repo.write({f".git/worktrees/{worktree.name}/gitdir": f"{worktree}/.git\n"})
        team = calculator.team_for(repo)
        team.builder = builds(lambda job: {"calc.py": DOUBLE} if job.task == "T1" else {"rest.txt": "rest\n"})
        return Conversation(repo, team)

    return open_sample


def agents(conversation):
    return [job.agent.removeprefix("ae-") for job in conversation.team.jobs]


def assert_finished(repo):
    assert_built(repo)
    assert repo.read("calc.py").endswith(DOUBLE) and repo.read("docs/double.md") == "Doubles a number.\n"
    assert repo.git("status", "--porcelain") == USERS_STATUS
    assert {name: repo.read(name) for name in USERS_FILES} == USERS_FILES
    assert repo.git("for-each-ref", "refs/todori") == ""
    with repo.project.open_board() as board:
        assert not board.db.execute(
            "SELECT * FROM records WHERE kind IN ('ledger', 'unit', 'shelf')"
        ).fetchall()


def test_a_parked_unit_goes_on_from_its_attempt(opened):
    sprint = opened("parked")
    assert "T1 is blocked" in sprint.execute()
    sprint.repo.run("retry", "T1")
    sprint.execute()
    assert_finished(sprint.repo)
    assert agents(sprint) == ["architect", "reviewer"]
    assert "sum: 1 new failure" in sprint.team.jobs[0].brief


def test_a_unit_that_waits_for_a_yes(opened):
    sprint = opened("approval")
    assert "T1 adds padding. To allow that: todori approve T1" in sprint.execute()
    sprint.repo.run("approve", "T1")
    sprint.execute()
    assert_finished(sprint.repo)
    assert (agents(sprint), sprint.repo.read("requirements.txt")) == (["reviewer"], "padding\n")


@pytest.mark.parametrize(
    ("name", "workers"),
    [("build", ["builder", "reviewer"]), ("review", ["reviewer"]), ("commit", []), ("landing", [])],
)
def test_a_half_built_unit_leaves_the_users_checkout_and_finishes(opened, name, workers):
    sprint = opened(name)
    repo = sprint.repo
    if workers:
        sprint.step()
        assert (repo.git("status", "--porcelain"), repo.read("calc.py")) == (USERS_STATUS, CALC)
        assert (repo.root / "calc.py").stat().st_mode & 0o777 == 0o640
        assert not (repo.root / "docs").exists()
    assert "0 fix rounds" in sprint.execute()
    assert_finished(repo)
    assert agents(sprint) == workers


def test_a_file_that_the_user_has_edited_since_stays_theirs(opened):
    sprint = opened("edited")
    sprint.execute()
    calculator.assert_waits_for_files(sprint.repo, "calc.py")
    assert sprint.repo.read("calc.py") == "# mine\n" + DOUBLE
    sprint.repo.git("commit", "-qm", "Mine", "calc.py")
    assert "0 fix rounds" in sprint.execute()
    assert_finished(sprint.repo)
    assert sprint.repo.read("calc.py") == "# mine\n" + DOUBLE


def test_the_lanes_of_a_killed_run(opened):
    sprint = opened("lanes")
    repo = sprint.repo
    assert "2 built, 0 blocked" in sprint.execute()
    assert_finished(repo)
    assert repo.git("show", "--format=", "--name-only").split() == ["half.txt", "rest.txt"]
    assert agents(sprint) == ["reviewer", "builder", "reviewer"]
    assert len(repo.git("worktree", "list").splitlines()) == 1
    assert list(repo.root.parent.iterdir()) == [repo.root]
