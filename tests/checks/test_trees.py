import os
import py_compile
import shutil
import subprocess

import pytest

from tests.checks.helpers import make_environment, run, settings, state, statuses
from tests.support.repository import Repository
from todori_core.workspace.checkouts import checkout, run_on_tree, snapshot
from todori_core.workspace.processes import run_process


def shell(repo, command, commit="HEAD"):
    finished, changes = run_on_tree(repo.project, commit, lambda root: run_process(command, root, 30))
    assert finished.code == 0, finished.output
    return finished.output, changes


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
    names = repo.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]
    assert names == [".gitignore", "README.md", "dir", "file/in", "hidden", "intended", "staged", "ü *.txt"]
    assert (repo.git("show", f"{commit}:staged"), repo.git("show", f"{commit}:hidden")) == ("3", "2")
    assert snapshot(repo.project) == commit and state(repo) == before


def test_a_snapshot_needs_no_commit_and_no_finished_merge(repo, tmp_path):
    repo.git("init", "-q", str(tmp_path / "new"))
    new = Repository(tmp_path / "new")
    new.write({"a": "1"})
    assert shell(new, "cat a; echo >> a", snapshot(new.project)) == ("1", {"a": b"1\n"})
    repo.git("switch", "-q", "-c", "other")
    repo.commit({"a": "theirs\n"})
    repo.git("switch", "-q", "main")
    repo.commit({"a": "ours\n"})
    subprocess.run(["git", "merge", "other"], cwd=repo.root, capture_output=True)
    assert "<<<<<<<" in repo.git("show", f"{snapshot(repo.project)}:a")


def test_a_candidate_that_equals_the_working_tree_runs_in_place(repo):
    repo.write({"new.py": "", "README.md": "changed"})
    candidate = snapshot(repo.project)
    repo.write({".claude/ae/memo.md": "", ".todori/config.toml": ""})
    assert run_on_tree(repo.project, candidate, lambda root: root) == (repo.root, {})


def test_the_users_changes_are_not_in_the_scratch_checkout(repo):
    repo.commit({".gitignore": ".env\ngenerated/\n*.log\n", "link": ""})
    (repo.root / "link").unlink()
    (repo.root / "link").symlink_to("README.md")
    repo.commit({".env.example": ""})
    repo.git("commit", "-qam", "Link")
    repo.write({"README.md": "mine", "mine.py": "", ".env": "A\n", "generated/a": "B\n", "logs/a.log": "C\n"})
    before = state(repo)
    output, changes = shell(
        repo, "cat link .env generated/a logs/a.log; ls *.py 2>&-; git status -s; echo >.env"
    )
    assert (output, changes) == ("# Project\nA\nB\nC\n", {})
    shell(
        repo, "echo x > README.md; git add -A; git stash -q; git tag made; touch litter; mkdir d; touch d/a"
    )
    assert shell(repo, "cat .env; ls; git tag")[0].split() == ["A", "README.md", "generated", "link", "logs"]
    assert state(repo) == before


def test_the_scratch_checkout_follows_commits_and_mends_itself(repo):
    first, second = repo.commit({"a": "1"}), repo.commit({"a": None, "b": "2"})
    repo.write({"mine": ""})
    root, _ = run_on_tree(repo.project, first, lambda root: root)
    assert not root.is_relative_to(repo.root) and ".git" not in root.parts
    (root / "README.md").unlink()
    (root / ".git/index.lock").touch()
    assert shell(repo, "ls", second)[0].split() == ["README.md", "b"]
    assert shell(repo, "ls", first)[0].split() == ["README.md", "a"]


def test_a_submodule_is_there_as_it_was_pinned(repo, tmp_path):
    library = Repository.create(tmp_path / "library", {"code": "pinned"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "library")
    repo.git("commit", "-qm", "Add the library")
    assert run_on_tree(repo.project, "HEAD", lambda root: root)[0] == repo.root
    repo.write({"library/code": "edited"})
    assert shell(repo, "cat library/code") == ("pinned", {})
    assert shell(repo, "cat library/code", snapshot(repo.project)) == ("edited", {})


def test_a_linked_worktree_and_its_neighbour_work(repo, tmp_path):
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "second one"))
    second = Repository(tmp_path / "second one")
    second.write({"README.md": "mine"})
    assert shell(second, "cat README.md ../project/README.md")[0] == "# Project\n" * 2


def test_what_a_tool_wrote_is_put_back(repo):
    repo.commit({"a": "1\n", "b": "1\n", "c": "1\n", "stamp": "head\nbuilt never\n"})
    before = state(repo)
    command = (
        "echo 2 > a; rm b; chmod +x c; mkdir out; echo $$ > out/$$.log; printf 'head\\nbuilt %s\\n' $$ >stamp"
    )
    assert {"a": b"2\n", "b": None, "c": b"1\n"}.items() <= shell(repo, command)[1].items()
    assert state(repo) == before and not (repo.root / "out").exists()


@pytest.mark.parametrize(
    ("mine", "left"),
    [
        ("TOOL\n2\n3\n4\nMINE\n", "1\n2\n3\n4\nMINE\n"),
        ("1\n2\n3\n4\nMINE\n", "1\n2\n3\n4\nMINE\n"),
        ("TOOL and MINE\n2\n3\n4\n5\n", "TOOL and MINE\n2\n3\n4\n5\n"),
        ("TOOL\n2\n3\n4\n6\n", "1\n2\n3\n4\n6\n"),
    ],
)
def test_an_edit_made_during_the_run_is_kept(repo, mine, left):
    repo.commit({"a": "1\n2\n3\n4\n5\n"})

    def tool(root):
        (root / "a").write_text("TOOL\n2\n3\n4\n5\n")
        if root == repo.root:
            repo.write({"a": mine, "README.md": "mine", "notes": "mine"})
        return (root / "README.md").read_text()

    assert run_on_tree(repo.project, "HEAD", tool) == ("# Project\n", {"a": b"TOOL\n2\n3\n4\n5\n"})
    assert (repo.project.scratch("put-back") / "files/a").read_text() == mine
    assert [repo.read(name) for name in ("a", "README.md", "notes")] == [left, "mine", "mine"]


@pytest.mark.parametrize("inside", [True, False])
def test_an_editable_install_points_at_the_scratch_code(repo, tmp_path, monkeypatch, inside):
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


def test_pythonpath_and_workspace_links_point_at_the_scratch_code(repo, monkeypatch):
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


def test_a_package_managers_records_are_the_scratch_checkouts_own(repo):
    records = {"node_modules/.modules.yaml": "mine", "node_modules/.pnpm/lock.yaml": "mine"}
    repo.commit({".gitignore": "node_modules\n"})
    repo.write(records)
    with checkout(repo.project, repo.git("rev-parse", "HEAD"), scratch=True) as place:
        for name in records:
            (place.root / name).write_text("rewritten")
    assert {name: repo.read(name) for name in records} == records
