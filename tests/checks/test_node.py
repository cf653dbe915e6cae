import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.helpers import (
    NODE_TOOLS,
    broken_by,
    found,
    install_node_tools,
    package,
    places,
    run,
    settings,
    statuses,
    summaries,
)
from tests.support.tools import npm_tool
from todori_core.checks.selection import run_selected
from todori_core.languages.toolbox import links

TRAPS = {
    "format": "prettier --write src",
    "lint": "eslint --fix src",
    "typecheck": "tsc",
    "pretest": "npm install left-pad",
    "test": "vitest --watch",
    "build": "vite build",
}
APPLICATION = {
    ".gitignore": "node_modules\n",
    "index.html": '<script type="module" src="/src/sum.ts"></script>',
    "eslint.config.js": 'export default [{ rules: { "prefer-const": "error" } }];\n',
    "tsconfig.json": '{"compilerOptions": {"strict": true, "types": []}, "files": ["src/sum.ts"]}',
    "src/sum.ts": "export const sum = (a: number, b: number): number => a + b;\n",
    "src/sum.test.js": """\
        import { expect, test } from "vitest";
        import { sum } from "./sum";

        test("adds", () => expect(sum(1, 2)).toBe(3));
    """,
}


def test_a_vite_application_full_of_traps(repo):
    install_node_tools(repo)
    repo.commit({"package.json": package(TRAPS), **APPLICATION})
    faults = {
        "src/sum.ts": "\nexport const sum = (a: number, b: number): string => a - b\n",
        "index.html": '<script type="module">import "./absent.css"</script>',
        "src/style.js": "let one = 1;\nconsole.log(one);\n",
    }
    repo.write(faults)
    results = run(repo)
    assert set(statuses(results).values()) == {"failed"} and "absent.css" in results.pop("build").output
    assert {name: places(result) for name, result in results.items()} == {
        "format": [("src/sum.ts", None)],
        "lint": [("src/style.js", 1)],
        "typecheck": [("src/sum.ts", 2)],
        "test": [("src/sum.test.js", 4)],
    }
    assert list(statuses(run(repo, "HEAD")).values()) == ["passed"] * 5


def test_jest_and_biome_are_found_without_scripts(repo):
    install_node_tools(repo)
    tests = 'test("a", () => {});\ntest("b", () => expect(1).toBe(2));\n'
    files = {"jest.config.json": '{ "bail": 1 }\n', "biome.json": '{ "files": { "includes": ["*.js"] } }\n'}
    repo.commit({"package.json": "{}\n", ".gitignore": "node_modules\n", "a.test.js": tests, **files})
    repo.write({"mine": "sends both runs to the scratch checkout"})
    change = {"a.test.js": tests.replace("{}", "expect(3).toBe(4)"), "b.js": "debugger;\n"}
    biome, jest = summaries(broken_by(repo, change))
    assert biome.startswith("biome: 1 new failure: b.js:1: lint/suspicious/noDebugger")
    assert jest.startswith("jest: 1 new failure: a.test.js::a: ")


@pytest.mark.parametrize(
    ("lock", "manager"),
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("x", "npm")],
)
def test_a_monorepo_is_run_by_its_own_package_manager(repo, monkeypatch, lock, manager):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{npm_tool(*NODE_TOOLS) / '.bin'}")
    root = package({"test": "turbo run test"}, workspaces=["packages/*"])
    inner = package({"test": "node --test"}, name="a", version="1.0.0")
    test = f"""
        import test from "node:test"; import assert from "node:assert";
        test("manager", () => assert.match(process.env.npm_config_user_agent, /^{manager}/));
    """
    repo.commit(
        {lock: "", "package.json": root, "packages/a/package.json": inner, "packages/a/a.test.js": test}
    )
    [result] = run(repo).values()
    assert (result.name, result.command) == ("packages/a:test", f"{manager} run test")
    assert list(result.tests.values()) == ["passed"], result.output


def test_what_is_not_installed_is_missing_with_its_mend(repo):
    repo.write({"package.json": "\ufeff" + package({"test": "vitest"}), "web/package.json": "{ broken"})
    assert {name: check.missing for name, check in found(repo).items()} == {
        "test": "vitest is not installed. Run: npm install",
        "web:package.json": "package.json is not valid JSON. Mend it.",
    }


@pytest.mark.parametrize(
    ("manifest", "file", "command"),
    [
        ({"dependencies": {"next": "15"}}, "app/page.js", "next build"),
        ({"dependencies": {"expo": "54"}}, "app.json", "expo export --platform android"),
        ({"devDependencies": {"vite": "6"}}, "index.html", "vite build"),
        ({"prettier": {}}, "a.js", "prettier --check ."),
        ({"scripts": {"fmt": "npm run p -- --check", "p": "prettier ."}}, "a.js", "npm run fmt"),
    ],
)
def test_what_calls_for_a_tool(repo, manifest, file, command):
    repo.write({"package.json": package(**manifest), file: ""})
    assert [check.command.removeprefix("npx --no -- ") for check in found(repo).values()] == [command]


@pytest.mark.parametrize(("build", "mode"), [("tsc", "--noEmit"), ("tsc -b", "--build")])
def test_referenced_projects_are_checked_if_the_build_checks_them(repo, build, mode):
    config = '{"include": ["src"], "references": []}'
    repo.write({"package.json": package({"build": f"{build} && vite build"}), "tsconfig.json": config})
    repo.write({"src/a.ts": ""})
    assert found(repo)["tsc"].command.endswith(f"tsc {mode}")


def test_a_script_that_cannot_be_a_check_gives_way_to_its_tool_or_says_what_to_set(repo):
    scripts = {"format": "dprint fmt", "build": "prisma migrate deploy && next build", "test": "nodemon t.js"}
    repo.write({"package.json": package({**scripts, "lint": "expo lint"})})
    checks = found(repo)
    assert list(checks) == ["test", "build"]
    assert checks["build"].command == "npx --no -- next build"
    assert 'Put test = "COMMAND" under [checks]' in checks["test"].missing
    repo.write(
        {"package.json": package({"format": "dprint fmt", "lint": "npm run format", "lint:ci": "oxlint"})}
    )
    assert list(found(repo)) == ["lint:ci"]


@pytest.mark.parametrize(
    ("name", "script", "command"),
    [
        ("format", "prettier -w 'a && b'", "npm run format -- --no-write --no-list-different --check"),
        ("format", "prettier -w src | cat", "npx --no -- prettier --check ."),
        ("lint", "eslint --fix src", "npm run lint -- --no-fix"),
        ("lint", "biome check --write src", "npx --no -- biome check ."),
        ("lint", "eslint src && prettier --check src", "npm run lint"),
        ("lint", "echo prettier -w && oxlint", "npm run lint"),
        ("typecheck", "tsc -p web", "npm run typecheck -- --noEmit"),
        ("typecheck", "tsc -b", "npm run typecheck"),
        ("test", "cross-env A='1 2' vitest watch --bail 1", "npm run test"),
        ("test", "npm ci && vitest run", "npx --no -- vitest run"),
        ("test", "yarn install --immutable && vitest run", "npx --no -- vitest run"),
    ],
)
def test_a_script_that_would_write_gets_its_tools_own_check_mode(repo, name, script, command):
    repo.write({"package.json": package({name: script})})
    assert found(repo)[name].command == command


@pytest.mark.parametrize("script", ["jest --watch --bail", "jest --watchAll -u", "vitest watch"])
def test_a_runner_that_would_watch_runs_all_tests_once(repo, script):
    install_node_tools(repo)
    tests = 'test("a", () => expect(1).toBe(2));\ntest("b", () => {});\n'
    script += " --globals" if "vitest" in script else ""
    manifest = package({"test": script}, type="commonjs")
    repo.commit(
        {"package.json": manifest, ".gitignore": "node_modules\n", "a.test.js": tests, **settings(30)}
    )
    assert run(repo)["test"].tests == {"a.test.js::a": "failed", "a.test.js::b": "passed"}


@pytest.mark.parametrize(
    ("root", "inner", "expected"),
    [
        ({"build": "drizzle-kit push && next build"}, {}, {"build": ["next build"]}),
        (
            {"build": "turbo build"},
            {"build": "prisma migrate deploy && next build"},
            {"a:build": ["next build"]},
        ),
        (
            {"test": "pnpm -r test && node e2e.js"},
            {"test": "ava"},
            {"test": ["npm run test"], "a:test": ["npm run test"]},
        ),
        ({"test": "cd b && jest --watch"}, {}, {"test": []}),
        ({"lint": "npm run e --if-present", "e": "eslint ."}, {}, {"lint": ["npm run lint"]}),
        (
            {"lint": "npm run e -- src", "e": "eslint", "pree": "node a.js"},
            {},
            {"lint": ["node a.js", "eslint src"]},
        ),
        ({"lint": "npm run e -- a && npm run e -- b", "e": "eslint"}, {}, {"lint": ["eslint a", "eslint b"]}),
        ({"lint": "npm run e -- a", "e": "npm run lint"}, {}, {"lint": ["npm run lint"]}),
    ],
)
def test_scripts_that_call_others(repo, root, inner, expected):
    repo.commit({"package.json": package(root), "a/package.json": package(inner)})
    checks = found(repo)
    assert checks.keys() == expected.keys()
    for name, steps in expected.items():
        assert [step.text.removeprefix("npx --no -- ") for step in checks[name].steps] == steps


WORDS = ["prettier", "tsc", "vitest", "--write", "-w", "src", "'a && b'", "é", "A=1", "npx"]


@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=3)
)
def test_a_chain_splits_into_its_links(parts):
    text = " && ".join(parts)
    assert " && ".join(links(text)) == text


def test_tests_of_compiled_code_see_this_trees_code_and_leave_the_users_build(repo):
    install_node_tools(repo)
    scripts = {"pretest": "tsc --noCheck --outDir dist a.ts", "test": "node dist/a.js"}
    repo.commit(
        {"package.json": package(scripts), ".gitignore": "dist\nnode_modules\n", "a.ts": "throw 1;\n"}
    )
    repo.write({"dist/a.js": "// built earlier"})
    assert run(repo)["test"].status == "failed"


def test_todoris_own_files_never_fail_a_check(repo):
    install_node_tools(repo)
    repo.commit({"package.json": package(prettier={}), ".gitignore": "node_modules\n"})
    repo.write({".todori/plans/a.yaml": "a:    1", ".claude/ae/memo.md": "*  note"})
    assert statuses(run(repo)) == {"prettier": "passed"}


def test_a_script_runs_as_written_and_fails_if_it_edits_a_file(repo):
    scripts = {"prelint": "echo > ready", "lint": "sh lint.sh --fix"}
    linter = '[ -e ready ] && [ "$1 $npm_lifecycle_event" = "--fix lint" ] && echo good > code'
    repo.write({"package.json": package(scripts), "lint.sh": linter, "code": "good\n"})
    assert statuses(run(repo)) == {"lint": "passed"}
    repo.write({"code": "bad\n"})
    assert "the check changed this file" in run(repo)["lint"].output


def test_a_package_may_be_called_docs(repo):
    folders = ("apps/docs", "docs", "apps/web/test", "packages/templates", "packages/examples/one")
    repo.write({f"{folder}/package.json": package({"lint": "sh lint.sh"}) for folder in folders})
    assert list(found(repo)) == ["apps/docs:lint", "packages/templates:lint"]


def test_a_root_that_hands_its_work_down_has_no_run_of_its_own(repo):
    root = package({"test": "pnpm -r test", "typecheck": "cd packages/a && npm run typecheck"})
    inner = package({"test": "vitest run", "typecheck": "tsc --noEmit"})
    repo.write({"package.json": root, "tsconfig.json": "{}", "vitest.config.base.ts": ""})
    repo.write({"packages/a/package.json": inner})
    assert list(found(repo)) == ["packages/a:typecheck", "packages/a:test"]


def test_a_framework_writes_its_types_before_tsc_reads_them(repo):
    manifest = package({"typecheck": "tsc --noEmit"}, dependencies={"next": "16"})
    repo.commit({"package.json": manifest, "next-env.d.ts": "dev", ".gitignore": "node_modules\n"})
    programs = {"next": "[ $1 = typegen ] && mkdir .next && echo > next-env.d.ts", "tsc": "[ -d .next ]"}
    repo.write({"node_modules/next/dist/cli/next-typegen.js": ""})
    for name, text in programs.items():
        repo.write({f"node_modules/.bin/{name}": f"#!/bin/sh\n{text}\n"})
        (repo.root / "node_modules/.bin" / name).chmod(0o755)
    assert run(repo, checks=[found(repo)["typecheck"]])["typecheck"].status == "passed"


def test_a_title_with_control_characters_or_colons_has_a_printable_id_that_selects_it(repo):
    install_node_tools(repo)
    tests = r"""
        import { test } from "vitest";
        for (const title of ["\0a", "b\r\nc", ":d", "other"]) test(title, () => {});
    """
    files = {".gitignore": "node_modules\n", "package.json": package({"test": "vitest"}), "a.test.js": tests}
    commit = repo.commit(files)
    test_ids = ["a.test.js::\ufffda", "a.test.js::b\ufffd\ufffdc", "a.test.js:::d"]
    selected = run_selected(repo.project, commit, {found(repo)["test"]: test_ids}, 120, may_install=False)
    assert selected.outcomes == dict.fromkeys(test_ids, "passed")
