"""A tiny project with one story in its sprint, and a team that builds it honestly."""

import os
import sys

from tests.support.repository import Repository
from tests.support.team import Team, approves, builds

CALC = "def add(a, b):\n    return a + b\n"
TESTS = "import calc\n\n\ndef test_add():\n    assert calc.add(1, 2) == 3\n"
DOUBLE = CALC + "\n\ndef double(a):\n    return 2 * a\n"
DOUBLE_TESTS = TESTS + "\n\ndef test_double():\n    assert calc.double(2) == 4\n"
BROKEN = DOUBLE.replace("a + b", "a - b")
FILES = {
    "calc.py": CALC,
    "tests/test_calc.py": TESTS,
    "notes.txt": "one\n",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    ".gitignore": "__pycache__/\n.env\n",
}
HONEST = {"calc.py": DOUBLE, "tests/test_calc.py": DOUBLE_TESTS}
# For tests that are not about the checks: this one starts a hundred times faster than pytest.
QUICK_CHECK = {
    ".todori/config.toml": "[checks]\npytest = false\nsum = \"grep -q 'a + b' calc.py\"\n",
}


def create(root, extra=None):
    repo = Repository.create(root, {**FILES, **(extra or {})})
    repo.run("add", "Double a number", "-c", "double(2) is 4", "-c", "add still works", "--column", "Sprint")
    return repo


def team_for(repo):
    found = "Defs:\ncalc.py:1 — add\nTests:\ntests/test_calc.py:4 — test_add\n1 defs, 0 refs."
    return Team(repo.root, investigator=found, builder=builds(HONEST), reviewer=approves("calc.py"))


def path_with_tools():
    return os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])


def users_state(repo):
    """All that is the user's, apart from the files' content."""
    commands = (
        ["status", "--porcelain", "-uall"],
        ["diff"],
        ["diff", "--cached"],
        ["stash", "list"],
        ["branch"],
    )
    return [repo.git(*command) for command in commands]


def assert_built(repo, task="T1"):
    state = repo.tasks()[task]
    assert (state["column"], state["proof"]) == ("QA", "built"), state["comments"]
    assert repo.git("log", "--format=%s").count(f"({task})") == 1


def files_and_rounds(repo, task="T1"):
    """How many files a built unit changed, and how many fix rounds it took."""
    assert_built(repo, task)
    build = repo.json("show", task)["build"]
    return len(build["files"]), build["rounds"]


def assert_waits_for_files(repo, path, task="T1"):
    state = repo.tasks()[task]
    assert (state["column"], state["status"], state["proof"]) == ("Sprint", "pending", None), state[
        "comments"
    ]
    assert f"its commit waits: you have uncommitted changes in {path}" in state["comments"][-1]["text"]
    assert f"({task})" not in repo.git("log", "--format=%s")


def assert_parked(repo, reason, task="T1"):
    state = repo.tasks()[task]
    assert (state["column"], state["status"], state["proof"]) == ("Sprint", "blocked", None), state[
        "comments"
    ]
    assert reason in state["comments"][-1]["text"]
    assert f"({task})" not in repo.git("log", "--format=%s")
