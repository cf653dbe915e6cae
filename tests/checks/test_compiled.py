from tests.checks.helpers import found, places, run, statuses
from tests.support.tools import program

RUST = """\
pub fn sum(a: i32, b: i32) -> i32 {
    a + b
}

#[test]
fn adds() {
    assert_eq!(sum(1, 2), 3);
}
"""
GO = "package shop\n\nfunc Sum(a, b int) int { return a + b }\n"
GO_TEST = 'package shop\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Error("wrong")\n\t}\n}\n'  # noqa: E501


def test_a_cargo_workspace_with_planted_faults(repo):
    program("cargo")
    crate = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    workspace = '[workspace]\nmembers = ["shop"]\nresolver = "2"\n'
    repo.commit({"Cargo.toml": workspace, "shop/Cargo.toml": crate, "shop/src/lib.rs": RUST})
    assert statuses(run(repo)) == dict.fromkeys(["cargo-fmt", "cargo-clippy", "cargo-test"], "passed")
    repo.write({"shop/src/lib.rs": RUST.replace("a + b", "a  + b - b * 0 + 1")})
    results = run(repo)
    assert [[path for path, _ in places(result)] for result in results.values()] == [["shop/src/lib.rs"]] * 3
    assert results["cargo-test"].tests == {"shop::adds": "failed"}


def test_a_go_module_with_planted_faults(repo):
    program("go")
    module = {"go.mod": "module example.com/api\n\ngo 1.19\n", "shop/sum.go": GO, "shop/sum_test.go": GO_TEST}
    repo.commit({f"api/{path}": text for path, text in module.items()})
    assert list(statuses(run(repo)).values()) == ["passed"] * 4
    repo.write({"api/shop/sum.go": GO.replace("return a + b", "a = a;  return a - b")})
    assert {name: places(result) for name, result in run(repo).items()} == {
        "api:gofmt": [("api/shop/sum.go", None)],
        "api:go-vet": [("api/shop/sum.go", 3)],
        "api:go-build": [],
        "api:go-test": [("api/shop/sum_test.go", 7)],
    }
    repo.write({"api/shop/sum.go": GO.replace("a + b", "c")})
    assert ("api/shop/sum.go", 3) in places(run(repo)["api:go-test"])


def test_a_toolchain_that_is_not_installed_is_missing(repo, tmp_path, monkeypatch):
    repo.write({"Cargo.toml": "", "go.mod": ""})
    (tmp_path / "git").symlink_to(program("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [check.missing.split()[0] for check in found(repo).values()] == ["go", "cargo"]
