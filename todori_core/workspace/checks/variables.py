"""The environment of a check: the project's own tools first, nothing installed, caches out of the tree."""

import json
import os
import shlex
from pathlib import Path

from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checks.model import Check
from todori_core.workspace.files import write_atomically
from todori_core.workspace.processes import environment
from todori_core.workspace.temporary import digest, private_folder
from todori_core.workspace.toolchains.survey import read_json, search_path

SHELL_SETUP = ".todori-shell"  # beside a workbench; claude/shell-setup.sh knows this name too
_OUTSIDE = "TODORI_OUTSIDE"  # in a worker's shell: what that script's variables are outside it
SECRETS = (
    "TODOIST_API_TOKEN",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
)
_QUIET_AND_HARMLESS = {
    "UV_NO_SYNC": "1",
    "RUSTUP_AUTO_INSTALL": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "COREPACK_ENABLE_NETWORK": "0",
    "npm_config_yes": "false",
    "npm_config_update_notifier": "false",
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_verify_deps_before_run": "false",
    "TURBO_ENV_MODE": "loose",  # else it hides these from its tasks, and pnpm installs before each
    "TURBO_TELEMETRY_DISABLED": "1",
    "NEXT_TELEMETRY_DISABLED": "1",
    "EXPO_NO_TELEMETRY": "1",
    "RUFF_NO_CACHE": "true",
    "RUFF_OUTPUT_FORMAT": "concise",
    "RUST_BACKTRACE": "0",
    "CARGO_TERM_COLOR": "never",
}


def tool_variables(checkout: Checkout, folder: str, python_environment: str) -> dict[str, str]:
    """For any of the project's commands in this folder: a check, or a command of the architect's."""
    variables, root = checkout.variables(), checkout.root
    python_environment = checkout.relocation.apply(python_environment)
    variables |= _QUIET_AND_HARMLESS | {
        "PATH": search_path(root, folder, python_environment, variables.get("PATH")),
        "MYPY_CACHE_DIR": str(checkout.caches / "mypy" / digest(folder)),
    }
    if python_environment:
        variables["VIRTUAL_ENV"] = str(root / python_environment)
    if not os.access(os.path.expanduser("~"), os.W_OK):  # as in the sandbox
        variables |= {name: str(private_folder("caches", name)) for name in ("GOCACHE", "UV_CACHE_DIR")}
    return variables


def write_shell_setup(workbench: Checkout, checks: list[Check]) -> None:
    """Write the script that gives each command of a worker there the checks' environment.

    Claude Code reads it before each command, so the command stays as it was typed, and the user's own
    permission rules can judge it.
    """
    main = next((check for check in checks if check.environment), None)
    variables = tool_variables(workbench, ".", main.environment if main else "")
    ordinary = environment()
    variables |= {
        name: value
        for name, value in ordinary.items()
        if name not in variables and os.environ.get(name) != value
    }
    variables[_OUTSIDE] = json.dumps({name: os.environ.get(name) for name in variables})
    # Todori's own command stays within reach, wherever the worker's shell has it.
    variables["PATH"] += os.pathsep
    lines = [
        f"export {name}={shlex.quote(value)}" for name, value in variables.items() if name.isidentifier()
    ]
    lines = [f'{line}"$PATH"' if line.startswith("export PATH=") else line for line in lines]
    lines += [f"unset {name}" for name in SECRETS]
    write_atomically(workbench.root.parent / SHELL_SETUP, "\n".join([*lines, ""]), 0o600)


def undo_shell_setup() -> None:
    """For `todori checks` in a worker's shell. The gate must not run with the workbench's tools or code."""
    for name, value in json.loads(os.environ.pop(_OUTSIDE, "{}")).items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def check_variables(checkout: Checkout, check: Check, spare: Path) -> dict[str, str]:
    """`spare` is a folder that lasts for this run alone."""
    variables, folder = (
        tool_variables(checkout, check.folder, check.environment),
        checkout.root / check.folder,
    )
    pytest_cache = shlex.quote(f"cache_dir={spare / 'pytest'}")  # so that --last-failed selects nothing
    variables["PYTEST_ADDOPTS"] = f"{os.environ.get('PYTEST_ADDOPTS', '')} -o {pytest_cache}".strip()
    if check.kind == "tests" and all(step.tool == "pytest" for step in check.steps):
        variables["COVERAGE_FILE"] = str(spare / "coverage")
    if manifest := read_json(folder / "package.json"):  # as a package manager gives a script
        variables |= {
            f"npm_package_{key}": str(manifest[key]) for key in ("name", "version") if key in manifest
        }
        variables["INIT_CWD"] = str(folder)
    return variables
