"""Bringing back a board, plans and settings. Nothing is overwritten that only the checkout has."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.board import backups, recovery
from todori_core.board.recovery import Backup
from todori_core.errors import TodoriError
from todori_core.text import listed
from todori_core.workspace import first_board
from todori_core.workspace.files import behind_symlink, write_atomically
from todori_core.workspace.git import Git
from todori_core.workspace.project import INNER_PROJECTS, Project
from todori_core.workspace.safekeeping import finding, places

BESIDE = ".recovered"  # ends the name of a file whose place is taken


@dataclass
class Recovered:
    backup: Backup | None = None  # None if the board stayed as it was
    replaced: Path | None = None  # where the board that made way now lies
    files: list[str] = field(default_factory=list)  # from the project's root


def listed_copies(project: Project) -> list[Path]:
    """The copies beside the board, then those of each board that has none there."""
    project = finding.project_to_recover(project)
    copies = backups.existing(project.board_path)
    begun = {finding.own_beginning(project)} if copies else set()
    stamps = {backups.stamp_of(path) for path in copies}
    for kept in finding.kept_boards(project):
        if kept.label.begun not in begun and backups.stamp_of(kept.copies[0]) not in stamps:
            copies += kept.copies
    return copies


def recover(project: Project, source: Path | None, *, force: bool) -> Recovered:
    project = finding.project_to_recover(project)
    board = project.board_path
    with first_board.replacing(board):
        is_sound = recovery.is_sound(board)
        lost = None
        if source is None and (is_sound or not backups.existing(board)):
            lost = finding.lost_board(project)
        if is_sound and not force and (lost is None or recovery.was_worked_on(board)):
            return _recover_files_alone(project, source, lost)
        backup = lost or _choose_backup(project, source)
        done = Recovered(backup, recovery.put_in_place(board, backup.path))
        with closing(backups.connect(board)) as db:
            backups.make(board, db)  # or the newest copy would be of the board that made way
    if lost and project.common_dir:  # no inner project has a share in this board
        (project.common_dir / "todori" / INNER_PROJECTS).mkdir(exist_ok=True)
    if lost or (source and places.read_label(source.parent)):
        done.files = _restore_files(project, backup.path.parent, only_missing=False)
    return done


def missing_files_notes(project: Project, gone: list[str]) -> list[str]:
    """For files that have just left `.todori`, and that git could not bring back."""
    folder = _own_folder(project)
    if folder is None:
        return []
    kept = _files_worth_restoring(project, folder, only_missing=True)
    names = [f".todori/{name}" for name in gone if name in kept]
    if not names:
        return []
    return [f"Gone, and never committed: {listed(names)}. If that was not meant: todori recover"]


def _recover_files_alone(project: Project, source: Path | None, lost: Backup | None) -> Recovered:
    folder = _own_folder(project)
    if source is None and folder and (files := _restore_files(project, folder, only_missing=True)):
        return Recovered(files=files)
    if lost:
        raise TodoriError(
            f"This clone has begun a board of its own. The earlier one has {lost.summary}.",
            "To take the earlier one, add --force. This one is then kept among the backups.",
        )
    raise TodoriError(
        "The board is not damaged, and a backup may lack its latest changes.",
        "To go back all the same, add --force. For a removed task, use: todori restore ID",
    )


def _choose_backup(project: Project, source: Path | None) -> Backup:
    if backup := recovery.first_sound([source] if source else _copies_made_here(project)):
        return backup
    if source:
        raise TodoriError(f"{source} is not a sound board.", "See the backups with: todori backup --list")
    if not project.board_path.exists():
        raise TodoriError("This project has no board and no backup.", 'Add a task with: todori add "TITLE"')
    raise TodoriError(
        "There is no sound backup.",
        f"Move {project.board_path} away, and a new board starts from .todori/tasks.yaml if there is one.",
    )


def _copies_made_here(project: Project) -> list[Path]:
    """Beside the board and in the data folder, the newest first."""
    copies = backups.existing(project.board_path)
    for kept in finding.kept_boards(project):
        if kept.label.board == str(project.board_path):
            copies += kept.copies
    return sorted(copies, key=backups.stamp_of, reverse=True)


def _own_folder(project: Project) -> Path | None:
    begun = finding.own_beginning(project)
    return places.folder_of(project, begun) if begun else None


def _restore_files(project: Project, folder: Path, *, only_missing: bool) -> list[str]:
    restored = []
    for name, copy in _files_worth_restoring(project, folder, only_missing=only_missing).items():
        target = project.root / ".todori" / name
        if target.exists() and not _is_in_git(project, name, target):
            target = target.with_name(target.name + BESIDE)
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, copy.read_bytes())
        restored.append(target.relative_to(project.root).as_posix())
    return restored


def _files_worth_restoring(project: Project, folder: Path, *, only_missing: bool) -> dict[str, Path]:
    """The copies of what neither the checkout nor git has, by their paths in `.todori`."""
    wanted = {}
    for name, copy in _kept_files(project, folder).items():
        target = project.root / ".todori" / name
        if behind_symlink(target, project.root):
            continue
        if target.exists() and (only_missing or target.read_bytes() == copy.read_bytes()):
            continue
        if not _is_in_git(project, name, copy):
            wanted[name] = copy
    return wanted


def _kept_files(project: Project, folder: Path) -> dict[str, Path]:
    """This checkout's, then those of checkouts that are gone."""
    others = [path.name for path in sorted(folder.glob("worktrees/*")) if not project.has_checkout(path.name)]
    if folder != _own_folder(project):
        others.insert(0, ".")
    files: dict[str, Path] = {}
    for checkout in (project.checkout, *others):
        kept = places.files_folder(folder, checkout)
        for path in sorted(kept.rglob("*")):
            if path.is_file():
                files.setdefault(str(path.relative_to(kept)), path)
    return files


def _is_in_git(project: Project, name: str, file: Path) -> bool:
    """Whether a commit has had the file's content under this name."""
    if project.common_dir is None:
        return False
    git, path = Git(project.root), Path(".todori", name).as_posix()
    blob = git("hash-object", "--stdin", f"--path={path}", stdin=file.read_bytes())
    return bool(git.optional("log", "--all", "-1", "--format=%h", f"--find-object={blob}", "--", path))
