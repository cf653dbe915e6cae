"""Files as the project's formatter wants them. Its check only names them, and a builder cannot run it."""

import posixpath
import re
import shlex
import tempfile
from collections.abc import Container
from pathlib import Path

from todori_core.checks.results import CheckResult
from todori_core.checks.variables import check_variables
from todori_core.languages.check import Check
from todori_core.languages.reports import NOT_FORMATTED
from todori_core.languages.table import TOOLBOX, language_of_tool
from todori_core.languages.toolbox import Command
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.processes import run_process

# Any other option may set a style, which the printed file would then lack.
_PLAIN_OPTIONS = {"--check", "-c", "-l", "-q", "--quiet", "--ignore-path", "--ignore-unknown", "--log-level"}
_PLAIN_OPTIONS |= {"--all", "--max-diagnostics", "--", "--write", "-w", "--no-write", "--no-list-different"}
_PLAIN_OPTIONS |= {"--check-formatted", "--test", "--dry-run"}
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
    jobs: dict[str, tuple[Check, Command]] = {}
    for check, result in zip(checks, after, strict=True):
        if formatter := _formatter_of(check):
            jobs |= {path: (check, formatter) for path in sorted(_unformatted(result) - old) if path in among}
    printed = {path: _printed(checkout, path, *job) for path, job in jobs.items()}
    return {path: content for path, content in printed.items() if content}


def _unformatted(*results: CheckResult) -> set[str]:
    failures = (failure for result in results for failure in result.failures)
    return {item.path for item in failures if _OUT_OF_FORMAT.match(item.message)}


def _formatter_of(check: Check) -> Command | None:
    for text in [*(step.text for step in check.pinned or check.steps), check.command]:
        command = TOOLBOX.simple_command(text)
        if command and command.tool and command.tool.printer:
            options = {word.partition("=")[0] for word in command.words[command.start :] if word[0] == "-"}
            if options <= _PLAIN_OPTIONS:
                return command
    return None


def _printer(formatter: Command, root: Path, path: str) -> str:
    """The command that prints $TODORI_FILE. In write mode, a formatter would also change other files."""
    tool = formatter.tool
    language = language_of_tool(tool.name) if tool else None
    assert tool and language
    launcher, program = formatter.words[: formatter.start], formatter.words[formatter.start]
    printer = program.removesuffix(tool.program) + language.printer_of(tool, root, path)
    return " ".join([*launcher, printer, '< "$TODORI_FILE"'])


def _printed(checkout: Checkout, path: str, check: Check, formatter: Command) -> bytes:
    project, root = checkout.project, checkout.root
    with tempfile.TemporaryDirectory(prefix="todori-") as spare:
        wanted = Path(spare, "wanted")
        variables = check_variables(checkout, check, Path(spare))
        variables["TODORI_FILE"] = f"./{posixpath.relpath(path, check.folder)}"
        printer = _printer(formatter, root, path)
        command = f"{checkout.relocation.apply(printer)} > {shlex.quote(str(wanted))}"
        finished = run_process(command, root / check.folder, project.settings.check_timeout, variables)
        failed = finished.code or finished.timed_out
        return b"" if failed or (root / path).is_symlink() else wanted.read_bytes()
