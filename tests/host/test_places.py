"""A sprint from wherever the user has started Claude Code."""

from tests.support.calculator import assert_built
from tests.support.model import bash
from tests.support.repository import Repository


def test_a_subfolder_and_the_users_own_worktree(host, calc, crew):
    def architect(job):
        assert (yield bash("pwd")).text == str(job.root)
        yield from job.write({f"{job.task}.txt": "built"})
        assert not (yield bash("todori checks")).is_error
        yield job.receipt([f"{job.task}.txt"])

    crew.investigator, crew.architect = "No match.", architect
    host.run("/todoist-execute", "--permission-mode", "default", cwd=calc.root / "tests")
    assert_built(calc)

    calc.run("add", "In a worktree", "--column", "Sprint")
    host.run("/todoist-execute", "--worktree", "mine", cwd=calc.root)
    assert_built(Repository(calc.root / ".claude/worktrees/mine"), "T2")
    assert not (calc.root / "T2.txt").exists()
    assert len(calc.git("worktree", "list").splitlines()) == 2
