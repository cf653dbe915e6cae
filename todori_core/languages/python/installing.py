"""How a Python project installs its dependencies: with the tool of its lock file, else with pip."""

import os
import shutil
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.languages.dependencies import InstallStep, existing_files, folders_up_from, owning_folders
from todori_core.languages.python.environment import VENV_NAMES, VENV_PROGRAMS
from todori_core.languages.python.manifests import pyproject_requirements
from todori_core.languages.survey import read_manifest

BY_LOCK_FILE = {
    "uv.lock": ["uv", "sync", "--inexact"],
    "poetry.lock": ["poetry", "install"],
    "pdm.lock": ["pdm", "install"],
}
_REGISTRY_QUESTIONS = {
    "uv": ["uv", "pip", "install", "--system", "--break-system-packages", "--dry-run", "--reinstall", "pip"],
    "poetry": ["poetry", "add", "--dry-run", "--no-cache", "pip"],
    "pdm": ["pdm", "show", "pip"],
}
_PIP_QUESTION = ["-m", "pip", "index", "versions", "pip", "--retries=0", "--no-cache-dir"]


def environment_steps(root: Path, manifest: Path) -> list[InstallStep]:
    """uv, Poetry and PDM make their own."""
    if _venv(root, manifest) or (manifest.name == "pyproject.toml" and _lock_file(root, manifest)):
        return []
    folder = _home(root, manifest)
    if shutil.which("uv"):
        return [InstallStep(["uv", "venv", "--quiet", ".venv"], folder)]
    python = "python3" if shutil.which("python3") else "python"
    # Before 3.13, Python does not have git ignore it.
    return [InstallStep(f"{python} -m venv .venv && echo '*' > .venv/.gitignore", folder)]


def install_steps(root: Path, manifest: Path) -> list[InstallStep]:
    lock = _lock_file(root, manifest) if manifest.name == "pyproject.toml" else None
    if lock is None:
        pip = _pip_command(root, manifest)
        return [_step(pip, _home(root, manifest))] if pip else []
    # uv finds its workspace by itself, and installs only the member that it runs in.
    command, folder = BY_LOCK_FILE[lock.name], manifest.parent
    if lock.name == "poetry.lock":
        return [_step(_poetry_lock(lock), folder), _step(command, folder)]
    text = read_manifest(manifest)
    if lock.name == "uv.lock" and "optional-dependencies" in text and "conflicts" not in text:
        command = [*command, "--all-extras"]
    return [_step(command, folder)]


def _step(command: list[str], folder: Path) -> InstallStep:
    program = command[0]
    if program in _REGISTRY_QUESTIONS:
        return InstallStep(command, folder, _REGISTRY_QUESTIONS[program])
    if os.environ.get("PIP_NO_INDEX"):
        return InstallStep(command, folder)
    return InstallStep(command, folder, [program, *_PIP_QUESTION])


def _lock_file(root: Path, manifest: Path) -> Path | None:
    """The lock file that covers a manifest, or the one that a first install will write."""
    owners = owning_folders(root, manifest, _is_workspace)
    for folder in owners:
        if locks := existing_files(folder, BY_LOCK_FILE):
            return locks[0]
    outermost = owners[-1] / "pyproject.toml"
    if "[tool.poetry" in read_manifest(outermost):
        return outermost.with_name("poetry.lock")
    if "[tool.uv" in read_manifest(outermost) or (not _venv(root, outermost) and shutil.which("uv")):
        return outermost.with_name("uv.lock")
    return None


def _is_workspace(folder: Path) -> bool:
    return "[tool.uv.workspace]" in read_manifest(folder / "pyproject.toml")


def _poetry_lock(lock: Path) -> list[str]:
    """Poetry 1 upgrades every package unless told not to. Poetry 2 has no such option."""
    return ["poetry", "lock", *(["--no-update"] if "by Poetry 1." in read_manifest(lock)[:200] else [])]


def _pip_command(root: Path, manifest: Path) -> list[str]:
    venv, name = _venv(root, manifest), manifest.relative_to(root).as_posix()
    if venv is None:
        raise TodoriError(
            f"The project has no virtual environment in which to install {name}.",
            "Create one with `python3 -m venv .venv`, or set `install` in .todori/config.toml.",
        )
    python = str(venv / VENV_PROGRAMS / "python")
    wanted = ["-r", str(manifest)]
    if manifest.name == "pyproject.toml":  # installing the project itself would leave build files in its tree
        try:
            wanted = ["--", *pyproject_requirements(read_manifest(manifest))]
        except ValueError as error:
            raise TodoriError(f"{name} is not valid TOML: {error}.", "Mend it.") from None
        if wanted == ["--"]:
            return []
    has_pip = any((venv / VENV_PROGRAMS / pip).exists() for pip in ("pip", "pip.exe"))
    if not has_pip and shutil.which("uv"):  # uv makes environments without pip
        return ["uv", "pip", "install", "--python", python, *wanted]
    return [python, "-m", "pip", "install", *wanted]


def _venv(root: Path, manifest: Path) -> Path | None:
    folders = (folder / name for folder in folders_up_from(root, manifest) for name in VENV_NAMES)
    return next((folder for folder in folders if (folder / "pyvenv.cfg").is_file()), None)


def _home(root: Path, manifest: Path) -> Path:
    """Where pip is run, since paths in a requirements file are relative to that."""
    folder = manifest.parent
    return folder.parent if folder.name == "requirements" and folder != root else folder
