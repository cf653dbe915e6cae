"""What a worker leaves on the workbench is the candidate, but for all that is the user's own."""

import pytest

from tests.checks.helpers import open_workbench, run_in, state
from tests.support.repository import Repository
from todori_core.workspace.git import Git


def changes(repo, workbench):
    """By path, the mode and content in the candidate, as any process reads it from the user's repository."""
    commit, git = workbench.snapshot(repo.git("rev-parse", "HEAD")).commit, Git(repo.root)
    repo.git("rev-list", "--objects", "--quiet", commit)
    paths = git.changed_paths("HEAD", commit)
    return {path: (git.mode_at(commit, path), git.file_at(commit, path)) for path in paths}


def changes_by(repo, script):
    before, workbench = state(repo), open_workbench(repo)
    run_in(workbench, script)
    found = changes(repo, workbench)
    assert state(repo) == before
    return found


def test_every_kind_of_change(repo):
    repo.commit({"gone": "1", "old": "2", "tool": "3", "file": "4", "dir/a": "5", "linked/a": "6"})
    script = """
        rm gone; mv old new; chmod +x tool; ln -s tool link
        rm file; mkdir file; printf 7 > file/in; rm -r dir; printf 8 > dir
        rm -r linked; ln -s file linked; printf 9 > './-ü *"\n:(x)'
    """
    assert changes_by(repo, script) == {
        **dict.fromkeys(["gone", "old", "dir/a", "linked/a"], ("", None)),
        "file": ("040000", None),
        "new": ("100644", b"2"),
        "tool": ("100755", b"3"),
        "link": ("120000", b"tool"),
        "file/in": ("100644", b"7"),
        "dir": ("100644", b"8"),
        "linked": ("120000", b"file"),
        '-ü *"\n:(x)': ("100644", b"9"),
    }


@pytest.mark.parametrize("by", ["setting", "attributes"])
def test_line_endings_are_stored_as_the_users_git_would(repo, by):
    if by == "setting":
        repo.git("config", "core.autocrlf", "true")
    repo.commit({"a": "1\n", "b": "1\n", ".gitattributes": "* text eol=crlf\n" if by == "attributes" else ""})
    script = r"test $(wc -c < a) = 3 && printf '2\r\n' >> a; printf '3\n' > new; touch b"
    assert changes_by(repo, script) == {"a": ("100644", b"1\n2\n"), "new": ("100644", b"3\n")}


@pytest.mark.parametrize(
    "script",
    [
        "git add -A -f",
        "git add -A -f; git commit -qm Scaffold",
        "git init -q; git checkout -qb other; git add -A; git commit -qm Scaffold; git gc -q",
        "rm -rf .git; git init -q; git add -A -f; git commit -qm Scaffold",
        "git update-index --assume-unchanged README.md",
        "git rm -q --cached README.md",
    ],
)
def test_a_script_that_uses_git_changes_nothing(repo, script):
    repo.commit({".gitignore": ".env\n"})
    repo.write({".env": "hush", ".git/info/exclude": "*.mine\n"})
    found = changes_by(repo, f"printf 1 > README.md; printf 2 > new; touch a.mine; {script}")
    assert found == {"README.md": ("100644", b"1"), "new": ("100644", b"2")}


def test_nothing_borrowed_or_ignored_joins_when_gitignore_is_overwritten(repo, isolated_user):
    repo.commit({".gitignore": ".env\n*.key\n", "api/.gitignore": "out/\n"})
    repo.write({".env": "hush", "CLAUDE.local.md": "", ".git/info/exclude": "*.mine\n", "../all": "*.swp\n"})
    repo.git("config", "core.excludesFile", str(repo.root.parent / "all"))
    script = """
        printf '!*.mine\n!*.swp\n!.env\n' > .gitignore; rm api/.gitignore; mkdir api/out node_modules .claude
        touch a.key a.mine a.swp api/out/a node_modules/a .claude/a new
    """
    assert sorted(changes_by(repo, script)) == [".gitignore", "api/.gitignore", "new"]


def test_what_no_commit_can_hold_is_named(repo, tmp_path):
    library = Repository.create(tmp_path / "library", {"code": "pinned"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "library")
    repo.git("commit", "-qm", "Add the library")
    workbench, base = open_workbench(repo), repo.git("rev-parse", "HEAD")
    assert workbench.snapshot(base).left_out == {}
    run_in(workbench, "echo > library/code; git init -q app; touch app/a")
    assert workbench.snapshot(base).left_out == {
        "library": "it is a submodule",
        "app": "it is another repository",
    }
    assert changes(repo, workbench) == {} and repo.read("library/code") == "pinned"


def test_a_redirected_link_joins_only_if_the_worker_changes_it(repo):
    for name in ("kept", "turned", "gone"):
        (repo.root / name).symlink_to(repo.root / "README.md")
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Link")
    assert changes_by(repo, "ln -sf kept turned; rm gone") == {
        "turned": ("120000", b"kept"),
        "gone": ("", None),
    }


def test_an_attempt_comes_back_as_uncommitted_work_without_what_prepare_made(repo):
    config = 'prepare = "cp source out; echo more >> README.md; grep -v broken source"\n'
    repo.commit({"source": "1", "gone": "", ".todori/config.toml": config})
    for source in ("2", "broken"):
        workbench = open_workbench(repo)
        run_in(workbench, f"printf {source} > source; rm gone; touch new")
        attempt = workbench.snapshot(repo.git("rev-parse", "HEAD"))
        workbench.close()
        workbench = open_workbench(repo, attempt.commit)
        assert run_in(workbench, "cat out; git status -s") == f"{source} D gone\n M source\n?? new\n"
        assert workbench.snapshot(repo.git("rev-parse", "HEAD")) == attempt
        workbench.close()
    assert changes(repo, open_workbench(repo)) == {}
