"""Todori lays out a unit's files with the project's own formatter, in each language."""

import pytest

from tests.checks.helpers import install_node_tools, settings
from tests.support.model import bash
from tests.support.tools import search_path
from todori_core.checks.detection import detect_checks
from todori_core.checks.formatting import formatted
from todori_core.checks.running import run_checks
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.checkouts.snapshots import snapshot

GO = {"api/go.mod": "module shop\n"}
RUST = {
    "Cargo.toml": '[workspace]\nmembers = ["shop"]\npackage.edition = "2021"\n',
    "shop/Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition.workspace = true\n',
    "shop/src/lib.rs": "\n",
    "rustfmt.toml": "hard_tabs = true\n",
}
BIOME = {"package.json": "{}\n", "biome.json": "{}\n", ".gitignore": "node_modules\n"}


@pytest.mark.parametrize(
    ("files", "name", "path", "written", "wanted"),
    [
        (GO, "gofmt", "api/a.go", "package shop\nvar A=1", b"package shop\n\nvar A = 1\n"),
        (RUST, "cargo-fmt", "shop/src/lib.rs", "async fn a(){b();}", b"async fn a() {\n\tb();\n}\n"),
        (BIOME, "biome", "a.js", "export const a='b'", b'export const a = "b";\n'),
    ],
)
def test_a_detected_formatter_is_used(repo, monkeypatch, files, name, path, written, wanted):
    monkeypatch.setenv("PATH", search_path())
    repo.commit(files)
    if "package.json" in files:
        install_node_tools(repo)
    repo.write({path: written})
    project, candidate = repo.project, snapshot(repo.project)
    checks = [check for check in detect_checks(project) if name in check.name]
    results = run_checks(project, checks, candidate)
    with gate_checkout(project, candidate) as checkout:
        assert formatted(checkout, checks, [], results, [path]) == {path: wanted}


def test_a_file_that_was_out_of_format_is_moved_as_it_is(quick):
    def architect(job):
        yield bash("mv old.py new.py")
        yield job.receipt(["new.py"])

    quick.repo.commit({"old.py": "a=1\n", **settings(pytest=False, format="ruff format --check .")})
    quick.team.builder, quick.team.architect = "too-big. split: a, b, c", architect
    assert "1 built" in quick.execute()
    assert quick.repo.read("new.py") == "a=1\n"
