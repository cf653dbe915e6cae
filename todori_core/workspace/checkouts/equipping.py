"""The project's commands that make a tree ready to run: installing dependencies, and `prepare`."""

import os
import posixpath
import shlex
from pathlib import Path
from typing import NamedTuple

from todori_core.errors import TodoriError
from todori_core.languages import remaking
from todori_core.languages.dependencies import InstallStep
from todori_core.languages.python.environment import VENV_NAMES
from todori_core.languages.table import LANGUAGES, manifest_kind
from todori_core.workspace.checkouts.reading import project_git
from todori_core.workspace.dependencies import manifests_changed
from todori_core.workspace.processes import NOT_FOUND, run_process
from todori_core.workspace.project import Project
from todori_core.workspace.survey import search_path, survey_of_checkout
from todori_core.workspace.temporary import digest

_LOCK_FILES = {name for language in LANGUAGES for name in language.lock_files}
_QUESTION_SECONDS = 45


class EquipError(TodoriError):
    """Such a command failed."""

    def __init__(self, command: str, output: str, next_step: str) -> None:
        super().__init__(f"The {command} command failed:\n{output[-3000:].strip()}", next_step)
        self.command = command  # the name of its setting


class OfflineError(EquipError):
    """An install failed, and its package manager cannot reach its registry for any package."""


class Install(NamedTuple):
    manifests: list[str]
    key: str  # stands for the content of all manifests and lock files
    since: str = "HEAD"  # the commit from which those manifests have changed


def install_needed(project: Project, commit: str, *, for_manifests: bool = True) -> Install | None:
    """What this commit needs beyond a copy of the packages that the user has for their own."""
    git, settings = project_git(project), project.settings
    manifests = manifests_changed(git, "HEAD", commit) if for_manifests else []
    # With `worktree_files`, the user counts on `install` to make what a checkout is not given.
    if not manifests and not (settings.install and settings.worktree_files is not None):
        return None
    entries = git.at_top.entries(commit)
    described = {path: entry for path, entry in entries.items() if _describes_packages(path)}
    return Install(manifests, digest(settings.install, described))


def _describes_packages(path: str) -> bool:
    name = path.rpartition("/")[2]
    if name.endswith(".lock") or name in _LOCK_FILES:
        return True
    return manifest_kind(path) is not None


def is_installed_into_project(manifest: str) -> bool:
    """Else its packages go to a cache that every checkout shares."""
    kind = manifest_kind(manifest)
    return kind is not None and kind[0].installs_into_project


def install_plan(root: Path, setting: str, manifests: list[str]) -> list[InstallStep]:
    """What to run, in order, once these manifests have changed. Raises TodoriError if nothing is safe."""
    if setting:
        return [InstallStep(setting, root)]
    plan: list[InstallStep] = []
    for name in manifests:
        if (kind := manifest_kind(name)) and (root / name).is_file():
            plan += [step for step in kind[0].install_steps(root, root / name) if step not in plan]
    return plan


def install(project: Project, root: Path, wanted: Install, variables: dict[str, str]) -> None:
    """Raises EquipError, or TodoriError if there is no safe way to install."""
    if not project.settings.install:
        for manifest in wanted.manifests:
            _run_steps(project, root, _environment_steps(project, root, manifest, wanted.since), variables)
    _run_steps(project, root, _plan(project, root, wanted.manifests), variables)


def _environment_steps(project: Project, root: Path, manifest: str, since: str) -> list[InstallStep]:
    """A language that is new to the project gets an environment. For any other, the user has their own."""
    kind = manifest_kind(manifest)
    if kind is None or not (root / manifest).is_file():
        return []
    language = kind[0]
    steps = language.environment_steps(project.top_of(root), root / manifest)
    if steps and any(path.endswith(language.extensions) for path in project_git(project).entries(since)):
        return []
    return steps


def _run_steps(project: Project, root: Path, steps: list[InstallStep], variables: dict[str, str]) -> None:
    for step in steps:
        with_tools = _with_tools(root, variables)
        finished = run_process(step.command, step.cwd, project.settings.check_timeout, with_tools)
        if finished.code:
            kind = OfflineError if _is_cut_off(step, with_tools) else EquipError
            raise kind("install", finished.output, "Mend that, or set `install` in .todori/config.toml.")


def _is_cut_off(step: InstallStep, variables: dict[str, str]) -> bool:
    """Whether its registry is out of reach. False where that cannot be told, as for the user's command."""
    if not step.registry_question:
        return False
    answer = run_process(step.registry_question, step.cwd, _QUESTION_SECONDS, variables)
    return answer.code not in (0, NOT_FOUND)


def install_commands(project: Project, manifests: list[str]) -> list[str]:
    """The same, as the user would type it in their checkout."""
    commands = []
    for step in _plan(project, project.root, manifests):
        text = step.command if isinstance(step.command, str) else shlex.join(step.command)
        folder = Path(os.path.relpath(step.cwd, project.root)).as_posix()
        commands.append(text if folder == "." else f"cd {shlex.quote(folder)} && {text}")
    return commands


def _plan(project: Project, root: Path, manifests: list[str]) -> list[InstallStep]:
    """The lock file of a workspace may lie above the project's folder."""
    if project.settings.install:
        return install_plan(root, project.settings.install, manifests)
    from_top = [posixpath.normpath(project.prefix + path) for path in manifests]
    return install_plan(project.top_of(root), "", from_top)


def prepare_commands(project: Project, root: Path, files: list[str]) -> list[str]:
    """The setting, else the usual commands for a tree with these files."""
    setting = project.settings.prepare
    if setting != "":
        return [setting] if setting else []
    if not remaking.may_need_prepare(files):
        return []
    return remaking.usual_prepare(survey_of_checkout(project, root))


def prepare(project: Project, root: Path, command: str, variables: dict[str, str]) -> None:
    finished = run_process(command, root, project.settings.check_timeout, _with_tools(root, variables))
    if finished.code:
        advice = "Mend that, or set `prepare` in .todori/config.toml to another command, or to false."
        raise EquipError("prepare", f"$ {command}\n{finished.output[-2500:]}", advice)


def _with_tools(root: Path, variables: dict[str, str]) -> dict[str, str]:
    """With this tree's own tools first on PATH, so that a bare `pip` installs here."""
    found = (str(root / name) for name in VENV_NAMES if os.path.isfile(root / name / "pyvenv.cfg"))
    python_environment = next(found, variables.get("VIRTUAL_ENV", ""))
    path = search_path(root, ".", python_environment, variables.get("PATH"))
    activated = {"VIRTUAL_ENV": python_environment} if python_environment else {}
    return {**variables, **activated, "PATH": path}
