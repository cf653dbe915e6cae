"""Which releases of Claude Code Todori works with: those of about three months."""

import os
import re
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.text import one_line

OLDEST = "2.1.288"
NEWEST_TESTED = "2.1.358"


def require_supported(version: str) -> None:
    if _numbers(version) < _numbers(OLDEST):
        raise TodoriError(
            f"Todori needs Claude Code {OLDEST} or newer, and this is {version}.",
            "Run `claude update`, then start it again.",
        )


def installed_version(claude: str) -> str:
    """Ask that program."""
    from todori_core.workspace.processes import run_process

    answer = run_process([claude, "--version"], Path.cwd(), 30)
    version = re.search(r"^\d+\.\d+\.\d+", answer.output, re.MULTILINE)
    if answer.code or not version:
        raise TodoriError(
            f"Claude Code does not start: {one_line(answer.output, 200)}", "Install Claude Code again."
        )
    return version[0]


def running_version() -> str | None:
    """Of the Claude Code whose Bash tool or hook started this process. `None` if there is no telling."""
    found = re.match(r"claude-code[_/](\d+)[-.](\d+)[-.](\d+)", os.environ.get("AI_AGENT", ""))
    return ".".join(found.groups()) if found else None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]
