"""Whether a package manager can reach its registry, to tell a lost network from a wrong manifest."""

import os
from pathlib import Path

from todori_core.workspace.dependencies.install import InstallStep
from todori_core.workspace.processes import NOT_FOUND, run_process

_SECONDS = 45
# Each asks for a package that is sure to exist, through the user's own mirrors, and installs nothing.
_NPM = ["npm", "view", "npm", "version", "--prefer-online", "--fetch-retries=0"]
_PIP = ["-m", "pip", "index", "versions", "pip", "--retries=0", "--no-cache-dir"]
_QUESTIONS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _NPM),
    "uv": ["uv", "pip", "install", "--system", "--break-system-packages", "--dry-run", "--reinstall", "pip"],
    "poetry": ["poetry", "add", "--dry-run", "--no-cache", "pip"],
    "pdm": ["pdm", "show", "pip"],
    "cargo": ["cargo", "search", "--limit=1", "serde"],
    "go": ["go", "list", "-m", "golang.org/x/text@latest"],
}


def is_cut_off(step: InstallStep, variables: dict[str, str]) -> bool:
    """False where that cannot be told, as for the user's own command."""
    if isinstance(step.command, str):
        return False
    program = step.command[0]
    question = _QUESTIONS.get(program)
    if Path(program).name == "python" and not os.environ.get("PIP_NO_INDEX"):
        question = [program, *_PIP]
    return bool(question and run_process(question, step.cwd, _SECONDS, variables).code not in (0, NOT_FOUND))
