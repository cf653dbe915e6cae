"""A unit that adds a dependency, with the real npm and a package in a folder."""

import json
import venv
import zipfile

import pytest

from tests.support.calculator import (
    QUICK_CHECK,
    assert_built,
    assert_parked,
    assert_waits_for_files,
    files_and_rounds,
)
from tests.support.team import approves, builds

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


def test_with_no_answer_it_is_parked_and_nothing_is_installed(temporary_folder, adding):
    assert "To allow that: todori approve T1" in adding.execute()
    assert_parked(adding.repo, "it adds padding")
    assert not (adding.repo.root / "node_modules").exists()
    assert not list(temporary_folder.rglob("node_modules/padding"))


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


def test_the_user_gets_an_approved_package_only_when_its_commit_lands(adding):
    def reviewer(job):
        assert (job.root / "node_modules/padding/package.json").exists()
        assert not (repo.root / "node_modules").exists()
        return approves("package.json")(job)

    repo, adding.team.reviewer = adding.repo, reviewer
    needs_it = "! grep -q padding package.json || test -e node_modules/padding/package.json"
    repo.commit({".todori/config.toml": f"[checks]\npytest = false\ninstalled = '{needs_it}'\n"})
    adding.execute()
    repo.run("approve", "T1")
    repo.write({"package.json": "{}"})
    adding.execute()
    assert_waits_for_files(repo, "package.json")
    assert not (repo.root / "node_modules").exists()
    repo.git("checkout", "package.json")
    adding.execute()
    assert files_and_rounds(adding.repo) == (2, 0)
    assert (repo.root / "node_modules/padding/package.json").exists()
    assert set(json.loads(repo.read("package-lock.json"))["packages"]) == {
        "",
        "../padding",
        "node_modules/padding",
    }
    assert repo.git("status", "--porcelain") == ""


def test_a_wheel_goes_into_the_workbenchs_environment_first(quick, tmp_path):
    def reviewer(job):
        assert list(job.root.glob(".venv/lib/*/site-packages/padding.py"))
        assert not list(repo.root.glob(".venv/lib/*/site-packages/padding*"))
        return approves("requirements.txt")(job)

    repo, wheel = quick.repo, tmp_path / "padding-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("padding.py", "")
        archive.writestr(
            "padding-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: padding\nVersion: 1.0\n"
        )
        archive.writestr("padding-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("padding-1.0.dist-info/RECORD", "")
    venv.create(repo.root / ".venv", with_pip=True, symlinks=True)
    needs_it = "test ! -s requirements.txt || .venv/bin/python -c 'import padding'"
    settings = f'allow_dependencies = true\n[checks]\npytest = false\nimports = "{needs_it}"\n'
    repo.commit({".todori/config.toml": settings, "requirements.txt": "", ".gitignore": ".venv/\n"})
    quick.team.builder, quick.team.reviewer = (
        builds({"requirements.txt": f"padding @ {wheel.as_uri()}\n"}),
        reviewer,
    )
    quick.execute()
    assert files_and_rounds(quick.repo) == (1, 0)
    assert list(repo.root.glob(".venv/lib/*/site-packages/padding.py"))


def test_an_install_that_fails_for_the_user_is_theirs_to_run(adding):
    install = "test ! -e .git/only-the-users"
    adding.repo.write({".git/only-the-users": ""})
    configure(adding.repo, f"allow_dependencies = true\ninstall = '{install}'")
    assert f"). Run in your checkout: `{install}`" in adding.execute()
    assert_built(adding.repo)


def test_after_a_yes_it_is_still_the_same_sprint(adding):
    configure(adding.repo, "install = 'true'")
    adding.repo.run("add", "Take notes", "--column", "Sprint")
    files = {"T1": {"package.json": WITH_PADDING}, "T2": {"notes.txt": "two\n"}}
    adding.team.builder = builds(lambda job: files[job.task])
    assert "1 built, 0 blocked, 1 waiting for you" in adding.execute()
    adding.step()
    adding.repo.run("approve", "T1")
    assert "2 built, 0 blocked. 6,000 tokens" in adding.execute()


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
    assert "the user has not approved that" in adding.team.jobs[-1].brief


@pytest.mark.parametrize(("allowed", "column"), [("true", "QA"), ('["pad*"]', "QA"), ('["other"]', "Sprint")])
def test_a_setting_gives_the_yes_ahead(adding, allowed, column):
    configure(adding.repo, f"allow_dependencies = {allowed}")
    adding.execute()
    assert adding.repo.tasks()["T1"]["column"] == column


def test_a_failed_install_is_a_fix_round_and_leaves_no_lock_file(adding):
    failing = "echo half > package-lock.json; echo no such package; ! grep -q padding package.json"
    configure(adding.repo, f"allow_dependencies = true\ninstall = '{failing}'")
    adding.execute()
    assert_parked(adding.repo, "the install command failed")
    assert "no such package" in adding.team.jobs_of("ae-architect")[0].brief
    assert adding.repo.git("status", "--porcelain") == ""


def test_an_install_that_fails_without_the_unit_too_costs_no_round(adding):
    configure(adding.repo, "allow_dependencies = true\ninstall = 'false'")
    assert "0 fix rounds" in adding.execute()
    assert_parked(adding.repo, "the install failed for a cause outside the story")


def test_the_users_changed_lock_file_is_not_installed_over(adding):
    configure(adding.repo, "allow_dependencies = true")
    adding.repo.write({"package-lock.json": "mine"})
    adding.execute()
    assert_waits_for_files(adding.repo, "package-lock.json")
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
