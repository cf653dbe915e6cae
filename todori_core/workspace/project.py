"""Finding the project, and the places where Todori keeps things in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from todori_core.board.store import Board
from todori_core.board.task import Role
from todori_core.errors import TodoriError
from todori_core.workspace.files import scratch_folder

if TYPE_CHECKING:
    from todori_core.workspace.settings import Settings

MARKERS = (
    ".todori", "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "setup.py", "deno.json", "Gemfile",
    "pom.xml", "build.gradle", "build.gradle.kts", "composer.json", "mix.exs", "setup.cfg", "Pipfile",
    "deno.jsonc", "Package.swift", "pubspec.yaml", ".git", ".hg", ".svn", ".jj",
)  # fmt: skip
WORKBENCH_NOTE = ".git/todori-workbench.json"  # in a workbench: whose it is, and for which task


@dataclass(frozen=True)
class Project:
    root: Path  # this checkout: each worktree has its own
    git_dir: Path | None = None
    common_dir: Path | None = None  # shared by all worktrees
    lane: int = 0  # which of a parallel run's jobs this is for; each builds one unit at a time
    workbench: Path | None = None  # the workbench in which this process was started, if any

    @property
    def state_dir(self) -> Path:
        """Where the board lies, beside caches and locks. Git never sees what is in it."""
        return self.common_dir / "todori" if self.common_dir else self.root / ".todori"

    @property
    def board_path(self) -> Path:
        return self.state_dir / "board.db"

    @property
    def repository(self) -> Path:
        """The same for every worktree: the main checkout, or a bare repository."""
        if self.common_dir is None:
            return self.root
        return self.common_dir.parent if self.common_dir.name == ".git" else self.common_dir

    @property
    def checkout(self) -> str:
        """Names this checkout among the worktrees, also after the folder was moved."""
        return self.git_dir.name if self.git_dir and self.git_dir != self.common_dir else "."

    @property
    def lane_key(self) -> str:
        """Names this checkout and lane. No worktree's name has a slash."""
        return f"{self.checkout}/{self.lane}" if self.lane else self.checkout

    @cached_property
    def settings(self) -> "Settings":
        from todori_core.workspace.settings import load_settings  # SessionStart does without

        return load_settings(self.root, self.state_dir)

    def scratch(self, name: str) -> Path:
        """A folder of Todori's own, created on first use."""
        return scratch_folder(self.state_dir / name)

    @property
    def seed_path(self) -> Path:
        return self.root / ".todori" / "tasks.yaml"

    @property
    def roles(self) -> dict[Role, str] | None:
        """A linked worktree that names none, on an older branch say, follows the board."""
        return self.settings.columns if self.settings.columns or self.checkout == "." else None

    def has_checkout(self, name: str) -> bool:
        name = name.partition("/")[0]  # a lane's key will do too
        if name == "." or self.common_dir is None:
            return True
        pointer = self.common_dir / "worktrees" / name / "gitdir"
        return pointer.is_file() and _follow(pointer, "").exists()

    def open_board(self, *, create: bool = True) -> Board:
        """With `create=False`, a project that has no board and nothing to start one from reads as empty."""
        if not self.board_path.exists():
            from todori_core.workspace import first_board

            seedable = self.seed_path.is_file()
            places = [] if self.common_dir is None else [self.root, self.repository]
            earlier = first_board.made_before_git(places)
            if not (create or earlier or (seedable and _seeders)):
                return Board(None, self.roles)
            self._refuse_lost_worktree()
            first_board.establish(self.board_path, earlier, self.roles, awaits_seed=seedable)
        board = Board(self.board_path, self.roles)
        board.outside_folder = self._outside_folder
        if board.awaits_seed and _seeders and self.seed_path.is_file():
            self._seed(board)
        return board

    def _outside_folder(self) -> Path | None:
        from todori_core.workspace.safekeeping import keeping

        return keeping.folder_if_writable(self)

    def _seed(self, board: Board) -> None:
        """The mark goes in the seed's own transaction, so neither a race nor a kill repeats or skips it."""
        from todori_core.board import records

        with ExitStack() as on_failure:
            on_failure.enter_context(board)
            with board.transaction():
                if records.load(board, "board", "awaits-seed"):
                    _seeders[-1](self, board)
                    records.remove(board, "board", "awaits-seed")
            on_failure.pop_all()

    def _refuse_lost_worktree(self) -> None:
        if self.git_dir is None and (self.root / ".git").is_file():
            raise TodoriError(
                f"{self.root} is a worktree whose repository, which holds the board, has moved.",
                "In the main checkout, run: git worktree repair",
            )


Seeder = Callable[[Project, Board], object]
_seeders: list[Seeder] = []


@contextmanager
def seeding_with(seeder: Seeder) -> Iterator[None]:
    """How a new board is filled from tasks.yaml. The command line says so; hooks leave it to that."""
    _seeders.append(seeder)
    try:
        yield
    finally:
        _seeders.remove(seeder)


def find_project(start: str | Path | None = None) -> Project:
    """The enclosing git checkout, else the nearest folder with a project marker, else `start`.

    In a workbench, it is the user's checkout for which that was made.
    It reads git's own files, since starting git would cost a quick command a tenth of its time.
    """
    folder = Path(os.path.realpath(start or os.getcwd()))
    candidates = [folder, *folder.parents]
    for root in candidates:
        if git_dir := _git_dir(root):
            if os.path.exists(root / WORKBENCH_NOTE):
                return _owner_of_workbench(root)
            pointer = git_dir / "commondir"
            return Project(root, git_dir, _follow(pointer, "") if pointer.is_file() else git_dir)
    marked = (root for root in candidates if any(os.path.exists(root / marker) for marker in MARKERS))
    return Project(next(marked, folder))


def _owner_of_workbench(root: Path) -> Project:
    import json

    note = json.loads((root / WORKBENCH_NOTE).read_bytes())
    return replace(find_project(note["checkout"]), lane=note["lane"], workbench=root)


def _git_dir(root: Path) -> Path | None:
    entry = root / ".git"
    git_dir = _follow(entry, "gitdir:") if os.path.isfile(entry) else entry
    return git_dir if os.path.exists(git_dir / "HEAD") else None


def _follow(pointer: Path, prefix: str) -> Path:
    return (pointer.parent / os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()).resolve()
