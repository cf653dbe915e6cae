"""The user's git hooks, run as `git commit` runs them, but before the branch moves."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workspace.checkouts.borrowing import remove
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.checkouts.reading import is_own
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git, relative_path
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


def pre_commit(project: Project, base: str, candidate: str, environments: Iterable[str] = ()) -> Outcome:
    """Run the hook on the candidate. An unstaged edit counts in the unit's own files, or if it refuses."""
    if not _exists(project, "pre-commit"):
        return Outcome()
    with gate_checkout(project, candidate, environments, may_install=True) as checkout:
        git = checkout.git
        with _users_hooks(project, checkout) as variables:
            outcome = _run(project, Git(checkout.top, variables), "pre-commit")
        staged = git("write-tree")
        for path in git.changed_paths(candidate, staged):
            name = relative_path(path, project.prefix)
            if not is_own(name):  # `git add -A` in a hook must not commit a plan
                outcome.rewritten[name] = git.checked_out(staged, path)
                outcome.modes[name] = git.mode_at(staged, path)
        own = git.changed_paths(base, candidate)
        for path in checkout.changes().edited:
            name = relative_path(path, project.prefix)
            if outcome.refused or path in own or name in outcome.rewritten:
                outcome.rewritten[name] = content_of(checkout.top / path)
    return outcome


def finish_message(project: Project, candidate: str, message: str) -> tuple[Outcome, str]:
    hooks = [
        hook for hook in (["prepare-commit-msg", "message"], ["commit-msg"]) if _exists(project, hook[0])
    ]
    if not hooks:
        return Outcome(), message
    with Git(project.top).with_own_index(candidate) as own, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "COMMIT_EDITMSG")
        file.write_bytes(message.encode())
        for name, *arguments in hooks:
            if (outcome := _run(project, own, name, str(file), *arguments)).refused:
                break
        return outcome, file.read_bytes().decode(errors="replace")


def post_commit(project: Project) -> None:
    if _exists(project, "post-commit"):
        _run(project, Git(project.top), "post-commit")


def _exists(project: Project, name: str) -> bool:
    git = Git(project.top)
    events = [value for key, value in git.settings() if key.startswith("hook.") and key.endswith(".event")]
    return name in events or os.access(git.hook_path(name), os.X_OK)


@contextmanager
def _users_hooks(project: Project, checkout: Checkout) -> Iterator[dict[str, str]]:
    """The environment in which git there has the user's settings and hooks, but not their stash."""
    assert project.common_dir
    hooks = checkout.top / ".git/hooks"
    remove(hooks)
    if (project.common_dir / "hooks").is_dir():
        hooks.symlink_to(project.common_dir / "hooks")
    settings = {"include.path": str(project.common_dir / "config")}
    hook = Git(project.top).hook_path("pre-commit")
    there = Path(checkout.relocation.stand_in(str(hook)) or hook)
    if not there.exists():  # core.hooksPath names a folder that is neither committed nor borrowed
        settings["core.hooksPath"] = str(hook.parent)
    try:
        yield {**checkout.variables(), **_as_variables(settings)}
    finally:
        remove(hooks)


def _as_variables(settings: dict[str, str]) -> dict[str, str]:
    """Git's settings, after any that the environment gives already."""
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(count + len(settings))}
    for index, (key, value) in enumerate(settings.items(), count):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def _run(project: Project, git: Git, name: str, *arguments: str) -> Outcome:
    command, limit = ["git", "hook", "run", name, "--", *arguments], project.settings.check_timeout
    variables = {"PYTHONDONTWRITEBYTECODE": "1", **git.variables, "GIT_EDITOR": ":"}
    finished = run_process(command, git.root, limit, variables)
    output = f"It ran for more than {limit} seconds." if finished.timed_out else finished.output[-6000:]
    return Outcome(bool(finished.code) or finished.timed_out, output)
