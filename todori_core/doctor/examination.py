"""Every check in turn. One that fails does not keep the others from running."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from todori_core.doctor import host, permissions, programs, project_state
from todori_core.doctor.finding import Finding, problem, warning
from todori_core.errors import TodoriError
from todori_core.workspace.files import scratch_folder
from todori_core.workspace.project import Project
from todori_core.workspace.settings import Settings, load_settings

CHECKS: dict[str, Callable[[Project], Iterator[Finding]]] = {
    "Python": programs.python,
    "git": programs.git,
    "Claude Code": host.claude_code,
    "hooks": host.hooks,
    "permissions": permissions.permissions,
    "board": project_state.board,
    "checks": project_state.checks,
    "browser": programs.browser,
    "app": programs.apps,
    "Todoist": project_state.todoist,
    "log": project_state.log,
}


@dataclass(frozen=True)
class Untouched(Project):
    """The project, with its caches turned to a throwaway folder."""

    spare: Path = Path()

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.root, self.spare)

    def scratch(self, name: str) -> Path:
        return scratch_folder(self.spare / name)


def examine(project: Project) -> Iterator[tuple[str, Finding]]:
    with tempfile.TemporaryDirectory(prefix="todori-") as spare:
        untouched = Untouched(
            project.root, project.git_dir, project.common_dir, prefix=project.prefix, spare=Path(spare)
        )
        said: dict[Finding, str] = {}  # broken settings stop several checks
        for name, check in CHECKS.items():
            for finding in _findings(check(untouched)):
                first = said.setdefault(finding, name)
                yield name, finding if first == name else _held_up_by(first)


def _held_up_by(check: str) -> Finding:
    return warning("It could not be looked at.", f'Mend the problem under "{check}" first.')


def _findings(check: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from check
    except TodoriError as error:
        yield problem(error.cause, error.next_step)
    except OSError as error:
        yield problem(f"{error}.", "Mend that, then run todori doctor again.")
    except ImportError as error:
        yield problem(
            f"Todori's packages are incomplete: {error}.",
            "Delete the folder todori in ~/.cache, which is then rebuilt. Or install the wheel again.",
        )
