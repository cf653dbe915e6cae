"""The folder that holds reports and screenshots."""

from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.files import behind_symlink, scratch_folder
from todori_core.workspace.project import Project

FOLDER = ".review-artifacts"


def folder(project: Project, *names: str) -> Path:
    path = project.root.joinpath(FOLDER, *names)
    if behind_symlink(path, project.root):
        raise TodoriError(f"A symlink leads to {path.relative_to(project.root)}.", "Remove it.")
    scratch_folder(project.root / FOLDER)
    path.mkdir(parents=True, exist_ok=True)
    return path


def oldest_first(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: path.lstat().st_mtime_ns)
