import re
from dataclasses import fields

import pytest

from tests.support.repository import PLUGIN_ROOT
from todori_core.memory.working_list.preferences import preferences
from todori_core.workspace.settings import Settings, settings_paths

FILE = ".todori/config.toml"


def origin(repo, key):
    setting = repo.json("config", "get", key)
    return setting["value"], setting["source"]


def test_the_projects_wins_over_the_users(repo):
    assert origin(repo, "max_lines") == (7, "default")
    repo.run("config", "set", "max_lines", 9, "--user")
    assert origin(repo, "max_lines") == (9, "user")
    repo.run("config", "set", "Max-Lines", 4, "--project")
    assert "project's own setting wins" in repo.run("config", "set", "max_lines", 8, "--user").output
    assert "max_lines = 4  (project)\ntarget_lines = 4  (default)" in repo.run("config").output
    repo.run("config", "unset", "max_lines")
    assert origin(repo, "max_lines") == (8, "user")


def test_a_table_has_a_source_for_each_entry(repo):
    repo.run("config", "set", "columns.qa", "Review", "--user")
    repo.run("config", "set", "columns.sprint", "Doing")
    table = {setting["value"]: setting["source"] for setting in repo.json("config", "get", "columns")}
    assert table == {"Backlog": "default", "Doing": "project", "Review": "user", "Done": "default"}


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("follow_up", "Off", False),
        ("compact_after_complete", "Compact > 75k", "compact>75K"),
        ("checks.test", "pytest -k 'a, b' \"x\"", "pytest -k 'a, b' \"x\""),
        ("checks.lint", "false", False),
        ("checks.lint", "true", "true"),
        ("columns.sprint", "2027", "2027"),
        ("allow_dependencies", "true", True),
        ("allow_dependencies", "httpx, rich", ["httpx", "rich"]),
        ("allow_dependencies", '["httpx"]', ["httpx"]),
        ("commit_subject", "", ""),
        ("columns.QA", "Review", "Review"),
        ("checks.apps/example.com:test", "[ -f ok ]", "[ -f ok ]"),
        ("worktree_files", ".env", [".env"]),
    ],
)
def test_values_as_people_type_them(repo, key, text, value):
    repo.run("config", "set", key, text)
    assert origin(repo, key) == (value, "project")


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("max_line", "4", "Did you mean max_lines?"),
        ("max_lines", "-1", "at least 2"),
        ("max_lines", "many", "whole number"),
        ("follow_up", "maybe", "true or false"),
        ("compact_after_complete", "compact>1K", "compact>500K"),
        ("check_timeout", "0", "at least 1"),
        ("columns.qa", "done", "column of its own"),
        ("columns.later", "Later", "The roles are backlog"),
        ("check_timeout", "yes", "whole number"),
        ("checks.test", " ", "false to turn it off"),
        ("install", "caf\udce9", "not UTF-8"),
        ("checks", "pytest", "checks.NAME"),
    ],
)
def test_a_refused_value_is_not_written(repo, key, text, cause):
    assert cause in repo.run("config", "set", key, text, code=1).output
    assert not (repo.root / FILE).exists()


def test_comments_stay_and_a_fault_can_be_mended(repo):
    repo.write(
        {FILE: "# Ours\ncheck_timeout = 'long' # slow CI\ntypo = 1\nmax_lines = 0\n[checks]\ntest = 'make'\n"}
    )
    repo.run("config", "unset", "typo")
    repo.run("config", "set", "check_timeout", 900)
    repo.run("config", "set", "collapsed", "yes")
    assert repo.read(FILE).startswith("# Ours\ncheck_timeout = 900 # slow CI\n")
    assert repo.project.settings.collapsed and repo.project.settings.checks == {"test": "make"}
    assert "max_lines = 7  (project; the file says 0)" in repo.run("config", "list").output


def test_line_endings_and_permissions_stay(repo):
    repo.write({FILE: b"# Ours\r\nmax_lines = 4\r\n"})
    (repo.root / FILE).chmod(0o600)
    repo.run("config", "set", "collapsed", "yes")
    assert (repo.root / FILE).read_bytes() == b"# Ours\r\nmax_lines = 4\r\ncollapsed = true\r\n"
    assert (repo.root / FILE).stat().st_mode & 0o777 == 0o600


def test_the_list_reads_a_file_as_every_command_does(repo):
    repo.write({FILE: 'follow_up = "False"\ncollapsed = 1\ncompact_after_complete = "Compact > 75k"'})
    meant = Settings(follow_up=False, collapsed=True, compact_after_complete="compact>75K")
    assert preferences(repo.root) == repo.project.settings == meant


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("check_timeout = true", "check_timeout: It takes a whole number"),
        ("Max-Lines = 4", "Did you mean max_lines?"),
        ("[checks]\ntest = 'make'\nfollow_up = false", "follow_up belongs above the first [table]"),
        ("[checks]\ntest = ['make', 'test']", "checks.test: It takes a command, or false"),
    ],
)
def test_a_fault_in_a_file_is_named(repo, text, problem):
    repo.write({FILE: text})
    assert problem in repo.run("list", code=1).output


def test_a_file_that_is_not_toml_is_named_and_kept(repo):
    repo.write({FILE: "a = = 1"})
    assert f"{FILE} is not valid TOML" in repo.run("config", "set", "max_lines", 4, code=1).output
    assert repo.read(FILE) == "a = = 1"


def test_the_users_link_stays(repo, tmp_path):
    link = settings_paths(repo.root)[0]
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "dotfiles.toml")
    repo.run("config", "set", "max_lines", 4, "--user")
    assert (tmp_path / "dotfiles.toml").read_text() == "max_lines = 4\n"


def test_prepare_and_allowed_commands_can_be_set(repo):
    for typed, meant in (
        ("make a, b", "make a, b"),
        ("false", False),
        ("[ -e out ] || make", "[ -e out ] || make"),
    ):
        repo.run("config", "set", "prepare", typed)
        assert repo.project.settings.prepare == meant
    repo.run("config", "set", "allow_commands", "make proto, python gen.py *")
    assert repo.project.settings.allow_commands == ["make proto", "python gen.py *"]
    repo.write({FILE: 'allow_commands = ["gen --for a,b"]'})
    repo.run("config", "set", "prepare", "make")
    assert repo.json("config", "get", "allow_commands")["value"] == ["gen --for a,b"]


def test_every_setting_is_listed_and_documented(repo):
    names = {entry.name for entry in fields(Settings)}
    assert {setting["key"].partition(".")[0] for setting in repo.json("config", "list")} == names
    assert (
        set(re.findall(r"^\| `([a-z_]+)[`.]", (PLUGIN_ROOT / "docs/settings.md").read_text(), re.M)) == names
    )
