"""Replaying a project's commits through the gate."""

import json

from click.testing import CliRunner

from benchmarks import replay
from tests.support import calculator
from tests.support.repository import Repository


def test_each_commit_of_source_gets_its_outcome_and_the_clone_ends_as_it_began(tmp_path, in_process):
    repo = Repository.create(tmp_path / "calc", calculator.FILES)
    repo.commit(calculator.HONEST, "Double a number")
    repo.commit({"notes.txt": "two\n"}, "docs: no source")
    head = repo.commit({"calc.py": calculator.DOUBLE.replace("2 * a", "a + a")}, "fix(calc)!: with no test")
    before = calculator.users_state(repo)

    result = CliRunner().invoke(replay.main, [str(repo.root), "--json"], catch_exceptions=False)

    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["kind"], row["outcome"], row["proved"]) for row in rows] == [
        ("feature", "landed", True),
        ("bug", "waiting", False),
    ]
    assert (calculator.users_state(repo), repo.git("rev-parse", "HEAD")) == (before, head)


def test_a_clone_with_a_board_is_left_alone(repo):
    repo.commit({"calc.py": calculator.CALC})
    repo.run("add", "Mine")
    result = CliRunner().invoke(replay.main, [str(repo.root)])
    assert "Use a spare clone" in result.output and list(repo.tasks()) == ["T1"]
