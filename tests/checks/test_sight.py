"""A check must see the code in Todori's checkout. Only evidence that it does not stops a sprint."""

import os
import shutil
import sys

import pytest

from tests.checks.helpers import make_environment, package, settings, state
from tests.support import calculator
from todori_core.checks.detection import detect_checks
from todori_core.checks.running import run_checks
from todori_core.checks.sight import canary, showing
from todori_core.errors import TodoriError
from todori_core.workspace.checkouts.places import root_for

TEST = "import shop\n\ndef test_n():\n    assert shop.N == 1\n"
SRC = {
    ".gitignore": ".venv\n__pycache__\n.pytest_cache\n",
    "pyproject.toml": '[project]\nname = "shop"\n',
    "src/shop/__init__.py": "N = 1\n",
    "tests/test_shop.py": TEST,
}
FLAT = {"shop.py": "N = 1\n", "tests/test_shop.py": TEST, ".gitignore": "__pycache__\n.pytest_cache\n"}
PYTEST = "python -m pytest"


def node_test(module):
    return f'import test from "node:test";\nimport {{ n }} from "{module}";\ntest("has n", () => n);\n'


NODE = {
    ".gitignore": "node_modules\n",
    "package.json": package({"test": "node --test"}, name="shop", main="shop.js"),
    "shop.js": "export const n = 1;\n",
    "shop.test.js": node_test("./shop.js"),
}


def objection(repo):
    """Why the sprint would stop, or nothing."""
    project, commit = repo.project, repo.git("rev-parse", "HEAD")
    checks = detect_checks(project)
    baseline = run_checks(project, checks, commit)
    before = state(repo), repo.git("count-objects")
    assert checks
    try:
        showing.require_sight(project, checks, commit, baseline)
    except TodoriError as error:
        return str(error)
    finally:
        assert (state(repo), repo.git("count-objects")) == before
    return ""


@pytest.fixture
def canaries(monkeypatch):
    """The files that were broken, for each run."""
    runs = []

    def broken(code, paths, baseline):
        runs.append(set(paths))
        return canary.broken(code, paths, baseline)

    monkeypatch.setattr(showing, "broken", broken)
    return runs


@pytest.fixture
def program(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("programs")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return install


def elsewhere(repo, command=f"{sys.executable} -B -m pytest -q -p no:cacheprovider"):
    """As a container would run it: in the user's folder, with none of the caller's variables."""
    return f'cd {repo.root} && exec env -i PATH="$PATH" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {command}'


def test_a_copy_in_site_packages_stops_until_it_is_installed_as_editable(repo, canaries):
    repo.commit(SRC)
    packages = make_environment(repo.root / ".venv")
    repo.write(settings(pytest=PYTEST))
    shutil.copytree(repo.root / "src/shop", packages / "shop")
    said = objection(repo)
    assert f"import shop from {packages}/shop/__init__.py" in said
    assert "`pip install -e .`" in said and "[checks]" in said and "trust_checks = true" in said

    shutil.rmtree(packages / "shop")
    (packages / "shop.pth").write_text(f"{repo.root}/src\n")
    canaries.clear()
    assert objection(repo) == ""
    repo.commit({"src/shop/more.py": "", "tests/test_more.py": TEST})
    assert objection(repo) == ""
    assert canaries == [{"src/shop/__init__.py"}]
    assert all(result.ok for result in run_checks(repo.project, detect_checks(repo.project), "HEAD"))


@pytest.mark.parametrize("own_search_path", [False, True])
def test_one_package_that_is_seen_does_not_hide_a_copy_of_another(repo, own_search_path):
    files = {"libs/tax/pyproject.toml": "", "libs/tax/tax.py": "", "tests/test_shop.py": f"{TEST}import tax"}
    repo.commit(FLAT | files | settings(pytest=PYTEST + " -o pythonpath=libs/tax" * own_search_path))
    (make_environment(repo.root / ".venv") / "tax.py").touch()
    said = objection(repo)
    assert said == "" if own_search_path else "`pip install -e ./libs/tax/`" in said


def test_a_published_package_may_share_a_name_with_a_file(repo):
    files = {"tools/setup.py": "", "tools/yaml.py": "", "tests/test_a.py": "import yaml\ndef test_a(): pass"}
    repo.commit(files | settings(pytest=PYTEST))
    assert objection(repo) == ""


@pytest.mark.parametrize("command", ["docker compose exec web pytest", "make test"])
def test_a_container_that_has_the_users_folder_stops(repo, program, command):
    program("docker", elsewhere(repo))
    makefile = {"Makefile": b"RUN = docker compose\ntest:\n\t$(RUN) exec web pytest\n"}
    repo.commit(FLAT | makefile | settings(pytest=command))
    assert "It runs `docker compose exec`" in objection(repo)
    repo.write({".todori/config.toml": "trust_checks = true\n" + repo.read(".todori/config.toml")})
    assert objection(repo) == ""


def test_a_container_that_gets_the_checks_folder_goes_on(repo, program):
    program("docker", f"exec {PYTEST}")
    repo.commit(FLAT | settings(pytest="docker compose exec web pytest"))
    assert objection(repo) == ""


def test_an_unknown_way_out_stops_since_broken_tests_pass(repo, program):
    program("devbox", elsewhere(repo))
    repo.commit(FLAT | settings(pytest="devbox"))
    assert "may run in a container" in objection(repo)


def test_a_script_with_the_users_path_stops_until_it_is_relative(repo):
    repo.commit(FLAT | {"tests/run.sh": elsewhere(repo)} | settings(pytest="sh tests/run.sh"))
    assert f"tests/run.sh holds the path of your own checkout, {repo.root}." in objection(repo)
    repo.commit({"tests/run.sh": PYTEST})
    assert objection(repo) == ""
    repo.commit({"tests/run.sh": f"PYTHONPATH={repo.root} pytest"})
    assert "tests/run.sh holds the path" in objection(repo)


def test_node_is_seen_and_a_script_that_leaves_is_not(repo, canaries):
    repo.commit(NODE)
    assert objection(repo) == "" and canaries == [{"shop.js"}]
    repo.commit({"package.json": package({"test": "sh run.sh"}), "run.sh": elsewhere(repo, "node --test")})
    assert "run.sh holds the path" in objection(repo)


def test_a_copy_in_node_modules_stops_and_a_link_goes_on(repo):
    library = {"lib/package.json": package(name="lib", main="a.js"), "lib/a.js": NODE["shop.js"]}
    manifest = package({"test": "node --test"}, dependencies={"lib": "file:lib"})
    repo.commit(NODE | library | {"package.json": manifest, "lib.test.js": node_test("lib")})
    shutil.copytree(repo.root / "lib", repo.root / "node_modules/lib")
    assert f"import lib from {repo.root}/node_modules/lib" in objection(repo)
    shutil.rmtree(repo.root / "node_modules/lib")
    (repo.root / "node_modules/lib").symlink_to("../lib")
    assert objection(repo) == ""


def test_a_sibling_that_depends_on_the_project_gets_the_checked_code(repo):
    manifest = package({"test": "node --test"}, main="shop.js", dependencies={"plugin": "file:../plugin"})
    repo.commit(NODE | {"package.json": manifest, "shop.test.js": node_test("plugin")})
    plugin = repo.root.parent / "plugin"
    for folder, name, target in ((repo.root, "plugin", plugin), (plugin, "shop", repo.root)):
        (folder / "node_modules").mkdir(parents=True)
        (folder / "node_modules" / name).symlink_to(f"../../{target.name}")
    (plugin / "package.json").write_text(package(main="a.js", dependencies={"shop": "*"}))
    (plugin / "a.js").write_text('export { n } from "shop";\n')
    (plugin / ".env").write_text("KEY=secret\n")
    faulty = repo.commit({"shop.js": "throw 1;\n"})
    repo.commit({"shop.js": NODE["shop.js"]})
    checks = detect_checks(repo.project)
    assert [run_checks(repo.project, checks, commit)[0].ok for commit in ("HEAD", faulty)] == [True, False]
    assert os.listdir(root_for(repo.project, "gate").parent / "plugin") == ["node_modules"]


HARMLESS = {
    "assert True": ({"tests/test_shop.py": "def test_a(): assert True\n"}, PYTEST),
    "optional import": ({"tests/test_shop.py": "if 0:\n  import shop\ndef test_a(): pass\n"}, PYTEST),
    "red": ({"shop.py": "N = 2\n"}, PYTEST),
    "empty": ({"tests/test_shop.py": ""}, PYTEST),
    "true": ({}, "true"),
    "echo": ({}, "echo 'no tests yet'"),
    "test -f": ({}, "test -f shop.py"),
    "grep": ({}, "grep -q N shop.py"),
    "make docs": ({}, "make docs"),
}


@pytest.mark.parametrize("case", HARMLESS)
def test_a_check_that_uses_no_code_goes_on(repo, case):
    files, command = HARMLESS[case]
    makefile = f"docs:\n\techo built\ndeploy:\n\tcd {repo.root} && docker exec web deploy\n"
    repo.commit(FLAT | files | {"Makefile": makefile.encode()} | settings(pytest=command))
    assert objection(repo) == ""


def test_an_open_question_is_asked_again_once_there_is_code(repo, canaries):
    repo.commit({"a.md": "", "tests/test_shop.py": "def test_a(): pass\n"} | settings(pytest=PYTEST))
    (make_environment(repo.root / ".venv") / "shop.py").write_text("N = 1\n")
    assert objection(repo) == "" and not canaries
    repo.commit({"src/shop.py": "N = 1\n"})
    assert objection(repo) == objection(repo) == "" and len(canaries) == 2
    repo.commit({"tests/test_shop.py": TEST})
    assert "pip install -e" in objection(repo)


def test_only_so_many_files_are_broken_and_the_imported_one_is_among_them(repo, canaries, monkeypatch):
    monkeypatch.setattr(showing, "MOST_BROKEN", 2)
    repo.commit(FLAT | {f"a{n}.py": "" for n in range(9)} | settings(pytest=PYTEST))
    assert objection(repo) == "" and canaries == [{"a0.py", "a1.py", "shop.py"}]


def test_a_check_that_hangs_on_broken_code_is_cut_short(repo, monkeypatch):
    monkeypatch.setattr(canary, "_SPARE_SECONDS", 1)
    repo.commit(FLAT | settings(100_000, up="until python -c 'import shop'; do sleep 1; done"))
    assert objection(repo) == ""


def test_a_sprint_stops_before_any_worker_and_goes_on_once_the_setting_is_mended(tested, program):
    repo = tested.repo
    program("docker", elsewhere(repo))
    repo.commit(settings(pytest="docker exec web pytest"))
    assert "It runs `docker exec`" in repo.run("step", code=1).output
    assert not repo.tasks()["T1"]["comments"]
    repo.commit(settings(pytest="pytest"))
    assert "0 fix rounds" in tested.execute()
    calculator.assert_built(repo)
