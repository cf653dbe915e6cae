"""Go and Rust."""

from tests.proofs.corpus.cases import add, swap
from tests.stacks.stack import Stack, Story


def go_test(name, condition):
    return f'\nfunc {name}(t *testing.T) {{\n\tif {condition} {{\n\t\tt.Error("wrong")\n\t}}\n}}\n'


SOURCE, TESTS, PACKAGE = "calc/calc.go", "calc/calc_test.go", "example.com/shop/calc"
TEST_HALF = go_test("TestHalf", "Half(4) != 2")
GO = Stack(
    "go",
    files={
        "go.mod": "module example.com/shop\n\ngo 1.19\n",
        SOURCE: "package calc\n\nfunc Add(a, b int) int { return a + b }\n\n"
        "func Half(a int) float64 { return float64(a / 2) }\n",
        TESTS: 'package calc\n\nimport "testing"\n' + go_test("TestAdd", "Add(1, 2) != 3") + TEST_HALF,
    },
    checks=["gofmt", "go-vet", "go-build", "go-test"],
    bug_fix=Story(
        {SOURCE: swap("(a / 2)", "(a) / 2"), TESTS: add(go_test("TestOdd", "Half(3) != 1.5"))},
        f"{PACKAGE}::TestOdd",
    ),
    feature=Story(
        {
            SOURCE: add("\nfunc Double(a int) int { return 2 * a }\n"),
            TESTS: add(go_test("TestDouble", "Double(2) != 4")),
        },
        f"{PACKAGE}::TestDouble",
    ),
    failing=Story({SOURCE: swap("a + b", "a - b")}, f"{PACKAGE}::TestAdd", place=(TESTS, 7)),
    removed_test=Story({TESTS: swap(TEST_HALF, "")}, f"{PACKAGE}::TestHalf"),
    broken={"report/report.go": "package report\n\nvar Total int = absent\n"},
)


def rust_test(name, call, expected):
    return f"\n#[test]\nfn {name}() {{\n    assert_eq!(calc::{call}, {expected});\n}}\n"


LIB, SUMS = "src/lib.rs", "tests/sums.rs"
HALVES = rust_test("halves", "half(4)", "2.0")
# Its child's output is not captured, and looks like the runner's own.
NOISY = r"""
#[test]
fn is_noisy() {
    let said = "noise\ntest ghost ... ok\n\ntest result: ok. 9 passed\nhalf a line";
    let mut child = std::process::Command::new("printf");
    child.arg(said).status().unwrap();
}
"""
RUST = Stack(
    "rust",
    files={
        "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
        ".cargo/config.toml": "[term]\nquiet = true\n",
        ".gitignore": "Cargo.lock\n",
        LIB: "pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n\n"
        "pub fn half(a: i32) -> f64 {\n    f64::from(a / 2)\n}\n",
        SUMS: rust_test("adds", "add(1, 2)", 3).lstrip() + NOISY + HALVES,
    },
    checks=["cargo-fmt", "cargo-clippy", "cargo-test"],
    bug_fix=Story(
        {LIB: swap("(a / 2)", "(a) / 2.0"), SUMS: add(rust_test("halves_odd", "half(3)", 1.5))},
        "sums::halves_odd",
    ),
    feature=Story(
        {
            LIB: add("\npub fn double(a: i32) -> i32 {\n    2 * a\n}\n"),
            SUMS: add(rust_test("doubles", "double(2)", 4)),
        },
        "sums::doubles",
    ),
    failing=Story({LIB: swap("a + b", "a - b")}, "sums::adds", place=(SUMS, 3)),
    removed_test=Story({SUMS: swap(HALVES, "")}, "sums::halves"),
    broken={"src/main.rs": "fn main() {\n    absent();\n}\n"},
)
STACKS = [GO, RUST]
