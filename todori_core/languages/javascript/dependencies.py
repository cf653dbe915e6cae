"""What package.json declares, and how its package manager installs that."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from todori_core.languages.dependencies import (
    Dependency,
    InstallStep,
    existing_files,
    owning_folders,
    table_at,
)
from todori_core.languages.javascript.package import MANAGERS
from todori_core.languages.survey import read_json, read_manifest

# Each command may update its lock file, which pnpm and yarn refuse by default where CI is set.
BY_LOCK_FILE = {
    "pnpm-lock.yaml": ["pnpm", "install", "--no-frozen-lockfile"],
    "yarn.lock": ["yarn", "install"],
    "bun.lock": ["bun", "install"],
    "bun.lockb": ["bun", "install"],
    "package-lock.json": ["npm", "install", "--no-audit", "--no-fund"],
    "npm-shrinkwrap.json": ["npm", "install", "--no-audit", "--no-fund"],
}
_REGISTRY_QUESTION = ["npm", "view", "npm", "version", "--prefer-online", "--fetch-retries=0"]
_NODE_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


def install_steps(root: Path, manifest: Path) -> list[InstallStep]:
    lock = _lock_file(root, manifest)
    command = BY_LOCK_FILE[lock.name]
    if lock.name == "yarn.lock" and lock.with_name(".yarnrc.yml").exists():
        command = [*command, "--no-immutable"]
    return [InstallStep(command, lock.parent, _REGISTRY_QUESTION)]


def _lock_file(root: Path, manifest: Path) -> Path:
    """The lock file that covers a manifest, or the one that a first install will write."""
    owners = owning_folders(root, manifest, _is_workspace)
    for folder in owners:
        if locks := existing_files(folder, BY_LOCK_FILE):
            named = [lock for lock in locks if BY_LOCK_FILE[lock.name][0] == _named_manager(folder)]
            return (named or locks)[0]
    outermost = owners[-1]
    manager = _named_manager(outermost)
    if manager not in MANAGERS:
        manager = "pnpm" if (outermost / "pnpm-workspace.yaml").exists() else "npm"
    return outermost / next(name for name, command in BY_LOCK_FILE.items() if command[0] == manager)


def _is_workspace(folder: Path) -> bool:
    if "workspaces" in read_json(folder / "package.json"):
        return True
    return "packages" in read_manifest(folder / "pnpm-workspace.yaml")


def _named_manager(folder: Path) -> str:
    return str(read_json(folder / "package.json").get("packageManager", "")).partition("@")[0]


def read_package_json(text: str) -> Iterator[Dependency]:
    data = json.loads(text)
    for table in _NODE_TABLES:
        for name, version in table_at(data, table).items():
            yield Dependency(name, _node_source(str(version)), f"{table} {version}")
    for overrides in (
        table_at(data, "overrides"),
        table_at(data, "resolutions"),
        table_at(data, "pnpm", "overrides"),
    ):
        yield from _node_overrides(overrides)


def _node_overrides(overrides: dict[str, Any]) -> Iterator[Dependency]:
    for name, version in overrides.items():
        if isinstance(version, dict):
            yield from _node_overrides(version)
        else:  # pinning what is installed anyway adds nothing
            source = _node_source(str(version))
            yield Dependency(name if source else "", source, f"override {name} {version}")


def _node_source(version: str) -> str:
    if version.startswith("npm:"):  # an alias: another package under this name
        return re.sub(r"(?<=[^:])@[^@]*$", "", version)
    if version.startswith(("workspace:", "catalog:")):
        return "workspace" if version.startswith("w") else ""
    return version if re.search(r"[:/]|^\.|\.tgz$", version) else ""
