"""Running an ecosystem's scaffolder, such as `npm create vite`.

It runs in an empty folder of its own, since scaffolders refuse any other, or delete what is in it.
"""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from todori_core.errors import TodoriError
from todori_core.workspace.checkouts.borrowing import remove
from todori_core.workspace.checkouts.reading import untracked
from todori_core.workspace.checkouts.snapshots import update_index
from todori_core.workspace.dependencies import added_dependencies
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.processes import run_process
from todori_core.workspace.project import Project


@dataclass(frozen=True)
class Scaffold:
    """What a scaffolder wrote, without installed packages and whatever it has git ignore."""

    files: dict[str, bytes | None]
    modes: dict[str, str]
    dependencies: list[str]


def run_scaffolder(project: Project, command: str) -> Scaffold:
    """Raises TodoriError if it fails, or writes nothing."""
    with tempfile.TemporaryDirectory(prefix="todori-", ignore_cleanup_errors=True) as spare:
        folder = Path(spare).resolve() / _package_name(project)
        folder.mkdir()
        finished = run_process(command, folder, project.settings.check_timeout)
        written = [path for path in folder.iterdir() if path.name != ".git"]
        if finished.code or not written:
            raise TodoriError(
                f"The scaffolder {'failed' if finished.code else 'wrote nothing'}:\n"
                f"$ {command}\n{finished.output[-2000:].strip()}",
                "Give it all of its answers as options, since nobody can be asked, and `.` as its folder.",
            )
        if len(written) == 1 and written[0].is_dir():  # it was given a name, and has made that folder
            folder = written[0]
        return _read_scaffold(folder, Path(spare, ".git-of-todori"))


def _package_name(project: Project) -> str:
    """Scaffolders name the package after its folder, and take few characters."""
    return re.sub(r"[^a-z0-9]+", "-", project.root.name.lower()).strip("-0123456789") or "app"


def _read_scaffold(folder: Path, git_dir: Path) -> Scaffold:
    # Many scaffolders start a repository, and git would list no file of one in an inner folder.
    for repository in list(folder.rglob(".git")):
        remove(repository)
    Git(folder)("init", "--quiet", "--bare", "--template=", str(git_dir))
    git = Git(folder, {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(folder)})
    nothing = git("write-tree")
    update_index(git, [path for path in untracked(git) if not path.endswith("/")])
    tree = git("write-tree")
    modes = {path: mode for path, (mode, _) in git.entries(tree).items()}
    files = {path: content_of(folder / path) for path in modes}
    return Scaffold(files, modes, added_dependencies(git, nothing, tree))
