import pytest

from tests.checks.helpers import (
    broken_by,
    found,
    make_environment,
    places,
    run,
    settings,
    statuses,
    summaries,
)

PYPROJECT = """
    [tool.ruff]
    fix = true
    lint.select = ["F"]
    [tool.ruff.format]
    [tool.mypy]
    pretty = true
"""
UNITTEST = "import unittest\nclass T(unittest.TestCase):\n def test_a(self): pass\n"


def test_each_planted_fault_is_found_and_nothing_is_fixed(repo):
    repo.commit({"pyproject.toml": PYPROJECT, "shop.py": "N = 1\n"})
    repo.commit({"tests/test_shop.py": "import shop\n\n\ndef test_n():\n    assert shop.N == 1\n"})
    assert set(statuses(run(repo)).values()) == {"passed"}
    repo.write({"shop.py": "import os\nN: int =  'one'\n"})
    assert {name: [path for path, _ in places(result)] for name, result in run(repo).items()} == {
        "ruff-format": ["shop.py"],
        "ruff": ["shop.py"],
        "mypy": ["shop.py"],
        "pytest": ["tests/test_shop.py"],
    }


def test_a_project_that_forces_colour_gets_plain_failures(repo):
    repo.commit({"pytest.ini": "[pytest]\naddopts = --color=yes\n", "test_a.py": "def test_a(): assert 1\n"})
    [failed] = broken_by(repo, {"test_a.py": "def test_a(): assert 'one' == 'two'\n"})
    assert failed.summary.endswith("AssertionError: assert 'one' == 'two' - two + one")


def test_unittest_serves_where_there_is_no_pytest(repo):
    make_environment(repo.root / ".venv", with_tools=False)
    repo.commit({"tests/test_a.py": UNITTEST + " def test_b(self): self.fail('old')\n"})
    assert found(repo)["unittest"].command == ".venv/bin/python -m unittest discover -s tests"
    assert not broken_by(repo, {"tests/test_a.py": UNITTEST + " def test_b(self): self.skipTest('')\n"})
    failed = broken_by(repo, {"tests/test_a.py": UNITTEST + " def test_b(self): self.fail('new')\n"})
    assert summaries(failed) == ["unittest: 1 new failure: test_a.T::test_b: AssertionError: new"]


@pytest.mark.parametrize(
    ("lock", "mend"), [("uv.lock", "uv sync"), ("pdm.lock", "pdm install"), ("x", "-m pip install mypy")]
)
def test_a_tool_that_the_environment_lacks_is_missing_though_path_has_it(repo, lock, mend):
    make_environment(repo.root / ".venv", with_tools=False)
    repo.commit({"pyproject.toml": "[dependency-groups]\ndev = ['mypy>=1']\n", lock: "", "a.py": ""})
    assert found(repo)["mypy"].missing.endswith(mend)
    assert statuses(run(repo)) == {"mypy": "missing"}


def test_each_package_of_a_monorepo_is_run_in_its_own_folder(repo):
    repo.commit({"pyproject.toml": "[tool.ruff]\nlint.select = ['F']\n", "examples/demo/pyproject.toml": ""})
    for name in ("api", "worker"):
        test = f"from {name} import OK\ndef test_ok():\n    assert OK\n"
        files = {"pyproject.toml": "", f"{name}.py": f"OK = {name == 'api'}\n", "tests/test_it.py": test}
        repo.commit({f"services/{name}/{path}": text for path, text in files.items()})
    results = run(repo)
    assert statuses(results) == {
        "ruff": "passed",
        "services/api:pytest": "passed",
        "services/worker:pytest": "failed",
    }
    assert places(results["services/worker:pytest"]) == [("services/worker/tests/test_it.py", 3)]


def test_settings_replace_drop_and_add(repo):
    repo.write({"pyproject.toml": PYPROJECT, "test_a.py": ""})
    repo.write(settings(PyTest="pytest -q", mypy=False, docs="ls", **{"ruff-format": False}))
    checks = found(repo)
    assert [(name, check.kind) for name, check in checks.items()] == [
        ("ruff", "lint"),
        ("PyTest", "tests"),
        ("docs", "custom"),
    ]
    repo.write(settings(docs=" "))
    assert "empty command" in repo.run("checks", code=1).output


def test_a_script_that_only_looks_like_a_test_is_no_check(repo):
    repo.write({"test.py": "print('hello')", "notes/test_plan.md": ""})
    assert found(repo) == {}
