"""A unit that adds a dependency, with the real npm and a package in a folder."""

import json

import pytest

from tests.support.calculator import QUICK_CHECK, assert_built, assert_parked
from tests.support.team import builds

MANIFEST = {"name": "app", "version": "1.0.0"}
WITH_PADDING = json.dumps({**MANIFEST, "dependencies": {"padding": "file:../padding"}})


@pytest.fixture
def adding(quick, tmp_path):
    (tmp_path / "padding").mkdir()
    (tmp_path / "padding/package.json").write_text('{"name": "padding", "version": "1.0.0"}')
    quick.repo.commit({"package.json": json.dumps(MANIFEST), ".gitignore": "node_modules/\n"})
    quick.team.builder = builds({"package.json": WITH_PADDING})
    return quick


def configure(repo, line):
    repo.commit({name: f"{line}\n{text}" for name, text in QUICK_CHECK.items()})


def test_with_no_answer_it_is_parked_and_nothing_is_installed(adding):
    assert "To allow that: todori approve T1" in adding.execute()
    assert_parked(adding.repo, "it adds padding")
    assert not (adding.repo.root / "node_modules").exists()


def test_after_a_yes_the_attempt_goes_on_and_the_lock_file_is_committed(adding):
    adding.execute()
    assert "padding" in adding.repo.run("approve", "T1").stdout
    adding.execute()
    assert_built(adding.repo)
    assert len(adding.team.jobs_of("ae-builder")) == 1
    assert adding.repo.git("show", "--format=", "--name-only").split() == [
        "package-lock.json",
        "package.json",
    ]
    assert (adding.repo.root / "node_modules/padding").exists()
    assert adding.repo.git("status", "--porcelain") == ""


def test_after_a_yes_it_is_still_the_same_sprint(adding):
    configure(adding.repo, "install = 'true'")
    adding.repo.run("add", "Take notes", "--column", "Sprint")
    files = {"T1": {"package.json": WITH_PADDING}, "T2": {"notes.txt": "two\n"}}
    adding.team.builder = builds(lambda job: files[job.task])
    assert "1 built, 1 parked" in adding.execute()
    adding.step()
    adding.repo.run("approve", "T1")
    assert "2 built, 0 parked. 6,000 tokens" in adding.execute()


def test_only_the_user_can_say_yes(adding):
    def answer(command):
        reply = adding.hook("pre-tool-use", tool_name="Bash", tool_input={"command": command})
        return reply.get("hookSpecificOutput", {})

    adding.execute()
    assert answer("todori approve T1")["permissionDecision"] == "ask"
    assert "padding" in answer("todori approve T1")["permissionDecisionReason"]
    assert answer("cd .&&uv run todori approve T1")["permissionDecision"] == "deny"
    for command in (
        "echo issue#12; todori approve T1",
        "cat <<END\nit's\nEND\ntodori approve T1",
        'said="$(todori approve T1)"',
        "sh <<END\ntodori 'approve' T1\nEND",
    ):
        assert answer(command)["permissionDecision"] == "deny", command
    assert answer("grep 'todori approve' README.md") == {}


def test_a_retry_is_no_yes(adding):
    adding.execute()
    adding.repo.run("retry", "T1")
    adding.execute()
    assert_parked(adding.repo, "it adds padding")


@pytest.mark.parametrize(("allowed", "column"), [("true", "QA"), ('["pad*"]', "QA"), ('["other"]', "Sprint")])
def test_a_setting_gives_the_yes_ahead(adding, allowed, column):
    configure(adding.repo, f"allow_dependencies = {allowed}")
    adding.execute()
    assert adding.repo.tasks()["T1"]["column"] == column


def test_a_failed_install_is_a_fix_round_and_leaves_no_lock_file(adding):
    configure(
        adding.repo,
        "allow_dependencies = true\ninstall = 'echo half > package-lock.json; echo no such package; false'",
    )
    adding.execute()
    assert_parked(adding.repo, "the install command failed")
    assert "no such package" in adding.team.jobs_of("ae-builder")[1].brief
    assert adding.repo.git("status", "--porcelain") == ""


def test_the_users_changed_lock_file_is_not_installed_over(adding):
    configure(adding.repo, "allow_dependencies = true")
    adding.repo.write({"package-lock.json": "mine"})
    adding.execute()
    assert_parked(adding.repo, "it needs package-lock.json")
    assert adding.repo.read("package-lock.json") == "mine"


def test_a_lock_file_that_git_ignores_is_not_committed(adding):
    configure(adding.repo, "allow_dependencies = true")
    adding.repo.commit({".gitignore": "node_modules/\npackage-lock.json\n"})
    adding.repo.write({"package-lock.json": "{}"})
    adding.execute()
    assert adding.repo.git("show", "--format=", "--name-only") == "package.json"


def test_a_dependency_that_a_fix_round_takes_back_leaves_the_lock_file(adding):
    configure(adding.repo, "allow_dependencies = true")
    without = {"package.json": json.dumps(MANIFEST), "notes.txt": "no padding"}
    adding.team.builder = builds(lambda job: without if job.attempt else {"package.json": WITH_PADDING})
    approving = adding.team.reviewer
    adding.team.reviewer = lambda job: approving(job) if job.attempt else "package.json:1: 🔴 bug: needless."
    adding.execute()
    assert_built(adding.repo)
    assert "node_modules/padding" not in adding.repo.git("show", "HEAD:package-lock.json")
