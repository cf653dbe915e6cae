"""Finding the project, and the places where Todori keeps things in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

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
INNER_PROJECTS = "projects"  # in git's `todori/`: what is kept for the projects below git's root


@dataclass(frozen=True)
class Project:
    root: Path  # the project's folder in this checkout: each worktree has its own
    git_dir: Path | None = None
    common_dir: Path | None = None  # shared by all worktrees
    lane: int = 0  # which of a parallel run's jobs this is for; each builds one unit at a time
    workbench: Path | None = None  # the workbench in which this process was started, if any
    prefix: str = ""  # for a project below git's root, its path from there, such as "apps/web/"
    started_in: Path | None = field(default=None, compare=False)  # the root, or a folder below it

    @property
    def top(self) -> Path:
        """Git's root in this checkout."""
        return self.top_of(self.root)

    def top_of(self, root: Path) -> Path:
        """Git's root, given the project's folder in any checkout, such as a workbench."""
        return root.parents[self.prefix.count("/") - 1] if self.prefix else root

    @property
    def state_dir(self) -> Path:
        """Where the board lies, beside caches and locks. Git never sees what is in it."""
        return _state_dir(self.common_dir, self.prefix) if self.common_dir else self.root / ".todori"

    @property
    def board_path(self) -> Path:
        return self.state_dir / "board.db"

    @property
    def repository(self) -> Path:
        """The same for every worktree: the project's folder in the main checkout, or a bare repository."""
        if self.common_dir is None:
            return self.root
        main_checkout = self.common_dir.parent if self.common_dir.name == ".git" else self.common_dir
        return main_checkout / self.prefix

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

    def with_settings(self, settings: "Settings") -> "Project":
        """The same project with other settings, which no file holds."""
        other = replace(self)
        vars(other)["settings"] = settings  # where `cached_property` keeps them
        return other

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
        if os.environ.get("SANDBOX_RUNTIME") and (create or self.board_path.exists()):
            self._refuse_board_beyond_sandbox()
        if self.common_dir and not os.path.exists(self.common_dir / "todori" / INNER_PROJECTS):
            from todori_core.workspace import inner_boards

            inner_boards.note_shared_board(self.common_dir)
        if self.prefix and not self.board_path.exists():
            from todori_core.workspace import inner_boards

            inner_boards.mention_boards_without_folder(self)
            inner_boards.inherit_tasks(self)
        if not self.board_path.exists():
            from todori_core.workspace import first_board

            seedable = self.seed_path.is_file()
            places = [] if self.common_dir is None else [self.root, self.repository]
            earlier = first_board.made_before_git(places)
            if not (create or earlier or (seedable and _seeders)):
                return Board(None, self.roles)
            self._refuse_lost_worktree()
            first_board.establish(self.board_path, earlier, self.roles, awaits_seed=seedable)
            if self.common_dir:  # this board was never shared with an inner project
                (self.common_dir / "todori" / INNER_PROJECTS).mkdir(exist_ok=True)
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

    def _refuse_board_beyond_sandbox(self) -> None:
        """The sandbox lets a command write the folder in which Claude Code was started, and none above."""
        if self.started_in == self.top or not self.common_dir:
            return
        nearest = next(path for path in (self.state_dir, *self.state_dir.parents) if path.exists())
        if not os.access(nearest, os.W_OK):
            raise TodoriError(
                f"Claude Code's sandbox cannot write {self.common_dir}, which holds the board.",
                f'Add "{self.common_dir}" to sandbox.filesystem.allowWrite in its settings, '
                "and start it again. Or use `todori run` in a terminal.",
            )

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
    """In a git checkout, the nearest folder with a `.todori/` of its own, else git's root.

    Outside git, it is the nearest folder with a project marker, else `start`.
    In a workbench, it is the user's project for which that was made.
    It reads git's own files, since starting git would cost a quick command a tenth of its time.
    """
    folder = Path(os.path.realpath(start or os.getcwd()))
    candidates = [folder, *folder.parents]
    for root in candidates:
        if git_dir := git_dir_in(root):
            if os.path.exists(root / WORKBENCH_NOTE):
                return _owner_of_workbench(root)
            common_dir = common_dir_of(git_dir)
            prefix = _innermost_project(root, folder, common_dir)
            return Project(root / prefix, git_dir, common_dir, prefix=prefix, started_in=folder)
    marked = (root for root in candidates if any(os.path.exists(root / marker) for marker in MARKERS))
    return Project(next(marked, folder), started_in=folder)


def prefix_in_git(folder: Path) -> str:
    """The folder's path from git's root, with a slash at its end. Empty at that root, and outside git."""
    for top in (folder, *folder.parents):
        if git_dir_in(top):
            return "".join(f"{part}/" for part in folder.relative_to(top).parts)
    return ""


def inner_name(prefix: str) -> str:
    """One word for a project below git's root, fit for a file's name and for a git ref."""
    return quote(os.fsencode(prefix.rstrip("/")), safe="").replace(".", "%2E").replace("~", "%7E")


def _state_dir(common_dir: Path, prefix: str) -> Path:
    shared = common_dir / "todori"
    return shared / INNER_PROJECTS / inner_name(prefix) if prefix else shared


def _innermost_project(top: Path, folder: Path, common_dir: Path) -> str:
    """The prefix of the project that holds the folder."""
    found, prefix = "", ""
    for part in folder.relative_to(top).parts:
        prefix += f"{part}/"
        # A board keeps its folder a project after `git clean`, and in a worktree that lacks the `.todori/`.
        if _has_board(common_dir, prefix):
            found = prefix
        elif os.path.isdir(own := top / prefix / ".todori"):
            outer_is_in_use = _has_board(common_dir, found) or os.path.isdir(top / found / ".todori")
            # The planning skill writes its plans wherever the conversation was started.
            if os.listdir(own) != ["plans"] or (not outer_is_in_use and _has_build_file(own.parent)):
                found = prefix
    return found


def _has_build_file(folder: Path) -> bool:
    return any(os.path.exists(folder / marker) for marker in MARKERS if marker != ".todori")


def _has_board(common_dir: Path, prefix: str) -> bool:
    return os.path.exists(_state_dir(common_dir, prefix) / "board.db")


def _owner_of_workbench(top: Path) -> Project:
    import json

    note = json.loads((top / WORKBENCH_NOTE).read_bytes())
    owner = find_project(note["checkout"])
    return replace(owner, lane=note["lane"], workbench=top / owner.prefix)


def git_dir_in(root: Path) -> Path | None:
    entry = root / ".git"
    git_dir = _follow(entry, "gitdir:") if os.path.isfile(entry) else entry
    return git_dir if os.path.exists(git_dir / "HEAD") else None


def common_dir_of(git_dir: Path) -> Path:
    pointer = git_dir / "commondir"
    return _follow(pointer, "") if pointer.is_file() else git_dir


def _follow(pointer: Path, prefix: str) -> Path:
    return (pointer.parent / os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()).resolve()
