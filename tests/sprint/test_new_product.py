"""From an empty folder, and from a project whose checks are not found: the plan's `setup`."""

import json
import sys
import textwrap
from pathlib import Path

import pytest

from tests.checks.helpers import found, package
from tests.support.calculator import assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.ordinary_sprint import build_wheel
from tests.support.repository import Repository
from tests.support.team import Team, approves, builds
from todori_core.workspace.scaffolding import run_scaffolder

PLAN = ".todori/plans/sums.yaml"
STORY = """
stories:
  - {key: add, title: Add numbers, role: pupil, goal: to add, benefit: I learn, criteria: [1 + 2 is 3]}
"""
SUM = "export function sum(a, b) { return a + b; }\n"
TEST = """\
import assert from "node:assert"; import test from "node:test"; import { sum } from "./sum.js";
test("adds", () => assert.equal(sum(1, 2), 3));
"""


@pytest.fixture
def folder(tmp_path, in_process, monkeypatch):
    monkeypatch.setattr("todori_core.sprint.consent._is_started_by_an_agent", lambda *given: False)
    folder = Repository(tmp_path / "My sums")
    folder.write({"README.md": "# Sums\n"})
    return folder


def plan(folder, **set_up):
    folder.write({PLAN: f"title: Sums\nsetup: {json.dumps(set_up)}{STORY}"})
    return folder.run("ticket", PLAN, "--column", "Sprint").stdout


def sprint(folder, files):
    team = Team(folder.root, investigator=None, builder=builds(files), reviewer=approves(next(iter(files))))
    return team, Conversation(folder, team).execute()


def scaffolder(tmp_path):
    """It refuses a folder that is not empty, and brings a package."""
    template = Repository(tmp_path / "template")
    manifest = package({"test": "node --test", "dev": "node sum.js"}, dependencies={"pad": "file:../pad"})
    template.write({"package.json": manifest, "README.md": "Sample", ".gitignore": "node_modules\n"})
    template.write(
        {"node_modules/big/index.js": "", "../pad/package.json": package(name="pad", version="1.0.0")}
    )
    return f'test -z "$(ls -A)" && cp -R {template.root}/. .'


def test_one_yes_takes_an_empty_folder_to_a_proved_story(folder, tmp_path):
    assert "plan a new product" in folder.run("plans", "--advice").stdout
    assert f"todori approve {PLAN}" in plan(folder, scaffold=scaffolder(tmp_path))
    assert not (folder.root / ".todori/config.toml").exists()
    assert "brings: pad (file:" in folder.run("approve", PLAN).stdout
    assert "Warning" not in folder.run("preflight").stdout
    folder.run("step", "--branch")

    team, said = sprint(folder, {"sum.js": SUM, "sum.test.js": TEST})
    assert_built(folder)
    assert [job.agent for job in team.jobs] == ["ae-architect", "ae-reviewer"]
    assert "scaffolder has run" in team.jobs[0].brief and team.jobs[1].concerns == []
    assert folder.json("show", "T1")["evidence"][0]["grade"] == "proved"
    assert folder.read("README.md") == "# Sums\n" and (folder.root / "node_modules/pad").exists()
    assert folder.git("ls-files").split() == [
        ".gitignore",
        "README.md",
        "package-lock.json",
        "package.json",
        "sum.js",
        "sum.test.js",
    ]
    assert "NOT CHECKED" not in said and "npm run dev" in said and "git merge sprint-" in said


def test_the_first_commit_holds_only_the_files_that_the_question_names(folder):
    folder.write({".gitignore": ".env\n", ".env": "KEY=1\n", "prd.md": "Sums"})
    folder.git("init", "--quiet")
    folder.git("add", "prd.md")
    plan(folder, checks={"lint": "npm run lint"})
    assert "your .gitignore and README.md as its first commit" in folder.run("approve", PLAN).output
    assert folder.git("ls-tree", "--name-only", "HEAD").split() == [".gitignore", "README.md"]
    assert folder.git("status", "--porcelain", "--untracked-files=no").split() == ["A", "prd.md"]
    assert found(folder) == {}  # a check would keep the first story from starting the product


def test_a_scaffold_keeps_a_package_that_has_started_its_own_repository(folder):
    command = "git init -q api && touch api/main.py && mkdir web && touch web/main.js"
    assert list(run_scaffolder(folder.project, command).files) == ["api/main.py", "web/main.js"]


def test_the_checks_that_a_story_adds_must_pass(folder):
    plan(folder)
    folder.run("approve", PLAN)
    files = {
        "sum.js": SUM.replace("+", "-"),
        "sum.test.js": TEST,
        "package.json": package({"test": "node --test"}),
    }
    sprint(folder, files)
    assert_parked(folder, "the check test failed")


def test_a_first_story_with_no_test_runner_goes_back_once(folder):
    plan(folder)
    folder.run("approve", PLAN)
    team, said = sprint(folder, {"sum.js": SUM})
    assert "usual test runner" in team.jobs[1].brief and "NOT CHECKED" in said


def test_a_package_that_the_plan_did_not_name_still_waits(folder):
    plan(folder, dependencies=["left-pad@^1.3", "uvicorn[standard]>=0.30", "@scope/name"])
    folder.run("approve", PLAN)
    assert folder.project.settings.allow_dependencies == ["@scope/name", "left-pad", "uvicorn"]
    _, said = sprint(folder, {"package.json": package(dependencies={"left-pad": "1", "other": "1"})})
    assert "it adds other to the dependencies" in said


@pytest.mark.thorough
def test_a_python_product_gets_its_environment(folder, tmp_path, monkeypatch):
    (tmp_path / "python3").symlink_to(Path(sys.executable).resolve())
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    monkeypatch.setenv("UV_OFFLINE", "1")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(build_wheel(tmp_path / "wheels")))
    plan(folder, dependencies=["padding"])
    folder.run("approve", PLAN)
    test = """
        import unittest, sums
        class Sums(unittest.TestCase):
            def test_add(self): self.assertEqual(sums.add(1, 2), 3)
    """
    code = "import padding\ndef add(a, b):\n    return a + b\n"
    sprint(folder, {"sums.py": code, "test_sums.py": textwrap.dedent(test), "requirements.txt": "padding\n"})
    assert_built(folder)
    assert folder.json("show", "T1")["evidence"][0]["grade"] == "proved"
    assert folder.git("status", "--porcelain", ".venv") == "" and folder.run("checks").exit_code == 0


def test_a_scaffolder_that_fails_changes_nothing(folder):
    plan(folder, scaffold="echo which template; exit 1", dependencies=["react"])
    assert "which template" in folder.run("approve", PLAN, code=1).output
    assert not (folder.root / ".git").exists() and not (folder.root / ".todori/config.toml").exists()


def test_only_the_users_yes_grants_a_plans_set_up(tmp_path, in_process, monkeypatch):
    repo = Repository.create(tmp_path / "shop", {"shop.py": ""})
    monkeypatch.setenv("CLAUDECODE", "1")
    plan(repo, commands=["make proto"])
    assert "Only the user can approve" in repo.run("approve", PLAN, code=1).output

    def ask():
        call = {"tool_name": "Bash", "tool_input": {"command": f"todori approve {PLAN}"}}
        answer = Conversation(repo, None).hook("pre-tool-use", **call)["hookSpecificOutput"]
        assert answer["permissionDecision"] == "ask" and "make proto" in answer["permissionDecisionReason"]
        return answer["updatedInput"]["command"].split()[1:]

    confirmed = ask()
    plan(repo, commands=["make proto", "curl *"])
    assert "Only the user can approve" in repo.run(*confirmed, code=1).output
    repo.run(*ask())
    assert repo.project.settings.allow_commands == ["make proto", "curl *"]


def test_proposed_checks_are_tried_before_they_are_saved(folder):
    ci = "jobs:\n  test:\n    steps:\n      - run: lua spec/all.lua\n"
    repo = Repository.create(
        folder.root, {"a.lua": "", "run": "test -e a.lua", ".github/workflows/ci.yml": ci}
    )
    advice = repo.run("plans", "--advice").stdout
    assert "Read .github/workflows/ci.yml, README.md" in advice and "Add tests" not in advice
    plan(repo, checks={"tests": "sh absent"})
    assert "nothing was saved" in repo.run("approve", PLAN, code=1).output and found(repo) == {}
    plan(repo, checks={"tests": "sh run"})
    assert "The check tests passed" in repo.run("approve", PLAN).stdout
    assert list(found(repo)) == ["tests"] and "propose" not in repo.run("plans", "--advice").stdout.lower()


def test_the_planner_hears_that_ci_goes_through_tox(repo, in_process):
    repo.commit({"test_a.py": "", ".github/workflows/ci.yml": "# no nox\n- run: uv run tox -e py\n"})
    assert "Its CI goes through tox" in repo.run("plans", "--advice").stdout
