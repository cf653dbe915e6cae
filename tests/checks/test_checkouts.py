"""Snapshots of the user's files, and the gate's checkout, in which all checks run."""

import os
import py_compile
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.checks.helpers import copies_of, make_environment, run, settings, shell, state, statuses
from tests.support.repository import Repository
from todori_core.workspace.checkouts import snapshots
from todori_core.workspace.checkouts.equipping import EquipError
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.git import Git

# In the manner of the one that setuptools writes.
FINDER = """
import importlib.util, sys
MAPPING = {{'shop': '{}/lib/code'}}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')
sys.meta_path.append(Finder)
"""


def test_a_snapshot_holds_the_files_as_they_are(repo):
    repo.commit(
        {".gitignore": "*.log\n", "staged": "1", "gone": "1", "hidden": "1", "file": "1", "dir/a": "1"}
    )
    repo.write({"staged": "2"})
    repo.git("add", "staged")
    repo.git("update-index", "--assume-unchanged", "hidden")
    shutil.rmtree(repo.root / "dir")
    repo.write({"staged": "3", "gone": None, "hidden": "2", "file": None, "file/in": "1", "dir": "1"})
    repo.write({"intended": "1"})
    repo.git("add", "--intent-to-add", "intended")
    repo.git("update-index", "--split-index")
    repo.write({"ü *.txt": "", "x.log": "", ".todori/plans/p.yaml": "", "node_modules/m/i.js": ""})
    Repository(repo.root).git("init", "-q", "nested")
    before, commit = state(repo), snapshot(repo.project)
    git = Git(repo.root)
    names = list(git.entries(commit))
    assert names == [".gitignore", "README.md", "dir", "file/in", "hidden", "intended", "staged", "ü *.txt"]
    assert (git.file_at(commit, "staged"), git.file_at(commit, "hidden")) == (b"3", b"2")
    assert snapshot(repo.project) == commit and state(repo) == before


def test_a_snapshot_needs_no_commit_and_no_finished_merge(repo, tmp_path):
    repo.git("init", "-q", str(tmp_path / "new"))
    new = Repository(tmp_path / "new")
    new.write({"a": "1"})
    assert shell(new, "cat a; echo >> a", snapshot(new.project)) == "1"
    repo.git("switch", "-q", "-c", "other")
    repo.commit({"a": "theirs\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a": "ours\n"})
    subprocess.run(["git", "merge", "other"], cwd=repo.root, capture_output=True)
    assert "<<<<<<<" in shell(repo, "cat a", snapshot(repo.project))


def test_untracked_files_reach_the_checks_and_stay_nowhere(repo):
    repo.commit({".gitignore": ".env\n*.bak\n", **settings(tests="cp .env env.bak && cp keys/key key.bak")})
    secrets = {".env": "hush env", "keys/key": "hush key", ".claude/settings.local.json": '"hush"'}
    repo.write(secrets)
    objects = sorted((repo.root / ".git/objects").rglob("*"))
    assert repo.process("checks").returncode == 0
    assert sorted((repo.root / ".git/objects").rglob("*")) == objects
    assert copies_of("hush") == [] and list(Path(tempfile.gettempdir()).glob("*/snapshots/*")) == []


def test_the_largest_untracked_files_are_left_out_and_named(repo, monkeypatch):
    monkeypatch.setattr(snapshots, "UNTRACKED_BYTES", 100)
    repo.commit(settings(tests="test -e small -a -e staged -a ! -e dump.sql -a ! -e second"))
    repo.write({"dump.sql": "x" * 500, "second": "x" * 70, "small": "x" * 60, "staged": "x" * 500})
    repo.git("add", "staged")
    assert "the checks do without: dump.sql, second." in repo.run("checks").stderr


def test_the_users_changes_are_not_in_the_gates_checkout(repo):
    repo.commit({".gitignore": ".env\ngenerated/\n*.log\n", "link": ""})
    (repo.root / "link").unlink()
    (repo.root / "link").symlink_to("README.md")
    repo.commit({".env.example": ""})
    repo.git("commit", "-qam", "Link")
    repo.write({"README.md": "mine", "mine.py": "", ".env": "A\n", "generated/a": "B\n", "logs/a.log": "C\n"})
    before = state(repo)
    output = shell(repo, "cat link .env generated/a logs/a.log; ls *.py 2>&-; git status -s; echo >.env")
    assert output == "# Project\nA\nB\nC\n"
    shell(
        repo, "echo x > README.md; git add -A; git stash -q; git tag made; touch litter; mkdir d; touch d/a"
    )
    assert shell(repo, "cat .env; ls; git tag").split() == ["A", "README.md", "generated", "link", "logs"]
    assert state(repo) == before


def test_the_gates_checkout_follows_commits_and_mends_itself(repo):
    first, second = repo.commit({"a": "1"}), repo.commit({"a": None, "b": "2"})
    repo.write({"mine": ""})
    root = Path(shell(repo, "pwd", first).strip())
    assert not root.is_relative_to(repo.root) and ".git" not in root.parts
    (root / "README.md").unlink()
    (root / ".git/index.lock").touch()
    assert shell(repo, "ls", second).split() == ["README.md", "b"]
    assert shell(repo, "ls", first).split() == ["README.md", "a"]


def test_a_submodule_is_there_as_it_was_pinned(repo, tmp_path):
    library = Repository.create(tmp_path / "library", {"code": "pinned"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "library")
    repo.git("commit", "-qm", "Add the library")
    assert shell(repo, "cd library; cat code; echo damage > code; touch litter") == "pinned"
    assert repo.git("status", "--porcelain") == ""
    repo.write({"library/code": "edited", "library/new": "hush"})
    assert shell(repo, "cat library/*") == "pinned"
    assert shell(repo, "cat library/*", snapshot(repo.project)) == "editedhush"
    assert copies_of("hush") == []


def test_a_linked_worktree_and_its_neighbour_work(repo, tmp_path):
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "second one"))
    second = Repository(tmp_path / "second one")
    second.write({"README.md": "mine"})
    assert shell(second, "cat README.md ../project/README.md") == "# Project\n" * 2


@pytest.mark.parametrize(
    "damage",
    [
        "echo 2 > a; rm dir/b; chmod +x a; mkdir out; touch out/litter",
        "git update-index --assume-unchanged a; echo 2 > a",
        "git update-index --skip-worktree a; rm a",
        "git config core.autocrlf true; rm a",
        "mkdir out; touch out/litter; chmod 0 out; chmod a-w dir",
        "echo 2 > a; touch litter; git add -A; git commit -qm Litter",
        "rm -rf .git",
        "rm -rf .git; git init -q",
        "echo broken > .git/index",
    ],
)
def test_the_next_tree_is_whole(repo, damage):
    repo.commit({"a": "1\n", "dir/b": "1\n"})
    before = state(repo)
    shell(repo, damage)
    assert shell(repo, "ls; cat a dir/b; git status -s; git log -1 --format=%s") == (
        "README.md\na\ndir\n1\n1\nChange\n"
    )
    assert state(repo) == before


def test_it_works_with_sha_256_and_the_users_filters(tmp_path):
    repo = Repository(tmp_path / "new")
    repo.root.mkdir()
    repo.git("init", "-q", "--object-format=sha256")
    repo.git("config", "filter.a.b.smudge", 'sed "s/\\\\$/# ;/"')
    repo.commit({".gitattributes": "a filter=a.b\n", "a": "$\n"})
    assert shell(repo, "cat a") == "# ;\n"


def test_prepare_runs_on_each_fresh_tree(repo):
    config = 'prepare = "cat source >> out; echo more >> README.md"\n'
    first = repo.commit({"source": "1", ".todori/config.toml": config})
    second = repo.commit({"source": "2"})
    outputs = [shell(repo, "cat out README.md; git status -s", commit) for commit in (first, second, second)]
    assert outputs == ["1# Project\n", "2# Project\n", "2# Project\n"]
    assert not (repo.root / "out").exists()


def test_a_failing_prepare_names_its_setting_and_leaves_no_secret(repo):
    repo.commit({".gitignore": ".env\n", ".todori/config.toml": 'prepare = "echo wrong; false"\n'})
    repo.write({".env": "hush"})
    with pytest.raises(EquipError, match=r"(?s)wrong.*`prepare`"), gate_checkout(repo.project, "HEAD"):
        pass
    assert copies_of("hush") == []


@pytest.mark.parametrize(("config", "found"), [("", "messages.mo\n"), ("prepare = false", "")])
def test_the_usual_prepare_runs_unless_it_is_off(repo, config, found):
    make_environment(repo.root / ".venv", with_tools=False)
    repo.write({".venv/bin/pybabel": '#!/bin/sh\ntouch "$3/de/LC_MESSAGES/$5.mo"\n'})
    (repo.root / ".venv/bin/pybabel").chmod(0o755)
    repo.commit({".gitignore": "*.mo\n", "po/de/LC_MESSAGES/messages.po": "", ".todori/config.toml": config})
    assert shell(repo, "ls po/de/LC_MESSAGES") == f"{found}messages.po\n"


@pytest.mark.parametrize("inside", [True, False])
def test_an_editable_install_points_at_the_checkouts_code(repo, tmp_path, monkeypatch, inside):
    environment = repo.root / ".venv" if inside else tmp_path / "elsewhere"
    (make_environment(environment) / "__editable__.shop.pth").write_text(f"{repo.root}/src\n")
    monkeypatch.setenv("PATH", f"{environment}/bin:{os.environ['PATH']}")
    tests = "def test_edit():\n import shop; assert shop.OK\ndef test_new():\n import helper\n"
    repo.commit(
        {
            "src/shop/__init__.py": "OK = False\n",
            "tests/test_shop.py": tests,
            **settings(pytest="python -m pytest"),
        }
    )
    repo.write({"src/shop/__init__.py": "OK = True\n", "src/helper.py": ""})
    assert list(run(repo)["pytest"].tests.values()) == ["passed", "passed"]
    assert list(run(repo, "HEAD")["pytest"].tests.values()) == ["failed", "failed"]


def test_pythonpath_and_workspace_links_point_at_the_checkouts_code(repo, monkeypatch):
    checks = settings(python="python -c 'import shop'", node="node -e \"require('@shop/core')\"")
    repo.commit({"src/shop.py": "raise SystemExit(1)", "core/index.js": "process.exit(1)", **checks})
    (repo.root / "node_modules/@shop").mkdir(parents=True)
    (repo.root / "node_modules/@shop/core").symlink_to("../../core")
    monkeypatch.setenv("PYTHONPATH", str(repo.root / "src"))
    repo.write({"src/shop.py": "", "core/index.js": ""})
    assert statuses(run(repo)) == {"python": "passed", "node": "passed"}
    assert statuses(run(repo, "HEAD")) == {"python": "failed", "node": "failed"}


def test_bytecode_of_the_same_second_and_size_is_not_trusted(repo):
    repo.commit({"shop.py": "OK = 1\n", **settings(tests="python -c 'import shop; assert shop.OK'")})
    py_compile.compile(repo.root / "shop.py")
    written = (repo.root / "shop.py").stat().st_mtime_ns
    repo.write({"shop.py": "OK = 0\n"})
    os.utime(repo.root / "shop.py", ns=(written, written))
    assert repo.json("checks", code=1)[0]["status"] == "failed"


@pytest.mark.parametrize("inside", [True, False])
def test_an_editable_finder_points_at_the_checkouts_code(repo, tmp_path, monkeypatch, inside):
    environment = repo.root / ".venv" if inside else tmp_path / "elsewhere"
    packages = make_environment(environment, with_tools=False)
    (packages / "__editable__.shop.pth").write_text("import __editable___shop_finder\n")
    (packages / "__editable___shop_finder.py").write_text(FINDER.format(repo.root))
    monkeypatch.setenv("PATH", f"{environment}/bin:{os.environ['PATH']}")
    repo.commit({"lib/code/__init__.py": "print('committed')"})
    repo.write({"lib/code/__init__.py": "print('mine')"})
    assert shell(repo, "python -c 'import shop'") == "committed\n"


@pytest.mark.parametrize(
    "path", ["{root}/a", "'{root}'/a", "$(cd {root}&& pwd)/a", "~/project/a", "../project/a", "../alias/a"]
)
def test_a_path_to_the_project_in_a_command_leads_to_the_checkout(repo, tmp_path, monkeypatch, path):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "alias").symlink_to("project")
    repo.commit({"a": "committed", **settings(tests=f"grep committed {path.format(root=repo.root)}")})
    repo.write({"a": "mine"})
    assert statuses(run(repo, "HEAD")) == {"tests": "passed"}
