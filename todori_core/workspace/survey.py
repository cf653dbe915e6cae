"""The survey of a project's checkout, with which the languages look at it."""

import os
import shutil
from pathlib import Path

from todori_core.languages.python.environment import VENV_PROGRAMS
from todori_core.languages.survey import Survey, up_to_git_root
from todori_core.languages.table import LANGUAGES, PROGRAM_FOLDERS, TOOLBOX
from todori_core.workspace.checkouts.reading import project_git, tracked_and_untracked
from todori_core.workspace.git import Git, GitError
from todori_core.workspace.processes import environment, run_process
from todori_core.workspace.project import Project

_QUESTION_SECONDS = 30
CHECK_VARIABLES = {name: value for language in LANGUAGES for name, value in language.check_variables.items()}


class ProjectSurvey(Survey):
    def __init__(self, project: Project) -> None:
        git = project_git(project)
        tracked, untracked = tracked_and_untracked(git, "--cached")
        super().__init__(project.root, tracked + untracked, TOOLBOX)

    def which(self, program: str, folder: str, python_environment: str = "") -> str | None:
        return shutil.which(program, path=search_path(self.root, folder, python_environment))

    def ask(self, question: list[str] | str, folder: str) -> str | None:
        finished = run_process(question, self.root / folder, _QUESTION_SECONDS, CHECK_VARIABLES)
        return None if finished.code else finished.output

    def ignored_among(self, paths: list[str]) -> set[str]:
        names = "".join(f"./{path}\0" for path in paths).encode(errors="surrogateescape")
        question = ("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
        try:
            return {path.removeprefix("./") for path in Git(self.root).fields(*question, stdin=names)}
        except GitError:  # its way to say that none is
            return set()


def survey_of_checkout(project: Project, root: Path) -> Survey:
    """Of one of Todori's own checkouts, in which the project's folder is `root`."""
    git_dir = project.top_of(root) / ".git"
    return ProjectSurvey(Project(root, git_dir, git_dir, prefix=project.prefix))


def search_path(root: Path, folder: str, python_environment: str = "", rest: str | None = None) -> str:
    """PATH with the project's own tools first."""
    own = [root / python_environment / VENV_PROGRAMS] if python_environment else []
    own += [root / above / programs for above in up_to_git_root(root, folder) for programs in PROGRAM_FOLDERS]
    found = [os.path.normpath(path) for path in own if path.is_dir()]
    return os.pathsep.join([*found, rest or environment()["PATH"]])
