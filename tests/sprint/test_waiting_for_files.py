"""A unit that needs a file which the user has changed is built all the same. Its commit waits."""

import pytest

from tests.support.calculator import (
    CALC,
    DOUBLE,
    HONEST,
    assert_built,
    assert_waits_for_files,
    files_and_rounds,
    users_state,
)
from tests.support.team import builds

MINE = "# mine\n" + CALC


def agents(conversation):
    return [job.agent.removeprefix("ae-") for job in conversation.team.jobs]


@pytest.mark.parametrize("how", ["unstaged", "staged", "staged only", "deleted", "assumed unchanged"])
def test_it_lands_after_a_revert_with_no_new_worker(quick, how):
    repo = quick.repo
    if how == "assumed unchanged":
        repo.git("update-index", "--assume-unchanged", "calc.py")
    repo.write({"calc.py": None if how == "deleted" else MINE})
    if how.startswith("staged"):
        repo.git("add", "calc.py")
    if how == "staged only":
        repo.write({"calc.py": CALC})
    before = users_state(repo)
    for said in (quick.execute(), quick.execute()):
        assert "lands once you have committed, reverted or moved away your changes in calc.py" in said
    assert_waits_for_files(repo, "calc.py")
    assert users_state(repo) == before
    assert how == "deleted" or "double" not in repo.read("calc.py")
    repo.git("checkout", "HEAD", "calc.py")
    quick.execute()
    assert_built(repo)
    assert repo.read("calc.py") == DOUBLE
    assert agents(quick) == ["investigator", "builder", "reviewer"]


@pytest.mark.parametrize("ignored", [False, True])
def test_a_new_file_does_not_replace_one_that_git_does_not_track(quick, ignored):
    repo, quick.team.builder = quick.repo, builds({"new.txt": "the unit's\n"})
    quick.execute(until="ae-reviewer")
    repo.write({"new.txt": "mine\n", ".git/info/exclude": "new.txt\n" if ignored else ""})
    quick.execute()
    assert_waits_for_files(repo, "new.txt")
    assert repo.read("new.txt") == "mine\n"
    repo.write({"new.txt": None})
    quick.execute()
    assert repo.read("new.txt") == "the unit's\n"
    assert agents(quick) == ["investigator", "builder", "reviewer"]


def test_after_a_commit_that_merges_cleanly_it_is_checked_and_reviewed_but_not_built_again(quick):
    quick.repo.write({"calc.py": MINE})
    quick.execute()
    quick.repo.git("commit", "-qam", "Mine")
    assert "1 built, 0 blocked. 4,000 tokens, 0 fix rounds" in quick.execute()
    assert quick.repo.read("calc.py") == "# mine\n" + DOUBLE
    assert agents(quick) == ["investigator", "builder", "reviewer", "reviewer"]


def test_a_commit_in_mid_unit_that_breaks_it_is_found_by_the_checks(quick):
    quick.repo.commit({".todori/config.toml": "[checks]\npytest = false\napart = '! test -e a -a -e b'\n"})
    quick.team.builder = builds({"a": "the unit's"})
    quick.execute(until="ae-reviewer")
    quick.repo.commit({"b": "mine"})
    assert "fix round 1: the check apart failed" in quick.execute(until="ae-architect")


def test_a_conflict_is_a_fix_round(quick):
    def builder(job):
        assert ("<<<<<<<" in (job.root / "calc.py").read_text()) == bool(job.attempt)
        yield from builds({"calc.py": DOUBLE + "# mine\n"} if job.attempt else HONEST)(job)

    quick.team.builder = builder
    quick.repo.write({"calc.py": CALC + "# mine\n"})
    quick.execute()
    quick.repo.git("commit", "-qam", "Mine")
    said = quick.execute()
    assert "T1 fix round 1: it conflicts with newer commits in calc.py" in said
    assert files_and_rounds(quick.repo) == (2, 1)
    assert quick.repo.read("calc.py") == DOUBLE + "# mine\n"


def test_the_sprint_goes_on_and_waiting_is_no_failure(quick):
    repo = quick.repo
    for title in ("Two", "Three", "Four"):
        repo.run("add", title, "--column", "Sprint")
    repo.write({f"T{number}.txt": "mine\n" for number in (1, 2, 3)})
    quick.team.builder = builds(lambda job: {f"{job.task}.txt": job.title})
    said = quick.execute()
    assert "Sprint: 1 built, 0 blocked, 3 waiting for you." in said and "in a row" not in said
    assert "Last failure" not in repo.run("show", "T1").stdout
    repo.git("clean", "-qf")
    assert "Sprint: 4 built, 0 blocked." in quick.execute()
    assert len(quick.team.jobs) == 12  # a verdict holds across other units' commits


def test_a_hint_sends_it_back_to_its_builder(quick):
    quick.repo.write({"calc.py": MINE})
    quick.execute()
    quick.repo.run("retry", "T1", "--hint", "Put it in a file of its own.")
    quick.team.builder = builds({"calc.py": CALC, "tests/test_calc.py": HONEST["tests/test_calc.py"] + "#\n"})
    quick.execute(until="ae-builder")
    assert "not blocked" in quick.repo.run("retry", "T1", code=1).stderr
    quick.execute()
    assert_built(quick.repo)
    assert quick.repo.read("calc.py") == MINE
