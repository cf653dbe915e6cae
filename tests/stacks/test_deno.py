import pytest

from tests.checks.helpers import found, package
from todori_core.checks.change import Source
from todori_core.languages.table import language_of
from todori_core.workspace.dependencies import added_dependencies
from todori_core.workspace.git import Git


@pytest.fixture
def deno(tmp_path, monkeypatch):
    """Finding checks only asks whether it is there."""
    (tmp_path / "deno").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")


def test_a_workspace_is_checked_once_with_its_tasks_permissions(repo, deno):
    settings = '{\n // all of it\n "workspace": ["a"], "fmt": {}, "tasks": {"test": "deno test -R",},\n}'
    repo.write({"deno.jsonc": settings, "a/deno.json": "{}", "a/mod_test.ts": ""})
    commands = [check.command for check in found(repo).values()]
    assert commands == ["deno fmt --check", "deno lint", "deno check .", "deno task test"]


def test_a_file_that_only_publishes_a_node_package_calls_for_nothing(repo, deno):
    repo.write({"deno.json": '{"name": "@a/b"}', "package.json": package({"test": "node --test"})})
    assert list(found(repo)) == ["test"]


def test_a_new_import_needs_approval_and_a_local_alias_does_not(repo):
    before = repo.commit({"deno.json": '{"imports": {"oak": "jsr:@oak/oak@^16"}}'})
    imports = '"oak": "jsr:@oak/oak@^17", "z": "npm:zod@3", "@/": "./src/", "x": "https://example.com/x.ts"'
    after = repo.commit({"deno.json": f'{{"imports": {{{imports}}}}}'})
    assert added_dependencies(Git(repo.root), before, after) == ["x (https://example.com/x.ts)", "zod"]


def test_each_way_to_name_a_test_is_read():
    text = b"""
        Deno.test("a", () => {}); Deno.test(function b() {}); Deno.test({ name: "c", fn() {} });
        Deno.test.ignore({ permissions: {} }, function d() {});
    """
    tests = Source("mod_test.ts", text, language_of("mod_test.ts")).tests
    assert [test.names for test in tests] == [("a",), ("b",), ("c",), ("d",)]
