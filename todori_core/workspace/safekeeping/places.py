"""Each board's folder in the user's data folder, and the label that says whose it is."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from todori_core.board import backups, damage
from todori_core.workspace.files import file_stamp, write_atomically
from todori_core.workspace.project import Project
from todori_core.workspace.system import boards_folder

_LABEL = "about.json"
_COMMITS_BACK = 1000  # old enough to be in every clone, and quick to reach in any history


@dataclass
class Label:
    board: str  # where it lay
    begun: str  # when it was made, which tells it from another board at that place
    repository: str
    prefix: str  # the project's path from git's root
    commit: str = ""  # an old one, which other clones have too
    remotes: list[str] = field(default_factory=list)
    git_settings: str = ""  # the stamp of the file that names the remotes


def prepare_folder(project: Project) -> Path:
    """Make and label the folder of the project's board, which must have a backup."""
    with damage.open_copy(backups.existing(project.board_path)[0]) as db:
        begun = backups.begun(db)
    folder = folder_of(project, begun)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    old = read_label(folder)
    new = Label(str(project.board_path), begun, str(project.repository), project.prefix)
    if project.common_dir:
        new.git_settings = file_stamp(project.common_dir / "config")
        if old and old.commit and old.git_settings == new.git_settings:
            return folder
        new.commit, new.remotes = _old_commit(project), remotes_of(project)
    if new != old:
        write_atomically(folder / _LABEL, json.dumps(asdict(new), indent=2))
    return folder


def folder_of(project: Project, begun: str) -> Path:
    """Each board has its own, so that a new clone never pushes out the copies of an old one."""
    name = re.sub(r"\W+", "-", project.repository.name).strip("-")[:40]
    checksum = zlib.crc32(f"{project.board_path} {begun}".encode(errors="replace"))
    return Path(boards_folder(), f"{name}-{checksum:08x}")


def files_folder(folder: Path, checkout: str) -> Path:
    """Each worktree has plans and settings of its own."""
    return folder / "files" if checkout == "." else folder / "worktrees" / checkout


def read_label(folder: Path) -> Label | None:
    with suppress(OSError, ValueError, TypeError):
        return Label(**json.loads((folder / _LABEL).read_bytes()))
    return None


def remotes_of(project: Project) -> list[str]:
    """Each as its host and path: the same over ssh and https, and with no password."""
    from todori_core.workspace.git import Git

    settings = Git(project.root).optional("config", "--local", "--get-regexp", r"^remote\..*\.url$") or ""
    remotes = []
    for line in settings.splitlines():
        address = line.partition(" ")[2].rpartition("://")[2].rpartition("@")[2]
        remotes.append(address.replace(":", "/").rstrip("/").removesuffix(".git").rstrip("/"))
    return remotes


def _old_commit(project: Project) -> str:
    from todori_core.workspace.git import Git

    commits = Git(project.root).optional("rev-list", "--first-parent", f"-{_COMMITS_BACK}", "HEAD", "--")
    return (commits or "").rpartition("\n")[2]
