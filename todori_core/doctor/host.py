"""Claude Code itself, and whether it would run Todori's hooks."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from todori_core.claude.settings import HostSettings
from todori_core.claude.version import installed_version, require_supported, running_version
from todori_core.doctor.finding import Finding, ok, problem, warning
from todori_core.errors import TodoriError
from todori_core.workspace.project import Project
from todori_core.workspace.system import INSTALLED_IN

INSTALL = "claude plugin install todori@todori"


def claude_code(project: Project) -> Iterator[Finding]:
    from todori_core.sprint.runner.headless import find_claude

    running = running_version()
    if os.environ.get("CLAUDECODE") and not shutil.which("claude"):  # as under an editor's own copy
        installed = None
        yield warning(
            "`claude` is not on the PATH, so `todori run` cannot work.", "Install Claude Code's CLI."
        )
    else:
        installed = installed_version(find_claude())
        yield _judge_version(installed, installed)
    if running and running != installed:
        yield _judge_version(running, f"{running} runs this conversation.")
    for error in HostSettings(project).unreadable:
        yield problem(error.cause, error.next_step)


def _judge_version(version: str, detail: str) -> Finding:
    try:
        require_supported(version)
    except TodoriError as error:
        return problem(error.cause, error.next_step)
    return ok(detail)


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
