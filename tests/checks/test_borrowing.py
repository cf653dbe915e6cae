"""No write in one of Todori's checkouts reaches the user's files, and the next tree has them whole again."""

import os
import shutil
from contextlib import contextmanager

import pytest

from tests.checks.helpers import copies_of, make_environment, open_workbench, run_in, shell
from todori_core.workspace.checkouts import loans
from todori_core.workspace.checkouts.gate import gate_checkout


@contextmanager
def workbench(repo, environment=""):
    opened = open_workbench(repo, environment=environment)
    yield opened
    opened.close()


def gate(repo, environment=""):
    return gate_checkout(repo.project, "HEAD", [environment])


@pytest.fixture(params=[workbench, gate])
def assert_apart(request, repo):
    def check(paths, environment=""):
        """Each path is written in place in the checkout. It holds `mine` for the user."""
        for _ in range(2):
            with request.param(repo, environment) as checkout:
                for path, theirs in paths.items():
                    script = f"cat {path}; printf lost 1<> {path}"
                    assert run_in(checkout, script, environment) == "mine", path
                    assert theirs.read_text() == "mine", path

    return check


def test_ignored_files_and_packages(repo, assert_apart):
    packages = make_environment(repo.root / ".venv", with_tools=False).relative_to(repo.root)
    names = [
        "dev.db",
        "data/deep/a",
        f"{packages}/lib/a.py",
        "node_modules/m/i.js",
        "node_modules/.modules.yaml",
    ]
    repo.commit({".gitignore": "*.db\ndata/\n"})
    repo.write(dict.fromkeys(names, "mine"))
    assert_apart({name: repo.root / name for name in names})


@pytest.mark.parametrize("by", ["files", "bytes"])
def test_a_large_folder(repo, assert_apart, by):
    repo.commit({".gitignore": "uploads/\n"})
    repo.write({"uploads/a": "mine", "uploads/film": ""})
    if by == "bytes":
        os.truncate(repo.root / "uploads/film", loans.SMALL.bytes)
    else:
        repo.write({f"uploads/{number}": b"" for number in range(loans.SMALL.files)})
    assert_apart({"uploads/a": repo.root / "uploads/a"})


def test_one_that_is_too_large_is_empty_unless_it_is_named(repo, monkeypatch):
    monkeypatch.setattr(loans, "SMALL", loans.Size(2, 10))
    monkeypatch.setattr(loans, "LARGEST", loans.Size(3, 10))
    repo.commit({".gitignore": "uploads/\n.env\n"})
    repo.write({"uploads/a": "mine", ".env": ""})
    assert open_workbench(repo).inventory.too_large == ["uploads"]
    assert shell(repo, "ls uploads .env; echo > uploads/a") == ".env\n\nuploads:\n"
    repo.write({".todori/config.toml": 'worktree_files = ["uploads/"]'})
    assert shell(repo, "cat uploads/a; test ! -e .env") == "mine"


def test_ignored_links_to_elsewhere(repo, tmp_path, assert_apart):
    packages = make_environment(tmp_path / "venv", with_tools=False).relative_to(tmp_path / "venv")
    repo.commit({".gitignore": "uploads\ndata/\n.env\n"})
    repo.write({f"../venv/{packages}/a.py": "mine", "../store/a": "mine", "../env": "mine", "data/a": ""})
    links = {".venv": tmp_path / "venv", "uploads": "../store", "data/more": "../../store", ".env": "../env"}
    for name, target in links.items():
        (repo.root / name).symlink_to(target)
    (tmp_path / "store/again").symlink_to(".")
    names = [f".venv/{packages}/a.py", "uploads/a", "data/more/again/a", ".env"]
    assert_apart({name: repo.root / name for name in names})
    assert shell(repo, ".venv/bin/python -c 'import sys; print(sys.prefix)'") == shell(
        repo, "echo $PWD/.venv"
    )


@pytest.mark.parametrize("tracked", [True, False])
def test_links_into_the_users_checkout(repo, tmp_path, assert_apart, tracked):
    (tmp_path / "alias").symlink_to(repo.root)
    targets = {
        "relative": "1.db",
        "absolute": f"{repo.root}/2.db",
        "around": "../project/3.db",
        "far": f"{'../' * 30}{repo.root}/4.db",
        "aliased": f"{tmp_path}/alias/5.db",
    }
    repo.commit({".gitignore": "\n".join(["*.db", *([] if tracked else targets)])})
    repo.write({f"{number}.db": "mine" for number in range(1, 6)})
    for name, target in targets.items():
        (repo.root / name).symlink_to(target)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--allow-empty", "-m", "Link")
    assert_apart({name: repo.root / name for name in targets})
    assert shell(repo, "git status -s") == ""


def test_a_link_above_the_project_and_a_worktree_in_it_are_not_copied(repo, tmp_path):
    repo.commit({".gitignore": "up\n.worktrees/\n"})
    (repo.root / "up").symlink_to(tmp_path)
    repo.git("worktree", "add", "-q", ".worktrees/other")
    assert shell(repo, "test ! -e up && test ! -e .worktrees/other/README.md") == ""


def test_an_environment_outside_the_project(repo, tmp_path, assert_apart):
    environment = tmp_path / "cache/virtualenvs/shop"
    packages = make_environment(environment, with_tools=False)
    (packages / "library.py").write_text("mine")
    asked = "import importlib.util as u; print(u.find_spec('library').origin)"
    assert_apart({f'$(python -c "{asked}")': packages / "library.py"}, str(environment))


def test_workspace_links_of_npm_and_pnpm(repo, assert_apart):
    repo.commit({"packages/core/index.js": "mine", "packages/app/index.js": ""})
    repo.write({"node_modules/.pnpm/m@1/node_modules/m/i.js": "mine"})
    links = {
        "node_modules/core": "../packages/core",
        "packages/app/node_modules/m": "../../../node_modules/.pnpm/m@1/node_modules/m",
    }
    for name, target in links.items():
        (repo.root / name).parent.mkdir(exist_ok=True)
        (repo.root / name).symlink_to(target)
    names = ["node_modules/core/index.js", "packages/app/node_modules/m/i.js"]
    assert_apart({name: repo.root / name for name in names})


def test_packages_follow_the_users_and_lose_what_a_test_added(repo):
    repo.write({"node_modules/old/i.js": "", "node_modules/kept/i.js": "1"})
    shell(repo, "cd node_modules; touch litter; rm -r kept; ln -s old kept")
    shutil.rmtree(repo.root / "node_modules/old")
    repo.write({"node_modules/new/i.js": "2"})
    assert shell(repo, "ls node_modules; cat node_modules/*/i.js") == "kept\nnew\n12"


@pytest.mark.parametrize("opened", [workbench, gate])
def test_no_copy_of_env_stays(repo, opened, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"hush:{repo.root}/dev.db")
    repo.commit({".gitignore": ".env*\n", "api/code": ""})
    repo.write({".env": "hush", "api/.env.local": "hush"})
    with opened(repo) as checkout:
        run_in(checkout, "cp .env .env.test; cp .env copy; git add -f .env")
    assert copies_of("hush") == []
