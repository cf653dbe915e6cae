"""Files as the project's formatter wants them. Its check only names them, and a builder cannot run it."""

import posixpath
import re
import shlex
import tempfile
from collections.abc import Container, Iterator
from pathlib import Path

from todori_core.checks.diagnostics import NOT_FORMATTED
from todori_core.checks.results import CheckResult
from todori_core.checks.variables import check_variables
from todori_core.languages.check import Check
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.files import content_of
from todori_core.workspace.processes import run_process
from todori_core.workspace.toolchains.commands import simple

# Any other option may set a style, which the printed file would then lack.
_PLAIN_OPTIONS = {"--check", "-c", "-l", "-q", "--quiet", "--ignore-path", "--ignore-unknown", "--log-level"}
_PLAIN_OPTIONS |= {"--all", "--max-diagnostics", "--"}
_BIOME = 'biome format --stdin-file-path="$TODORI_FILE"'
# For each tool, what prints the file that it reads from standard input. In write mode, a formatter would
# also change files that the unit has not touched.
_PRINTERS = {
    "ruff-format": 'ruff format --stdin-filename "$TODORI_FILE" -',
    "black": 'black --stdin-filename "$TODORI_FILE" -',
    "prettier": 'prettier --stdin-filepath "$TODORI_FILE"',
    "biome": _BIOME,
    "biome-ci": _BIOME,
    "biome-format": _BIOME,
    "gofmt": "gofmt",
    "cargo-fmt": 'rustfmt --edition "$TODORI_EDITION"',
}
_OUT_OF_FORMAT = re.compile(f"{NOT_FORMATTED}|unformatted:|format ")


def formatted(
    checkout: Checkout,
    checks: list[Check],
    before: list[CheckResult],
    after: list[CheckResult],
    among: Container[str],
    renamed: dict[str, str] | None = None,
) -> dict[str, bytes]:
    """The wanted content of each of these files that is newly out of format. Nothing is written."""
    old = {(renamed or {}).get(path, path) for path in _unformatted(*before)}
    jobs: dict[str, tuple[Check, str]] = {}
    for check, result in zip(checks, after, strict=True):
        if printer := next(_printers(check), None):
            jobs |= {path: (check, printer) for path in sorted(_unformatted(result) - old) if path in among}
    printed = {path: _printed(checkout, path, *job) for path, job in jobs.items()}
    return {path: content for path, content in printed.items() if content}


def _unformatted(*results: CheckResult) -> set[str]:
    failures = (failure for result in results for failure in result.failures)
    return {item.path for item in failures if _OUT_OF_FORMAT.match(item.message)}


def _printers(check: Check) -> Iterator[str]:
    """Commands that print the file $TODORI_FILE as the check's formatter wants it."""
    for text in [*(step.text for step in check.pinned or check.steps), check.command]:
        if (command := simple(text)) and (tool := command.tool) and tool.name in _PRINTERS:
            options = {word.partition("=")[0] for word in command.words[command.start :] if word[0] == "-"}
            if options <= _PLAIN_OPTIONS:
                launcher, program = command.words[: command.start], command.words[command.start]
                printer = program.removesuffix(tool.program) + _PRINTERS[tool.name]
                yield " ".join([*launcher, printer, '< "$TODORI_FILE"'])


def _printed(checkout: Checkout, path: str, check: Check, printer: str) -> bytes:
    project, root = checkout.project, checkout.root
    with tempfile.TemporaryDirectory(prefix="todori-") as spare:
        wanted = Path(spare, "wanted")
        variables = check_variables(checkout, check, Path(spare))
        variables["TODORI_FILE"] = f"./{posixpath.relpath(path, check.folder)}"
        variables["TODORI_EDITION"] = _rust_edition(root, path)
        command = f"{checkout.relocation.apply(printer)} > {shlex.quote(str(wanted))}"
        finished = run_process(command, root / check.folder, project.settings.check_timeout, variables)
        failed = finished.code or finished.timed_out
        return b"" if failed or (root / path).is_symlink() else wanted.read_bytes()


def _rust_edition(root: Path, path: str) -> str:
    """Only Cargo tells rustfmt of it. A crate that states none may inherit its workspace's."""
    for folder in Path(path).parents:
        manifest = content_of(root / folder / "Cargo.toml") or b""
        if stated := re.search(rb"(?m)^\s*(?:package\.)?edition\s*=\s*['\"](\d+)", manifest):
            return stated[1].decode()
    return "2015"
