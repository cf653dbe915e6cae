"""The user's git hooks, run as `git commit` runs them, but before the branch moves and on our own index."""

import os
import re
import tempfile
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workers.ledger import committed_version
from todori_core.workspace.checkouts import run_on_tree, tree_variables
from todori_core.workspace.checkouts.reading import is_own
from todori_core.workspace.git import Git
from todori_core.workspace.processes import run_process
from todori_core.workspace.project import Project


@dataclass
class Outcome:
    refused: bool = False
    output: str = ""
    rewritten: dict[str, bytes | None] = field(default_factory=dict)
    modes: dict[str, str] = field(default_factory=dict)  # of the files that it staged

    def resembles(self, other: "Outcome") -> bool:
        return self.refused == other.refused and re.split(r"\d+", self.output) == re.split(
            r"\d+", other.output
        )


def pre_commit(project: Project, candidate: str, written: Container[str] = ()) -> Outcome:
    """An edit that the hook does not stage counts only in a `written` file, or if the hook then refuses."""
    if not _exists(project, "pre-commit"):
        return Outcome()
    git = Git(project.root)

    def run(folder: Path) -> Outcome:
        with _git_in(project, folder).with_own_index(candidate) as own:
            own.optional("update-index", "-q", "--refresh")
            outcome, staged = _run(project, own, "pre-commit"), own("write-tree")
        for path in git.changed_paths(candidate, staged):
            if not is_own(path):  # `git add -A` in a hook must not commit a plan
                outcome.rewritten[path] = git.checked_out(staged, path)
                outcome.modes[path] = committed_version(git, staged, path).partition(" ")[0]
        return outcome

    outcome, edited = run_on_tree(project, candidate, run)
    for path, content in edited.items():
        wanted = (outcome.refused or path in written) and git.file_at(candidate, path) is not None
        if wanted or path in outcome.rewritten:
            outcome.rewritten[path] = content
    return outcome


def finish_message(project: Project, candidate: str, message: str) -> tuple[Outcome, str]:
    hooks = [
        hook for hook in (["prepare-commit-msg", "message"], ["commit-msg"]) if _exists(project, hook[0])
    ]
    if not hooks:
        return Outcome(), message
    with Git(project.root).with_own_index(candidate) as own, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "COMMIT_EDITMSG")
        file.write_bytes(message.encode())
        for name, *arguments in hooks:
            if (outcome := _run(project, own, name, str(file), *arguments)).refused:
                break
        return outcome, file.read_bytes().decode(errors="replace")


def post_commit(project: Project) -> None:
    if _exists(project, "post-commit"):
        _run(project, Git(project.root), "post-commit")


def _exists(project: Project, name: str) -> bool:
    git = Git(project.root)
    configured = git.optional("config", "--get-regexp", r"^hook\..*\.event$", f"^{name}$")
    return bool(configured) or os.access(git.own_path(f"hooks/{name}"), os.X_OK)


def _git_in(project: Project, folder: Path) -> Git:
    """In a scratch checkout too, a hook sees the user's branch, settings and hooks."""
    elsewhere = {"GIT_DIR": str(project.git_dir), "GIT_WORK_TREE": str(folder)}
    return Git(folder, {} if folder == project.root else elsewhere)


def _run(project: Project, git: Git, name: str, *arguments: str) -> Outcome:
    command, limit = ["git", "hook", "run", name, "--", *arguments], project.settings.check_timeout
    variables = {**tree_variables(project, git.root), **git.variables, "GIT_EDITOR": ":"}
    finished = run_process(command, git.root, limit, variables)
    output = f"It ran for more than {limit} seconds." if finished.timed_out else finished.output[-6000:]
    return Outcome(bool(finished.code) or finished.timed_out, output)
