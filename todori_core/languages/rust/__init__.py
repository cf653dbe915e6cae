"""Rust: one set of checks for each workspace or lone crate."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from todori_core.languages.check import Check
from todori_core.languages.dependencies import (
    Dependency,
    InstallStep,
    ManifestReader,
    dependency_from_spec,
    table_at,
)
from todori_core.languages.reports import ARROW_DIAGNOSTIC, PATH_FORM, USUAL_DIAGNOSTIC, Case, Report
from todori_core.languages.rust import reports
from todori_core.languages.rust.source import RustSource
from todori_core.languages.rust.tools import CARGO_CHECK, CARGO_TEST, CLIPPY, COMMANDS, RUSTFMT, TOOLS
from todori_core.languages.survey import Survey, read_manifest, upwards
from todori_core.languages.tool import Tool

_CARGO_TABLES = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies")
_CONFIGURATION: dict[str, tuple[str, ...]] = {
    "Cargo.toml": (
        "lints",
        "workspace.lints",
        "test",
        "profile.test",
        "package.autotests",
        "lib.test",
        "lib.doctest",
    ),
    **dict.fromkeys(("clippy.toml", ".clippy.toml", "rustfmt.toml", ".rustfmt.toml", ".cargo/config*"), ()),
}


class Rust(RustSource):
    configuration = _CONFIGURATION
    suppressions = (r"#!?\[\s*(allow|expect)\(|rustfmt::skip",)
    build_folders = {"target": "Cargo.toml"}

    tools = TOOLS
    commands = COMMANDS

    check_variables = {
        "RUSTUP_AUTO_INSTALL": "0",
        "RUST_BACKTRACE": "0",
        "CARGO_TERM_COLOR": "never",
        "CARGO_TERM_QUIET": "false",  # else Cargo does not say which program a test belongs to
    }
    input_variables = ("RUSTFLAGS",)
    version_questions = {"cargo": ["rustc", "-V"]}
    diagnostic_forms = (
        ARROW_DIAGNOSTIC,
        USUAL_DIAGNOSTIC,
        rf"^Diff in {PATH_FORM}(?::| at line )(?P<line>\d+):$",
    )
    missing_tool_forms = ("^error: no such command|is not installed for",)

    lock_files = ("Cargo.lock",)
    installs_into_project = False

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        for folder in survey.packages("Cargo.toml"):
            if not any("workspace" in survey.toml(above, "Cargo.toml") for above in upwards(folder)[1:]):
                yield from _checks(survey, folder)

    def cache_variables(self, caches: Path) -> dict[str, str]:
        return {"CARGO_TARGET_DIR": str(caches / "cargo")}

    def printer_of(self, tool: Tool, root: Path, path: str) -> str:
        return f"{tool.printer} --edition {_edition(root, path)}"

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.printed_cases(report.output)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return _read_cargo_toml if path.rpartition("/")[2] == "Cargo.toml" else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return [InstallStep(["cargo", "fetch"], manifest.parent, ["cargo", "search", "--limit=1", "serde"])]


def _checks(survey: Survey, folder: str) -> Iterator[Check]:
    why = "Cargo.toml is there"
    if not survey.which("cargo", folder):
        yield CARGO_TEST.check(folder, why, "cargo is not installed. Install Rust with rustup.")
        return
    for tool, component in ((RUSTFMT, "rustfmt"), (CLIPPY, "clippy")):
        if survey.ask(f"{tool.start} --version", folder) is not None:
            yield tool.check(folder, why)
        elif config := survey.named(folder, f"{component}.toml", f".{component}.toml"):
            mend = f"{component} is not installed. Run: rustup component add {component}"
            yield tool.check(folder, f"{config} is there", mend)
        elif tool is CLIPPY:
            yield CARGO_CHECK.check(folder, why)
    tests = replace(CARGO_TEST, report="--no-fail-fast") if _has_own_harness(survey, folder) else CARGO_TEST
    yield tests.check(folder, why)


def _has_own_harness(survey: Survey, folder: str) -> bool:
    """Such a test program may refuse the options of Rust's."""
    for path in survey.below(folder):
        if path.endswith("Cargo.toml"):
            targets = survey.toml(folder, path).get("test", [])
            if any(table_at(target).get("harness") is False for target in targets):
                return True
    return False


def _edition(root: Path, path: str) -> str:
    """Only Cargo tells rustfmt of it. A crate that states none may inherit its workspace's."""
    for folder in Path(path).parents:
        manifest = read_manifest(root / folder / "Cargo.toml")
        if stated := re.search(r"(?m)^\s*(?:package\.)?edition\s*=\s*['\"](\d+)", manifest):
            return stated[1]
    return "2015"


def _read_cargo_toml(text: str) -> Iterator[Dependency]:
    data = tomllib.loads(text)
    owners = {"": data, "workspace": table_at(data, "workspace"), **table_at(data, "target")}
    tables = {f"{at} {key}": table_at(owner, key) for at, owner in owners.items() for key in _CARGO_TABLES}
    tables |= {f"patch {registry}": table_at(data, "patch", registry) for registry in table_at(data, "patch")}
    for table, entries in {**tables, "replace": table_at(data, "replace")}.items():
        for name, spec in entries.items():
            inherited = table_at(spec).get("workspace")  # the workspace's own manifest names it
            yield dependency_from_spec(
                "" if inherited else str(table_at(spec).get("package", name)), spec, table + name
            )
