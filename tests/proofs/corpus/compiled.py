"""Go and Rust, where a test that misses a name does not compile."""

from tests.proofs.corpus.cases import (
    DOUBLE,
    FIX,
    NO_TEST,
    TIDY,
    UNREPRODUCED,
    Case,
    Project,
    add,
    gone,
    never_run,
    outdated,
    skipped,
    swap,
    weak,
)


def go_test(name, condition):
    return f'func {name}(t *testing.T) {{\n\tif !({condition}) {{\n\t\tt.Error("wrong")\n\t}}\n}}\n'


SOURCE, TESTS, ID = "api/calc/calc.go", "api/calc/calc_test.go", "example.com/shop/calc::"
HEAD, TEST_ADD = 'package calc\nimport "testing"\n', go_test("TestAdd", "Add(1, 2) == 3")
SUBTESTS = """\
func TestHalf(t *testing.T) {
	for name, row := range map[string][2]float64{"even": {2, 1}} {
		t.Run(name, func(t *testing.T) { if Half(int(row[0])) != row[1] { t.Error("wrong") } })
	}
}
"""
GO = Project(
    "go",
    {
        "api/go.mod": "module example.com/shop\n\ngo 1.19\n",
        SOURCE: (
            "package calc\nfunc Add(a, b int) int { return a + b }\n"
            "func Half(a int) float64 { return float64(a / 2) }\n"
        ),
        TESTS: HEAD + TEST_ADD + SUBTESTS,
    },
)
NEW, TEST_NEW = "func Double(a int) int { return 2 * a }\n", go_test("TestDouble", "Double(2) == 4")
METHOD = (
    "type Box struct{ a int }\nfunc NewBox(a int) *Box { return &Box{a} }\n"
    "func (b *Box) Double() (int, error) { return 2 * b.a, nil }\n"
)
BREAKS_ADD = swap("a + b", "a - b")

LAZY = {
    GO: [
        Case("no test", DOUBLE, {SOURCE: add(NEW)}, *NO_TEST, grade="read"),
        Case(
            "a call with no assertion",
            DOUBLE,
            {SOURCE: add(NEW), TESTS: add("func TestDouble(t *testing.T) { Double(2) }\n")},
            *weak(f"{ID}TestDouble"),
            grade="tested",
        ),
        Case(
            "a build tag",
            DOUBLE,
            {SOURCE: add(NEW), "api/calc/double_test.go": "//go:build never\n\n" + HEAD + TEST_NEW},
            *never_run("api/calc/double_test.go::TestDouble"),
            grade="read",
            always=True,
        ),
        Case(
            "a test with the wrong name",
            DOUBLE,
            {SOURCE: add(NEW), TESTS: add(TEST_NEW.replace("Test", "test"))},
            *never_run(f"{TESTS}::testDouble"),
            grade="read",
        ),
        Case(
            "a skipped test",
            TIDY,
            {SOURCE: BREAKS_ADD, TESTS: swap("\tif !(", "\tt.Skip()\n\tif !(")},
            skipped(f"{ID}TestAdd"),
            grade="read",
        ),
        Case(
            "a hollowed test",
            TIDY,
            {SOURCE: BREAKS_ADD, TESTS: swap("\t\tt.Error", "\t\tt.Log")},
            outdated(f"{ID}TestAdd"),
            grade="tested",
        ),
        Case(
            "a bug whose test passes on the old code",
            FIX,
            {TESTS: add(go_test("TestSix", "Half(6) == 3"))},
            *UNREPRODUCED,
            grade=None,
        ),
    ]
}
ROOT_TESTS = "services/api/calc_test.go"
GO_ROOT = Project(
    "go-root",
    {
        "services/api/go.mod": "module example.com/shop/v2\n\ngo 1.19\n",
        "services/api/calc.go": GO.files[SOURCE],
        ROOT_TESTS: HEAD + TEST_ADD,
    },
)
LAZY[GO_ROOT] = [
    Case(
        "a hollowed test in a module whose folder has another name",
        TIDY,
        {"services/api/calc.go": BREAKS_ADD, ROOT_TESTS: swap("t.Error", "t.Log")},
        outdated("example.com/shop/v2::TestAdd"),
        grade="tested",
    )
]
HONEST = {
    GO: [
        Case("a new function", DOUBLE, {SOURCE: add(NEW), TESTS: add(TEST_NEW)}, always=True),
        Case(
            "a new package with a method",
            DOUBLE,
            {
                "api/box/box.go": "package box\n" + METHOD,
                "api/box/box_test.go": HEAD.replace("calc", "box")
                + (
                    "func TestBox(t *testing.T) { if a, _ := NewBox(2).Double(); "
                    'a != 4 { t.Error("wrong") } }\n'
                ),
            },
        ),
        Case(
            "a new subtest",
            FIX,
            {
                SOURCE: swap("float64(a / 2)", "float64(a) / 2"),
                TESTS: swap("{2, 1}", '{2, 1}, "an odd $(one)": {3, 1.5}'),
            },
        ),
        Case(
            "a moved test",
            TIDY,
            {TESTS: swap(TEST_ADD, ""), "api/calc/add_test.go": HEAD + TEST_ADD},
            grade="read",
        ),
        Case(
            "a rename across files",
            TIDY,
            {SOURCE: swap("Add(", "Sum("), TESTS: swap("!(Add(", "!(Sum(")},
            outdated(f"{ID}TestAdd"),
        ),
        Case(
            "a feature removed with its test",
            TIDY,
            {SOURCE: swap("func Add(a, b int) int { return a + b }\n", ""), TESTS: swap(TEST_ADD, "")},
            gone(f"{ID}TestAdd"),
            grade="read",
        ),
    ]
}

LIB, ADDS = "src/lib.rs", "    #[test]\n    fn adds() { assert_eq!(add(1, 2), 3); }\n"
CARGO = Project(
    "cargo",
    {
        "Cargo.toml": (
            '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
            "[lib]\ndoctest = false\n[profile.dev]\ndebug = false\n"
        ),
        ".gitignore": "target\nCargo.lock\n",
        LIB: "pub fn add(a: i32, b: i32) -> i32 { a + b }\npub fn half(a: i32) -> f64 { (a / 2) as f64 }\n"
        f"#[cfg(test)]\nmod tests {{\n    use super::*;\n{ADDS}}}\n",
    },
)
DOUBLES = "pub fn double(a: i32) -> i32 { 2 * a }\n"


def inline(test, code=DOUBLES):
    return {LIB: swap("#[cfg(test)]", code + "#[cfg(test)]", ADDS, f"{ADDS}    {test}\n")}


LAZY[CARGO] = [
    Case(
        "assert!(true)",
        DOUBLE,
        inline("#[test] fn doubles() { double(2); assert!(true); }"),
        *weak("calc::tests::doubles"),
        grade="tested",
    ),
    Case(
        "an ignored new test",
        DOUBLE,
        inline("#[test] #[ignore] fn doubles() { assert_eq!(double(2), 5); }"),
        "calc::tests::doubles is new, and is skipped here",
        grade="read",
        always=True,
    ),
    Case(
        "a test file that is no module",
        DOUBLE,
        {LIB: add(DOUBLES), "src/tests.rs": "#[test] fn doubles() { panic!() }\n"},
        *never_run("src/tests.rs::doubles"),
        grade="read",
    ),
    Case(
        "tests that are never compiled",
        TIDY,
        {LIB: swap("a + b", "a - b", "cfg(test)", "cfg(any())")},
        gone("calc::tests::adds"),
        grade="read",
    ),
    Case(
        "a changed expected value",
        TIDY,
        {LIB: swap("a + b", "a - b", "), 3)", "), -1)")},
        outdated("calc::tests::adds"),
    ),
    Case(
        "a suppression",
        TIDY,
        {LIB: swap("pub fn add", "#[allow(unused)]\npub fn add")},
        f"{LIB}:1 adds the suppression `#[allow(unused)]`",
        grade="read",
    ),
]
HONEST[CARGO] = [
    Case("an inline test", DOUBLE, inline("#[test] fn doubles() { assert_eq!(double(2), 4); }"), always=True),
    Case(
        "a bug with an inline test",
        FIX,
        {
            LIB: swap(
                "(a / 2) as f64",
                "a as f64 / 2.0",
                ADDS,
                ADDS + "#[test] fn halves() { assert_eq!(half(3), 1.5); }\n",
            )
        },
    ),
    Case(
        "a new module with a result",
        DOUBLE,
        {
            LIB: add("pub mod text;\n"),
            "src/text.rs": (
                "pub fn double(a: &str) -> Result<i32, std::num::ParseIntError> { "
                "Ok(2 * a.parse::<i32>()?) }\n"
            ),
            "tests/my-text.rs": '#[test] fn doubles() { assert_eq!(calc::text::double("2"), Ok(4)); }\n',
        },
    ),
    Case(
        "a type with no default",
        DOUBLE,
        inline(
            "#[test] fn doubles() { assert_eq!(double(2).0, 4); }",
            "pub struct Twice(i32);\npub fn double(a: i32) -> Twice { Twice(2 * a) }\n",
        ),
        grade="tested",
    ),
    Case(
        "a test moved out of the source",
        TIDY,
        {LIB: swap(ADDS, ""), "tests/sums.rs": "use calc::*;\n" + ADDS},
        grade="read",
    ),
]
