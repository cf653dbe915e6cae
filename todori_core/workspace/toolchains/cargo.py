"""Rust: one set of checks for each workspace or lone crate."""

from collections.abc import Iterator

from todori_core.languages.check import Check
from todori_core.workspace.processes import run_process
from todori_core.workspace.toolchains.survey import Survey, upwards
from todori_core.workspace.toolchains.tools import CARGO_CHECK, CARGO_TEST, CLIPPY, RUSTFMT


def detect(survey: Survey) -> Iterator[Check]:
    for folder in survey.packages("Cargo.toml"):
        if not any("workspace" in survey.toml(above, "Cargo.toml") for above in upwards(folder)[1:]):
            yield from _checks(survey, folder)


def _checks(survey: Survey, folder: str) -> Iterator[Check]:
    why = "Cargo.toml is there"
    if not survey.which("cargo", folder):
        yield CARGO_TEST.check(folder, why, "cargo is not installed. Install Rust with rustup.")
        return
    for tool, component in ((RUSTFMT, "rustfmt"), (CLIPPY, "clippy")):
        asked = run_process(f"{tool.start} --version", survey.root / folder, 30, {"RUSTUP_AUTO_INSTALL": "0"})
        if asked.code == 0:
            yield tool.check(folder, why)
        elif config := survey.named(folder, f"{component}.toml", f".{component}.toml"):
            mend = f"{component} is not installed. Run: rustup component add {component}"
            yield tool.check(folder, f"{config} is there", mend)
        elif tool is CLIPPY:
            yield CARGO_CHECK.check(folder, why)
    yield CARGO_TEST.check(folder, why)
