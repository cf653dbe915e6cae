import json
import shutil

from tests.checks.helpers import install_node_tools, package
from tests.proofs.corpus.cases import add, swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import conda_tool, npm_tool

MOCHA = "mocha@11.7.5"
CODE = "export function add(a, b) {\n  return a + b;\n}\nexport const half = (a) => Math.floor(a / 2);\n"


def stack(name, manifest, head, *, define="it", group=(), ending="js", **more):
    """The runners differ only in how a test is written."""
    source, tests = f"calc.{ending}", f"test/calc.test.{ending}"
    code = CODE if ending == "js" else swap("a, b", "a: number, b: number", "(a)", "(a: number)")(CODE)

    def written(title, call, expected):
        test = f'{define}("{title}", () => {{ assert.equal(calc.{call}, {expected}); }});'
        return f'describe("{group[0]}", () => {{ {test} }});\n' if group else f"{test}\n"

    def test_id(title):
        return "::".join([tests, *group, title])

    imports = f'{head}import assert from "node:assert"; import * as calc from "../{source}";\n'
    halves = written("halves", "half(4)", 2)
    files = {source: code, tests: imports + written("adds", "add(1, 2)", 3) + halves}
    double = "export function double(a) {\n  return 2 * a;\n}\n"
    return Stack(
        name,
        files={".gitignore": "node_modules\n", **manifest, **files},
        checks=more.pop("checks", ["test"]),
        bug_fix=Story(
            {source: swap("Math.floor(a / 2)", "a / 2"), tests: add(written("halves (odd)", "half(3)", 1.5))},
            test_id("halves (odd)"),
        ),
        feature=Story(
            {
                source: add(double if ending == "js" else double.replace("(a", "(a: number")),
                tests: add(written("doubles", "double(2)", 4)),
            },
            test_id("doubles"),
        ),
        failing=Story({source: swap("a + b", "a - b")}, test_id("adds"), place=(tests, 2)),
        removed_test=Story({tests: swap(halves, "")}, test_id("halves")),
        **more,
    )


def scripted(command, **more):
    return {"package.json": package({"test": command}, **more)}


def install_mocha():
    npm_tool(MOCHA)
    return {}


def copy_mocha(repo):
    shutil.copytree(npm_tool(MOCHA), repo.root / "node_modules", symlinks=True)


SUMS = ("sums",)
STACKS = [
    stack("vitest", scripted("vitest --globals"), "", group=SUMS, set_up=install_node_tools),
    stack(
        "jest",
        scripted("NODE_OPTIONS=--experimental-vm-modules jest", jest={"transform": {}}),
        "",
        set_up=install_node_tools,
    ),
    stack("node", scripted("node --test"), 'import { describe, it } from "node:test"; ', group=SUMS),
    stack("mocha", scripted("mocha -R dot"), "", group=SUMS, install=install_mocha, set_up=copy_mocha),
    stack(
        "bun",
        scripted("bun test"),
        'import { describe, it } from "bun:test"; ',
        group=SUMS,
        set_up=install_node_tools,
    ),
    stack(
        "deno",
        {"deno.json": json.dumps({"tasks": {"test": "deno test --allow-read"}})},
        "",
        define="Deno.test",
        ending="ts",
        checks=["deno-lint", "deno-check", "deno-test"],
        broken={"report.ts": 'export const total: number = "none";\n'},
        install=lambda: {"PATH": str(conda_tool("deno=2.8.0") / "bin")},
    ),
]
