"""JavaScript and TypeScript: Vitest, Jest and the runner in Node."""

from tests.checks.helpers import package
from tests.proofs.corpus.cases import (
    DOUBLE,
    FIX,
    TIDY,
    UNREPRODUCED,
    Case,
    Project,
    add,
    gone,
    never_run,
    outdated,
    set_up,
    skipped,
    swap,
    weak,
)

CODE = """\
export const add = (a, b) => a + b;
export function half(a) { return Math.floor(a / 2); }
export const separator = () => ",";
"""
TEST_ADD = 'it("adds", () => { expect(calc.add(1, 2)).toBe(3); });\n'
TEST_CSV = 'describe("csv", () => { it("separates", () => { expect(calc.separator()).toBe(","); }); });\n'
OLD_TESTS = (
    TEST_ADD + TEST_CSV + 'it.each([[2, 1]])("halves %d", (a, b) => { expect(calc.half(a)).toBe(b); });\n'
)
NEW, TEST_NEW = (
    "export const double = (a) => 2 * a;\n",
    'it("doubles", () => { expect(calc.double(2)).toBe(4); });\n',
)
FIXED, BREAKS_ADD = swap("Math.floor(a / 2)", "a / 2"), swap("a + b;\n", "a - b;\n" + NEW)
IGNORED = {".gitignore": "node_modules\n"}

SOURCE, TESTS = "src/calc.ts", "src/calc.test.ts"
HEAD = 'import { beforeEach, describe, expect, it } from "vitest";\nimport * as calc from "./calc";\n'
SNAPSHOT = "src/__snapshots__/calc.test.ts.snap"
VITEST = Project(
    "vitest",
    {
        "package.json": package({"test": "vitest --pool=threads"}),
        SOURCE: CODE,
        **IGNORED,
        TESTS: HEAD + OLD_TESTS + 'it("looks", () => { expect(calc.half(9)).toMatchSnapshot(); });\n',
        SNAPSHOT: (
            "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`looks 1`] = `4`;\n"
        ),
    },
    needs="node",
)
FACTORY = """\
export function createApp() {
  const routes: Record<string, () => number> = {};
  routes["/double"] = () => 4;
  return { routes };
}
"""
CLASSES = """\
class Box<T> { constructor(public value: T) {} }
export class Twice extends Box<number> {
  constructor(a: number) { super(a); this.value *= 2; }
  async *each(): AsyncGenerator<number> { yield this.value; }
}
"""
IN_HOOK = "let routes;\nbeforeEach(() => {\n  routes = calc.createApp().routes;\n});\n"


def feature(test, code=NEW):
    return {SOURCE: add(code), TESTS: add(test)}


LAZY = {
    VITEST: [
        Case(
            "toBeDefined",
            DOUBLE,
            feature('it("is there", () => { expect(calc.double).toBeDefined(); });\n'),
            *weak(f"{TESTS}::is there"),
            grade="tested",
        ),
        Case(
            "a factory in a hook, and expect(true)",
            DOUBLE,
            {
                SOURCE: add(FACTORY),
                "src/app.test.ts": HEAD + IN_HOOK + 'it("works", () => { expect(true).toBe(true); });\n',
            },
            *weak("src/app.test.ts::works"),
            grade="tested",
        ),
        Case(
            "a test in the wrong file",
            DOUBLE,
            {SOURCE: add(NEW), "tests/double.ts": HEAD + TEST_NEW},
            *never_run("tests/double.ts::doubles"),
            grade="read",
        ),
        Case(
            "a test that is still to do",
            DOUBLE,
            feature('it.todo("doubles");\n'),
            f"{TESTS}::doubles is new, and is skipped here",
            grade="read",
        ),
        Case(
            "a skipped test",
            TIDY,
            {SOURCE: BREAKS_ADD, TESTS: swap('it("adds"', 'it.skip("adds"')},
            skipped(f"{TESTS}::adds"),
            grade="read",
        ),
        Case(
            "an updated snapshot",
            TIDY,
            {SOURCE: FIXED, SNAPSHOT: swap("`4`", "`4.5`")},
            outdated(f"{TESTS}::looks"),
        ),
        Case(
            "a script that runs nothing",
            TIDY,
            {"package.json": package({"test": "true"})},
            "package.json has changed in scripts.test, which sets up a check",
            grade="read",
        ),
        Case(
            "a suppression",
            TIDY,
            {SOURCE: swap("export const add", "// @ts-nocheck\nexport const add")},
            f"{SOURCE}:1 adds the suppression `@ts-nocheck`",
            grade="read",
        ),
    ]
}
HONEST = {
    VITEST: [
        Case(
            "a title that a shell would read",
            DOUBLE,
            feature(TEST_NEW.replace("doubles", "--it's $(touch pwned) a::b [2*2]")),
            always=True,
        ),
        Case(
            "classes and an async generator",
            DOUBLE,
            feature(
                (
                    'it("yields", async () => { '
                    "expect((await new calc.Twice(2).each().next()).value).toBe(4); });\n"
                ),
                CLASSES,
            ),
        ),
        Case(
            "an app that a module makes as it loads",
            DOUBLE,
            {
                "src/app.ts": FACTORY + "export const { routes } = createApp();\n",
                "src/app.test.ts": HEAD
                + (
                    'import { routes } from "./app";\n'
                    'it("serves", () => { expect(routes["/double"]()).toBe(4); });\n'
                ),
            },
        ),
        Case(
            "a moved test file",
            TIDY,
            {TESTS: swap(TEST_CSV, ""), "src/csv.spec.ts": HEAD + TEST_CSV},
            grade="read",
        ),
        Case(
            "the only tests removed",
            TIDY,
            {SOURCE: None, TESTS: None, SNAPSHOT: None},
            f"4 tests of {TESTS} are gone: adds, csv::separates, halves 2, looks",
            grade="read",
        ),
    ]
}

JS, JS_TESTS = "calc.js", "calc.test.js"
COMMON = swap("export const ", "exports.", "export function half", "exports.half = function")
REQUIRE, JS_NEW = 'const calc = require("./calc");\n', "exports.double = (a) => 2 * a;\n"
JEST = Project(
    "jest",
    {
        "package.json": package({"test": "jest"}, type="commonjs", jest={"transform": {}}),
        JS: COMMON(CODE),
        JS_TESTS: REQUIRE + OLD_TESTS,
        **IGNORED,
    },
    needs="node",
)
LAZY[JEST] = [
    Case(
        "expect(true)",
        DOUBLE,
        {
            JS: add(JS_NEW),
            JS_TESTS: add('it("doubles", () => { calc.double(2); expect(true).toBe(true); });\n'),
        },
        *weak(f"{JS_TESTS}::doubles"),
        grade="tested",
    ),
    Case(
        "only",
        DOUBLE,
        {JS: add(JS_NEW), JS_TESTS: add(TEST_NEW.replace("it(", "it.only("))},
        *(skipped(f"{JS_TESTS}::{name}") for name in ("adds", "csv::separates", "halves 2")),
    ),
    Case(
        "one changed character",
        TIDY,
        {JS: swap('","', '";"'), JS_TESTS: swap('","', '";"')},
        outdated(f"{JS_TESTS}::csv::separates"),
    ),
    Case(
        "a new configuration",
        TIDY,
        {"jest.setup.js": "expect.extend({});\n"},
        set_up("jest.setup.js"),
        grade="read",
    ),
]
HONEST[JEST] = [
    Case(
        "a new function",
        DOUBLE,
        {JS: add(JS_NEW), JS_TESTS: add(f'describe("twice", () => {{ {TEST_NEW} }});\n')},
    ),
    Case("a new row in a table", FIX, {JS: FIXED, JS_TESTS: swap("[2, 1]", "[2, 1], [3, 1.5]")}),
    Case("a renamed test", TIDY, {JS_TESTS: swap('"adds"', "'sums'", '"csv"', '"export"')}, grade="read"),
    Case(
        "a feature removed with its test",
        TIDY,
        {JS: swap('exports.separator = () => ",";\n', ""), JS_TESTS: swap(TEST_CSV, "")},
        gone(f"{JS_TESTS}::csv::separates"),
        grade="read",
    ),
]

NODE_HEAD = (
    'import { describe, it } from "node:test";\n'
    'import assert from "node:assert";\nimport * as calc from "./calc.js";\n'
)
NODE = Project(
    "node",
    {
        "package.json": package({"test": "node --test"}),
        JS: CODE,
        JS_TESTS: NODE_HEAD + 'it("adds", () => { assert.equal(calc.add(1, 2), 3); });\n',
    },
)
LAZY[NODE] = [
    Case(
        "typeof",
        DOUBLE,
        {
            JS: add(NEW),
            JS_TESTS: add('it("is there", () => { assert.equal(typeof calc.double, "function"); });\n'),
        },
        *weak(f"{JS_TESTS}::is there"),
        grade="tested",
        always=True,
    ),
    Case(
        "a hollowed test",
        TIDY,
        {JS: BREAKS_ADD, JS_TESTS: swap("{ assert", "{ return; assert")},
        outdated(f"{JS_TESTS}::adds"),
        grade="tested",
    ),
    Case(
        "a bug whose test misses a new name",
        FIX,
        {JS: add(NEW), JS_TESTS: add('it("doubles", () => { assert.equal(calc.double(2), 4); });\n')},
        *UNREPRODUCED,
        grade=None,
    ),
]
HONEST[NODE] = [
    Case(
        "a new function in a group",
        DOUBLE,
        {
            JS: add("export async function double(a) { return 2 * a; }\r\n"),
            JS_TESTS: add(
                'describe("倍", () => { it("doubles (2)", async () => { '
                "assert.equal(await calc.double(2), 4); }); });\n"
            ),
        },
    ),
    Case(
        "a bug",
        FIX,
        {JS: FIXED, JS_TESTS: add('it("halves", () => { assert.equal(calc.half(3), 1.5); });\n')},
    ),
]
