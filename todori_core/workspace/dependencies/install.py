"""The project's own way to install its dependencies."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.dependencies.declared import pyproject_requirements, reader_for
from todori_core.workspace.system import VENV_PROGRAMS

# By lock file. Each command may update it, which pnpm and yarn refuse by default where CI is set.
LOCKED = {
    "python": {
        "uv.lock": ["uv", "sync", "--inexact"],
        "poetry.lock": ["poetry", "install"],
        "pdm.lock": ["pdm", "install"],
    },
    "node": {
        "pnpm-lock.yaml": ["pnpm", "install", "--no-frozen-lockfile"],
        "yarn.lock": ["yarn", "install"],
        "bun.lock": ["bun", "install"],
        "bun.lockb": ["bun", "install"],
        "package-lock.json": ["npm", "install", "--no-audit", "--no-fund"],
        "npm-shrinkwrap.json": ["npm", "install", "--no-audit", "--no-fund"],
    },
    "rust": {"Cargo.lock": ["cargo", "fetch"]},
    "go": {"go.sum": ["go", "mod", "tidy"]},
}
VENV_NAMES = (".venv", "venv", "env")


@dataclass(frozen=True)
class InstallStep:
    command: list[str] | str  # a string is the user's own setting, for a shell
    cwd: Path


def install_plan(root: Path, setting: str, manifests: list[str]) -> list[InstallStep]:
    """What to run, in order, once these manifests have changed. Raises TodoriError if nothing is safe."""
    if setting:
        return [InstallStep(setting, root)]
    plan: list[InstallStep] = []
    for name in manifests:
        if (kind := reader_for(name)) and (root / name).is_file():
            plan += [step for step in _steps(root, root / name, kind[0]) if step not in plan]
    return plan


def _steps(root: Path, manifest: Path, ecosystem: str) -> list[InstallStep]:
    is_list = manifest.suffix in (".txt", ".in")
    lock = None if is_list else _lock_file(root, manifest, ecosystem)
    if lock is None:
        pip = _pip_command(root, manifest)
        return [InstallStep(pip, _home(root, manifest))] if pip else []
    command = LOCKED[ecosystem][lock.name]
    # cargo and uv find their workspace themselves, and uv installs only the member that it runs in.
    folder = lock.parent if ecosystem == "node" else manifest.parent
    if lock.name == "poetry.lock":
        return [InstallStep(_poetry_lock(lock), folder), InstallStep(command, folder)]
    if lock.name == "yarn.lock" and (folder / ".yarnrc.yml").exists():
        command = [*command, "--no-immutable"]
    text = _text(manifest)
    if lock.name == "uv.lock" and "optional-dependencies" in text and "conflicts" not in text:
        command = [*command, "--all-extras"]
    return [InstallStep(command, folder)]


def _lock_file(root: Path, manifest: Path, ecosystem: str) -> Path | None:
    """The lock file that covers a manifest, or the one that a first install will write."""
    owners = [
        folder
        for folder in _upwards(root, manifest)
        if folder == manifest.parent or _is_workspace(folder, ecosystem)
    ]
    tools = LOCKED[ecosystem]
    for folder in owners:
        if found := [folder / name for name in tools if (folder / name).exists()]:
            return next((lock for lock in found if tools[lock.name][0] == _named_manager(folder)), found[0])
    tool = _first_tool(root, owners[-1], ecosystem)
    names = [name for name, command in tools.items() if command[0] == tool]
    return owners[-1] / names[0] if names else None


def _first_tool(root: Path, folder: Path, ecosystem: str) -> str:
    """The tool of a project that has no lock file yet."""
    if ecosystem == "node":
        if (named := _named_manager(folder)) in ("npm", "pnpm", "yarn", "bun"):
            return named
        return "pnpm" if (folder / "pnpm-workspace.yaml").exists() else "npm"
    if ecosystem == "python":
        manifest = folder / "pyproject.toml"
        if "[tool.poetry" in _text(manifest):
            return "poetry"
        has_nothing_else = not _venv(root, manifest) and shutil.which("uv")
        return "uv" if "[tool.uv" in _text(manifest) or has_nothing_else else "pip"
    return "cargo" if ecosystem == "rust" else "go"


def _is_workspace(folder: Path, ecosystem: str) -> bool:
    signs = {
        "python": [("pyproject.toml", "[tool.uv.workspace]")],
        "node": [("package.json", '"workspaces"'), ("pnpm-workspace.yaml", "packages")],
        "rust": [("Cargo.toml", "[workspace")],
    }
    return any(sign in _text(folder / name) for name, sign in signs.get(ecosystem, []))


def _named_manager(folder: Path) -> str:
    with suppress(ValueError):
        match json.loads(_text(folder / "package.json")):
            case {"packageManager": str(manager)}:
                return manager.partition("@")[0]
    return ""


def _poetry_lock(lock: Path) -> list[str]:
    """Poetry 1 upgrades every package unless told not to. Poetry 2 has no such option."""
    return ["poetry", "lock", *(["--no-update"] if "by Poetry 1." in _text(lock)[:200] else [])]


def _pip_command(root: Path, manifest: Path) -> list[str]:
    venv = _venv(root, manifest)
    if venv is None:
        raise TodoriError(
            f"The project has no virtual environment in which to install {_relative(root, manifest)}.",
            "Create one with `python3 -m venv .venv`, or set `install` in .todori/config.toml.",
        )
    python = str(venv / VENV_PROGRAMS / "python")
    wanted = ["-r", str(manifest)]
    if manifest.name == "pyproject.toml":  # installing the project itself would leave build files in its tree
        try:
            wanted = ["--", *pyproject_requirements(_text(manifest))]
        except ValueError as error:
            raise TodoriError(
                f"{_relative(root, manifest)} is not valid TOML: {error}.", "Mend it."
            ) from None
        if wanted == ["--"]:
            return []
    has_pip = any((venv / VENV_PROGRAMS / name).exists() for name in ("pip", "pip.exe"))
    if not has_pip and shutil.which("uv"):  # uv makes environments without pip
        return ["uv", "pip", "install", "--python", python, *wanted]
    return [python, "-m", "pip", "install", *wanted]


def _venv(root: Path, manifest: Path) -> Path | None:
    folders = (folder / name for folder in _upwards(root, manifest) for name in VENV_NAMES)
    return next((folder for folder in folders if (folder / "pyvenv.cfg").is_file()), None)


def _home(root: Path, manifest: Path) -> Path:
    """Where pip is run, since paths in a requirements file are relative to that."""
    folder = manifest.parent
    return folder.parent if folder.name == "requirements" and folder != root else folder


def _upwards(root: Path, manifest: Path) -> list[Path]:
    return [folder for folder in manifest.parents if folder.is_relative_to(root)]


def _relative(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
