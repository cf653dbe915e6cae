"""A failure is excused or blamed only by what the base does now. A file stands in for a database."""

import socket

import pytest

from tests.support import calculator
from tests.support.calculator import BROKEN, DOUBLE_TESTS, HONEST, assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.team import builds

NEEDS_DATABASE = """\
import os

import calc


def test_total():
    assert os.path.exists({!r})
    assert calc.add(2, 2) == 4
"""
PASSES_THE_SECOND_TIME = """\
import os


def test_twice():
    ran = os.path.exists(".env")
    open(".env", "w").close()
    assert ran
"""


@pytest.fixture
def database(tmp_path):
    (tmp_path / "database").touch()
    return tmp_path / "database"


@pytest.fixture
def talk(tmp_path, in_process, database):
    files = {
        "tests/test_calc.py": "def test_nothing():\n    pass\n",
        "tests/test_total.py": NEEDS_DATABASE.format(str(database)),
    }
    repo = calculator.create(tmp_path / "calc", files)
    return Conversation(repo, calculator.team_for(repo))


def test_a_failure_from_when_the_database_was_down_excuses_no_regression(talk, database):
    database.unlink()
    talk.execute(until="ae-builder")
    database.touch()
    talk.team.builder = builds(
        {"calc.py": BROKEN, "tests/test_calc.py": DOUBLE_TESTS.replace("== 3", "== -1")}
    )
    talk.execute()
    assert_parked(talk.repo, "pytest failed")


def test_an_outage_costs_no_round_and_is_not_taken_for_an_old_failure(talk, database):
    talk.execute(until="ae-builder")
    database.unlink()
    for _ in range(2):
        assert "now fails without any change too" in talk.execute()
    database.touch()
    assert "checks ok" in talk.execute()
    assert_built(talk.repo)
    assert talk.repo.json("show", "T1")["build"]["rounds"] == 0


def test_a_rerun_is_not_helped_by_what_the_first_run_left(tested):
    tested.team.builder = builds({**HONEST, "tests/test_calc.py": PASSES_THE_SECOND_TIME})
    assert "fix round 1: the check pytest failed" in tested.execute(until="ae-architect")


def test_a_run_in_which_nothing_passed_is_not_called_checked(tmp_path, in_process):
    repo = calculator.create(tmp_path / "calc", {"tests/test_calc.py": "def test_red():\n    assert 0\n"})
    repo.run("edit", "T1", "--tag", "chore")
    talk = Conversation(repo, calculator.team_for(repo))
    talk.team.builder = builds({"calc.py": calculator.DOUBLE})
    assert "NOT CHECKED in full" in talk.execute()
    assert repo.tasks()["T1"]["proof"] == "built-unchecked"


def test_an_install_with_no_network_costs_no_round(tmp_path, in_process, monkeypatch):
    settings = 'allow_dependencies = true\n[checks]\npytest = false\nsum = "true"\n'
    files = {".todori/config.toml": settings, "package.json": "{}\n", ".gitignore": "node_modules/\n"}
    repo = calculator.create(tmp_path / "calc", files)
    with socket.socket() as closed:  # bound and not listening, so a connection is refused at once
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("npm_config_fetch_retries", "0")
        monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
        talk = Conversation(repo, calculator.team_for(repo))
        talk.team.builder = builds({"package.json": '{"dependencies": {"left-pad": "1.3.0"}}\n'})
        talk.execute()
    assert_parked(repo, "such as a lost network")
    assert repo.json("show", "T1")["build"]["rounds"] == 0
