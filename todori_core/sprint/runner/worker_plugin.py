"""The plugin that a headless worker gets: the agents and the guards, and nothing that costs it context.

It is made for each run, so that the Python package needs no plugin beside it. Having the same name, it
stands in for an installed Todori.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import todori_core
from todori_core.claude.headless_settings import mcp_config
from todori_core.workers.jobs import python_command
from todori_core.workspace.files import write_atomically
from todori_core.workspace.project import Project

SHELL_SETUP = Path(todori_core.__file__).parent / "claude/shell-setup.sh"
MCP_CONFIG = "architects-servers.json"  # a file, since a command line would show their tokens
# With `claude -p --agent` the worker is the main thread, so its last message comes with Stop.
_EVENTS = {
    "PreToolUse": "pre-tool-use",
    "PermissionRequest": "permission-request",
    "PermissionDenied": "permission-denied",
    "Stop": "subagent-stop",
}
# As in the installed plugin: the guard has nothing to say about reading, so no Python starts for it.
_GUARDED_TOOLS = "^(?!(Read|Grep|Glob|ToolSearch)$)"


def write(project: Project, folder: Path) -> None:
    package = Path(todori_core.__file__).parent
    agents = package / "agents" if (package / "agents").is_dir() else package.parent / "agents"
    shutil.copytree(agents, folder / "agents", copy_function=shutil.copyfile)
    hooks: dict[str, list[dict[str, object]]] = {}
    for event, name in _EVENTS.items():
        program, *arguments = python_command("todori_core.hooks.main:main", name)
        hooks[event] = [{"hooks": [{"type": "command", "command": program, "args": arguments}]}]
    hooks["PreToolUse"][0]["matcher"] = _GUARDED_TOOLS
    (folder / "hooks").mkdir()
    for module in (package / "claude").glob("*.js"):
        shutil.copyfile(module, folder / "hooks" / module.name)
    (folder / "hooks/hooks.json").write_text(json.dumps({"hooks": {}, "modules": ["./worker_context.js"]}))
    (folder / "bin").mkdir()  # on the architect's PATH, for `todori checks`
    todori = shlex.join(python_command("todori_core.cli.main:main"))
    write_atomically(folder / "bin/todori", f'#!/bin/sh\nexec {todori} "$@"\n', 0o777)
    write_atomically(folder / MCP_CONFIG, json.dumps(mcp_config(project)), 0o600)
    (folder / ".claude-plugin").mkdir()
    (folder / ".claude-plugin/plugin.json").write_text(json.dumps({"name": "todori", "hooks": hooks}))


def max_turns(folder: Path, agent: str) -> str:
    """The agent's own limit, which the host applies only to subagents."""
    return str(
        re.findall(r"^maxTurns: (\d+)", (folder / f"agents/{agent}.md").read_text("utf-8"), re.MULTILINE)[0]
    )
