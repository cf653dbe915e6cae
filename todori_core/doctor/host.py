"""Claude Code itself, and whether it would run Todori's hooks."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from todori_core.doctor.finding import Finding, ok, problem, warning
from todori_core.doctor.host_settings import HostSettings
from todori_core.text import one_line
from todori_core.workspace.project import Project
from todori_core.workspace.system import INSTALLED_IN

TESTED_WITH = "2.1.358"
INSTALL = "claude plugin install todori@todori"


def claude_code(project: Project) -> Iterator[Finding]:
    from todori_core.sprint.runner.headless import find_claude
    from todori_core.workspace.processes import run_process

    if os.environ.get("CLAUDECODE") and not shutil.which("claude"):  # as under an editor's own copy
        yield warning(
            "`claude` is not on the PATH, so `todori run` cannot work.", "Install Claude Code's CLI."
        )
    else:
        answer = run_process([find_claude(), "--version"], project.root, 30)
        version = re.search(r"\d+\.\d+\.\d+", answer.output)
        if answer.code or not version:
            yield problem(f"It does not start: {one_line(answer.output, 200)}", "Install Claude Code again.")
        elif _numbers(version[0]) < _numbers(TESTED_WITH):
            yield warning(f"{version[0]} is older than {TESTED_WITH}, which is tested.", "Run: claude update")
        else:
            yield ok(version[0])
    for error in HostSettings(project).unreadable:
        yield problem(error.cause, error.next_step)


def hooks(project: Project) -> Iterator[Finding]:
    settings = HostSettings(project)
    yield from [*_obstacles(settings)] or [ok("No setting turns them off.")]


def _obstacles(settings: HostSettings) -> Iterator[Finding]:
    enabling = _enabling_files(settings)
    blocking = [("disableAllHooks", settings.where("disableAllHooks"))]
    if (path := settings.where("allowManagedHooksOnly")) in settings.managed:
        blocking += [] if enabling & {*settings.managed} else [("allowManagedHooksOnly", path)]
    for name, path in blocking:
        if path:
            detail = f"{name} in {path} turns them off, so no worker would be guarded."
            yield problem(detail, settings.advice(path, f"remove {name}"))
    if not enabling and not _is_loaded():
        known = next(_plugin_names(settings), None)
        yield warning(
            f"The plugin is {'turned off' if known else 'not installed'}, so there are no skills. "
            "`todori run` and --plugin-dir do without.",
            f"Run: claude plugin enable {known}" if known else f"Add its marketplace, then run: {INSTALL}",
        )
    if not shutil.which("sh"):
        yield problem(
            "They start through `sh`, which is not on the PATH.", "On Windows, add Git's bin folder."
        )


def _plugin_names(settings: HostSettings) -> Iterator[str]:
    for _, plugins in settings.every("enabledPlugins"):
        if isinstance(plugins, dict):
            yield from (name for name in plugins if re.fullmatch(r"todori@[\w.-]+", name))


def _enabling_files(settings: HostSettings) -> set[Path]:
    return {path for name in _plugin_names(settings) if (path := settings.where("enabledPlugins", name))}


def _is_loaded() -> bool:
    """A conversation has a loaded plugin's bin/ on its PATH."""
    launchers = Path(INSTALLED_IN).resolve() / "bin"
    return "CLAUDECODE" in os.environ and launchers in (Path(path).resolve() for path in os.get_exec_path())


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
