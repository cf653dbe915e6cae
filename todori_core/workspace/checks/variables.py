"""The environment of a check: the project's own tools first, nothing installed, caches out of the tree."""

import os
import shlex
from pathlib import Path

from todori_core.workspace.checkouts import tree_variables
from todori_core.workspace.checkouts.scratch import home
from todori_core.workspace.checks.model import Check
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest, private_folder
from todori_core.workspace.toolchains.survey import read_json, search_path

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


def check_variables(project: Project, check: Check, root: Path, spare: Path) -> dict[str, str]:
    """`spare` is a folder that lasts for this run alone."""
    variables = tree_variables(project, root)
    caches = home(project) / "caches" / digest(root, check.folder)
    pytest_cache = shlex.quote(f"cache_dir={spare / 'pytest'}")  # so that --last-failed selects nothing
    variables |= _QUIET_AND_HARMLESS | {
        "PATH": search_path(root, check.folder, check.environment, variables.get("PATH")),
        "MYPY_CACHE_DIR": str(caches / "mypy"),
        "PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} -o {pytest_cache}".strip(),
    }
    if check.kind == "tests" and all(step.tool == "pytest" for step in check.steps):
        variables["COVERAGE_FILE"] = str(spare / "coverage")
    if manifest := read_json(root / check.folder / "package.json"):  # as a package manager gives a script
        variables |= {
            f"npm_package_{key}": str(manifest[key]) for key in ("name", "version") if key in manifest
        }
        variables["INIT_CWD"] = str(root / check.folder)
    if check.environment:
        variables["VIRTUAL_ENV"] = str(root / check.environment)
    if root != project.root or not (
        "CARGO_TARGET_DIR" in os.environ or (root / check.folder / "target").is_dir()
    ):
        variables["CARGO_TARGET_DIR"] = str(caches / "cargo")
    if not os.access(os.path.expanduser("~"), os.W_OK):  # as in the sandbox
        variables |= {name: str(private_folder("caches", name)) for name in ("GOCACHE", "UV_CACHE_DIR")}
    return variables
