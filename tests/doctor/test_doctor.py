import sqlite3
from contextlib import closing

import pytest

from tests.todoist.standin.server import TOKEN, Server
from todori_core.app.browser import program as browser
from todori_core.claude.version import NEWEST_TESTED

NAMES = [
    "Python",
    "git",
    "Claude Code",
    "hooks",
    "permissions",
    "board",
    "checks",
    "browser",
    "Todoist",
    "log",
]


@pytest.fixture
def server(patient, monkeypatch):
    with closing(Server()) as server:
        monkeypatch.setenv("TODOIST_BASE_URL", server.url)
        monkeypatch.setenv("TODOIST_API_TOKEN", TOKEN)
        yield server


def replace_program(patient, name, script):
    (patient.programs / name).unlink()
    if script:
        (patient.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (patient.programs / name).chmod(0o755)


def files_under(*folders):
    return {path: path.is_file() and path.read_bytes() for folder in folders for path in folder.rglob("*")}


def test_a_healthy_machine(patient):
    assert [(each["name"], each["status"]) for each in patient.json("doctor")] == [(n, "ok") for n in NAMES]
    said = patient.run("doctor").stdout
    assert f"ok       Claude Code {NEWEST_TESTED}\n" in said and said.endswith("\nAll is well.\n")


@pytest.mark.parametrize("state", ["no board", "a board", "tasks.yaml alone", "no git"])
def test_it_changes_nothing(patient, isolated_user, state):
    if state in ("a board", "tasks.yaml alone"):
        patient.run("add", "Sell tea")
        patient.run("export")
        patient.write({".todori/config.toml": '[columns]\nqa = "Testing"\n'})
    if state == "tasks.yaml alone":
        patient.project.state_dir.rename(patient.root / ".git/elsewhere")
    if state == "no git":
        (patient.root / ".git").rename(patient.root.parent / "elsewhere")
    before = files_under(patient.root, isolated_user)
    assert ("1 task" in patient.finding("board", "ok", int(state == "no git"))) == ("no" not in state)
    assert files_under(patient.root, isolated_user) == before


@pytest.mark.parametrize(
    ("program", "script", "name", "status", "expected"),
    [
        ("git", "echo 'git version 2.37.1 (Apple Git-137.1)'", "git", "problem", "Install git 2.38"),
        ("git", None, "git", "problem", "git was not found"),
        ("claude", None, "Claude Code", "problem", "Install Claude Code"),
        ("claude", "echo broken; exit 1", "Claude Code", "problem", "does not start: broken"),
        ("claude", "echo '2.1.99 (Claude Code)'", "Claude Code", "problem", "2.1.288 or newer"),
        ("claude", "echo '2.1.288 (Claude Code)'", "Claude Code", "ok", "2.1.288"),
        ("claude", "echo '2.10.0-beta (Claude Code)'", "Claude Code", "ok", "2.10.0"),
        ("sh", None, "hooks", "problem", "`sh`"),
    ],
)
def test_a_missing_or_old_program(patient, program, script, name, status, expected):
    replace_program(patient, program, script)
    assert expected in patient.finding(name, status)


def test_a_conversation_in_an_older_release_than_the_installed_one(patient, monkeypatch):
    monkeypatch.setenv("AI_AGENT", "claude-code_2-1-263_agent")
    assert "this is 2.1.263. Run `claude update`" in patient.finding("Claude Code", "problem")


def test_a_repository_that_cannot_take_a_commit(patient):
    patient.git("switch", "--detach")
    assert "git switch -c" in patient.finding("git", "problem")
    assert "Fix: Make a branch" in patient.run("doctor", code=1).stdout


def test_hooks_follow_the_file_that_wins(patient):
    path = patient.configure("user", disableAllHooks=True)
    assert f"disableAllHooks in {path}" in patient.finding("hooks", "problem")
    patient.configure("local", disableAllHooks=False)
    assert patient.finding("hooks", "ok")
    patient.configure("managed", allowManagedHooksOnly=True)
    assert "administrator" in patient.finding("hooks", "problem")
    patient.configure("managed", enabledPlugins={"todori@todori": True})
    assert patient.finding("hooks", "ok")


def test_a_plugin_that_is_off_or_absent(patient):
    patient.configure("project", enabledPlugins={"todori@todori": False})
    assert "claude plugin enable todori@todori" in patient.finding("hooks", "warning")
    for scope in ("project", "user"):
        patient.configure(scope, enabledPlugins={})
    assert "claude plugin install" in patient.finding("hooks", "warning")


def test_settings_that_cannot_be_read_are_named_and_not_quoted(patient):
    patient.write({".claude/settings.json": '{\n"env": {"TODOIST_API_TOKEN": "hunter2"},,}'})
    assert "is not valid JSON, at line 2" in patient.finding("Claude Code", "problem")
    assert "hunter2" not in patient.run("doctor", code=1).output


@pytest.mark.parametrize(
    "text", ["", "[]", '{"permissions": {"deny": "Bash", "ask": [1]}, "enabledPlugins": 3}']
)
def test_settings_of_another_shape_say_nothing(patient, text):
    patient.write({".claude/settings.json": text})
    assert patient.finding("permissions", "ok")


def test_settings_with_a_bom_are_read(patient):
    patient.write({".claude/settings.json": b'\xef\xbb\xbf{\r\n"disableAllHooks": true}\r\n'})
    assert patient.finding("hooks", "problem")


def test_a_damaged_board(patient):
    patient.run("add", "Sell tea")
    patient.project.board_path.write_bytes(b"junk" * 2048)
    assert "todori recover" in patient.finding("board", "problem")


def test_a_board_from_a_newer_todori(patient):
    patient.run("add", "Sell tea")
    with closing(sqlite3.connect(patient.project.board_path)) as db:
        db.execute("PRAGMA user_version = 999")
    assert "claude plugin update" in patient.finding("board", "problem")


@pytest.mark.parametrize("name", ["tasks.yaml", "config.toml"])
def test_a_broken_file_of_todoris(patient, name):
    patient.write({f".todori/{name}": "tasks: [\n"})
    assert name in patient.finding("board", "problem")
    assert patient.run("doctor", code=1).stdout.count("problem  ") == 1


def test_a_missing_tool_is_a_problem_only_where_it_would_stop_a_sprint(patient):
    settings = '[checks]\npytest = false\nsum = "true"\n'
    patient.write({".todori/config.toml": f'{settings}lint = "no-such-tool"'})
    assert "no-such-tool is not installed" in patient.finding("checks", "warning")
    patient.write({".todori/config.toml": f'{settings}tests = "no-such-tool"'})
    assert "no-such-tool is not installed" in patient.finding("checks", "problem")


def test_a_project_without_checks(patient):
    patient.write({".todori/config.toml": "[checks]\npytest = false\n"})
    assert "[checks]" in patient.finding("checks", "warning")


def test_a_browser_is_asked_for_only_by_a_web_app(patient, monkeypatch):
    monkeypatch.setattr(browser, "_CANDIDATES", ("chromium",))
    assert "none is needed" in patient.finding("browser", "ok")
    patient.write({".todori/config.toml": 'dev_command = "serve"\n[checks]\npytest = false\n'})
    assert "Install Chrome" in patient.finding("browser", "warning")
    (patient.programs / "chromium").symlink_to(patient.programs / "sh")
    assert str(patient.programs / "chromium") in patient.finding("browser", "ok")


def test_the_link_is_tried_and_nothing_is_sent(patient, server):
    patient.link()
    assert 'Linked to "Shop"' in patient.finding("Todoist", "ok")
    patient.run("add", "Sell tea")
    assert "Waiting for Todoist: T1" in patient.finding("Todoist", "warning")
    assert patient.waiting()


def test_the_sandbox_must_let_todoist_through(patient, server):
    patient.link()
    patient.configure("user", sandbox={"enabled": True})
    assert "allowedDomains" in patient.finding("Todoist", "warning")
    patient.configure("project", sandbox={"network": {"allowedDomains": ["127.0.0.1"]}})
    assert [finding["status"] for finding in patient.findings("Todoist")] == ["ok"]


@pytest.mark.parametrize(
    ("token", "expected"), [("revoked-token", "does not accept"), ("", "no Todoist token")]
)
def test_a_bad_token_is_not_shown(patient, server, monkeypatch, token, expected):
    patient.link()
    monkeypatch.setenv("TODOIST_API_TOKEN", token)
    said = patient.run("doctor", code=1).output
    assert expected in said and "todori login" in said
    assert "revoked-token" not in said and TOKEN not in said
