"""Whole stories on each stack's real tools. They run only with `--stacks`."""

import os

import pytest

from tests.checks.helpers import found, run
from tests.stacks.recordings import Recorder
from tests.stacks.stack import all_stacks
from tests.support.calculator import assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.repository import Repository
from tests.support.team import Team, approves, builds
from tests.support.tools import search_path

pytestmark = pytest.mark.stacks


@pytest.fixture(scope="session", params=all_stacks(), ids=lambda stack: stack.name)
def stack(request):
    return request.param


@pytest.fixture(scope="session")
def variables(stack):
    """Installed before a test hides the user's settings, and so the way to their package mirrors."""
    return stack.install()


@pytest.fixture
def project(stack, variables, in_process, temporary_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", search_path())
    for name, value in variables.items():
        monkeypatch.setenv(name, value, prepend=os.pathsep if name == "PATH" else None)
    repo = Repository.create(tmp_path / "shop", {path: text.encode() for path, text in stack.files.items()})
    stack.set_up(repo)
    return repo


@pytest.fixture
def build(stack, project):
    """Take a story through a sprint. Its builder never mends anything, and its reviewer passes anything."""

    def sprint(kind, edits):
        files = stack.edited(edits)
        project.run("add", "A story", "-c", "It works", "--tag", kind, "--column", "Sprint")
        first = next(iter(files))
        team = Team(project.root, investigator="No match.", builder=builds(files), reviewer=approves(first))
        Conversation(project, team).execute()
        assert project.git("status", "--porcelain") == ""
        return team

    return sprint


def assert_graded(project, team, story):
    assert_built(project)
    assert [job.concerns for job in team.jobs_of("ae-reviewer")] == [[]]
    shown = project.json("show", "T1")
    assert shown["evidence"] == [{"criterion": 1, "grade": story.grade, "test": story.test}]
    assert shown["build"]["rounds"] == 0


def test_its_checks_are_found_and_read(stack, project, request, monkeypatch):
    checks = found(project)
    assert {name: check.missing for name, check in checks.items()} == dict.fromkeys(stack.checks, "")
    project.write({path: text.encode() for path, text in stack.edited(stack.failing.edits).items()})
    recorder = Recorder(monkeypatch)
    [result] = run(project, checks=[check for check in checks.values() if check.kind == "tests"]).values()
    failures = [(failure.key, failure.path, failure.line) for failure in result.failures]
    assert failures == [(stack.failing.test, *stack.failing.place)], result.output
    if request.config.getoption("record"):
        recorder.save(stack.name)


def test_a_bug_fix_is_proved(stack, project, build):
    assert_graded(project, build("bug", stack.bug_fix.edits), stack.bug_fix)
    assert stack.bug_fix.test in project.run("verify").output


def test_a_new_feature_is_graded(stack, project, build):
    assert_graded(project, build("feature", stack.feature.edits), stack.feature)


def test_a_story_that_breaks_a_test_is_not_built(stack, project, build):
    team = build("refactor", stack.failing.edits)
    assert_parked(project, "failed")
    assert stack.failing.test in team.jobs[-1].brief and not team.jobs_of("ae-reviewer")


def test_a_removed_test_is_a_concern(stack, project, build):
    team = build("chore", stack.removed_test.edits)
    assert_built(project)
    assert team.jobs_of("ae-reviewer")[0].concerns == [f"{stack.removed_test.test} is gone"]


def test_code_that_does_not_compile_is_not_built(stack, project, build):
    if not stack.broken:
        pytest.skip("no check of this stack reads a file that no test loads")
    team = build("chore", stack.broken)
    assert_parked(project, "failed")
    assert next(iter(stack.broken)).rpartition("/")[2] in team.jobs[-1].brief.partition("failure")[2]
