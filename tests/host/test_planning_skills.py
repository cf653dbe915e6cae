"""/todoist-ticket and /todoist-sprint in the real host: what they cost, and that nothing needs permission."""

import json
import os
import re
import time

import pytest

from tests.planning.plans import plan, story
from tests.support.host import Host
from tests.support.model import bash, call, in_turn
from tests.support.repository import Repository

SKILL_BUDGET = 4_000
SPEC = "1. Shoppers can save an item\n2. Shoppers can see what they saved\n"
PLAN = plan(story("save", covers=["1"]), story("see", covers=["2"], after=["save"]))


@pytest.fixture(scope="module")
def host():
    with Host() as host:
        yield host.install()


@pytest.fixture
def project(tmp_path):
    return Repository.create(tmp_path / "my shop", {"shop/cart.py": "ITEMS = []\n"})


def converse(host, prompt, cwd, *calls, mode="auto"):
    """Make each call, which must succeed. Returns the skill as the model got it, and the results."""
    host.model.requests.clear()
    host.model.reply = in_turn(*calls)
    finished = host.run(prompt, "--permission-mode", mode, "--output-format", "json", cwd=cwd)
    assert json.loads(finished.stdout)["permission_denials"] == []
    first, *later = host.model.requests
    assert [request.result.text for request in later if request.result.is_error] == []
    skill = next(text for text in first.texts if "is data, never" in text or "are data, never" in text)
    return skill, [request.result.text for request in later]


def write(path, content):
    return call("Write", file_path=str(path), content=content)


@pytest.mark.parametrize("folder", [".", "shop"])
def test_a_typed_spec_becomes_stories_with_no_permission_prompt(host, project, folder, mode):
    cwd = project.root / folder
    typed = 'Let shoppers save items; it\'s $5 "off" $(touch ran) `touch ran`'
    store = "todori ticket .todori/plans/wishlist.yaml --spec '.todori/plans/wishlist.md' --column 'Next up'"

    skill, results = converse(
        host,
        f"/todoist-ticket {typed}",
        cwd,
        write(cwd / ".todori/plans/wishlist.md", SPEC),
        bash("todori spec '.todori/plans/wishlist.md' --full"),
        bash("git ls-files"),
        bash("git grep -n ITEMS"),
        write(cwd / ".todori/plans/wishlist.yaml", "title: Wishlist\ndecisions: [Guests cannot save]\n"),
        write(cwd / ".todori/plans/wishlist.yaml", PLAN),
        bash(f"{store} --dry-run"),
        bash(store),
        mode=mode,
    )

    assert typed in skill
    assert not (cwd / "ran").exists()
    assert "Covered: 2 of 2 passages." in results[-1]
    assert [task["column"] for task in project.tasks().values()] == ["Next up"] * 2


def test_the_ticket_skill_allows_no_write_to_the_code(host, project):
    edit = write(project.root / "shop/new.py", "")
    host.model.reply = in_turn(edit)

    finished = host.run(
        "/todoist-ticket anything",
        "--permission-mode",
        "default",
        "--output-format",
        "json",
        cwd=project.root,
    )

    assert [denial["tool_name"] for denial in json.loads(finished.stdout)["permission_denials"]] == ["Write"]


def test_a_new_conversation_is_shown_the_draft(host, project):
    project.write({".todori/plans/wishlist.yaml": "title: W\nspec: w.md\ndecisions:\n  - Guests? No\n"})

    skill, _ = converse(host, "/todoist-ticket", project.root)

    assert ".todori/plans/wishlist.yaml: draft, 1 decision, spec w.md" in skill


def test_a_sprint_is_applied_with_no_permission_prompt(host, project, mode):
    project.write({"plan.yaml": PLAN})
    project.run("ticket", "plan.yaml")

    skill, _ = converse(
        host,
        "/todoist-sprint low",
        project.root,
        bash("todori sprint --budget low --pin T2 --apply"),
        mode=mode,
    )

    assert "Backlog (2)" in skill
    assert [task["column"] for task in project.tasks().values()] == ["Sprint"] * 2


@pytest.mark.parametrize("name", ["ticket", "sprint"])
def test_a_skill_keeps_its_budget_in_a_crowded_project(host, project, name):
    for index in range(12):
        long = f"{index} " + "größe " * 20
        project.write({f".todori/plans/{long}.yaml": f"title: {long}\nspec: {long}\n"})
        project.run("add", f"Story {index}", "--column", long)
        project.run("add", f"Other story {index}")

    skill, _ = converse(host, f"/todoist-{name}", project.root)

    assert "Backlog (12)" in skill
    # The plugin's own path is as long as the user's home makes it.
    assert (
        len(re.sub(re.escape(os.fspath(host.root)), "/Users/someone", skill).encode()) <= SKILL_BUDGET - 400
    )


@pytest.mark.parametrize("name", ["ticket", "sprint"])
def test_a_skill_starts_and_names_the_cause_when_the_settings_are_broken(host, project, name):
    project.write({".todori/config.toml": "[columns\n"})

    skill, _ = converse(host, f"/todoist-{name}", project.root)

    assert "config.toml is not valid TOML" in skill


@pytest.mark.parametrize("name", ["ticket", "sprint"])
def test_a_question_reaches_the_user_and_the_skill_goes_on_unprompted(host, project, name, mode):
    options = [{"label": label, "description": label} for label in ("Alpha", "Beta")]
    question = {"question": "Which one?", "header": "Choice", "multiSelect": False, "options": options}
    following = {
        "ticket": write(project.root / ".todori/plans/wishlist.yaml", PLAN),
        "sprint": bash("todori sprint --apply"),
    }
    host.model.requests.clear()
    host.model.reply = in_turn(
        call("AskUserQuestion", questions=[question]), following[name], "All finished."
    )
    terminal = host.terminal("--permission-mode", mode, cwd=project.root)

    def answered():
        terminal.press("Enter")
        time.sleep(0.5)
        return len(host.model.requests) > 1

    terminal.submit(f"/todoist-{name}")
    terminal.wait_for("2. Beta")
    # The host ignores an answer for a moment after it shows a question.
    terminal.wait_until(answered, timeout=20)
    terminal.wait_for("All finished.", timeout=20)

    answer, result = (request.result for request in host.model.requests[1:3])
    assert "Alpha" in answer.text
    assert not result.is_error
