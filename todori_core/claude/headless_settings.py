"""What a worker under `claude -p` needs on top of the user's own settings, to work on a workbench."""

import os
import re
from pathlib import Path
from typing import Any

from todori_core.claude.settings import HostSettings, project_state
from todori_core.workspace.project import Project


def for_workbench(project: Project, workbench: Path) -> dict[str, Any]:
    """The value of `--settings`. It grants nothing but what Todori's own `todori checks` must write."""
    users, top = HostSettings(project), project.top_of(workbench)
    permissions: dict[str, Any] = {}
    for verdict in ("deny", "ask"):
        moved = []
        for file, rule in users.listed("permissions", verdict):
            moved.append(_on_workbench(rule, project.top, top))
            if project.prefix and file.parent.parent == project.top:  # the worker starts below that file
                moved += [rule, _from_folder(rule, top)]
        permissions[verdict] = [rule for rule in moved if rule]
    if project.prefix:  # the rest of the repository, for reading. The guard refuses a write there.
        permissions["additionalDirectories"] = [str(top)]
    if users.where("permissions", "defaultMode", equals="plan"):  # there, no worker could change a file
        permissions["defaultMode"] = "default"
    writable = [str(project.common_dir), str(top.parent.parent)]
    state = project_state(project)
    switched_off = (re.sub(r"[^\w-]", "_", name) for name in state.get("disabledMcpServers", []))
    permissions["deny"] += [f"mcp__{name}" for name in switched_off]
    return {
        "permissions": permissions,
        "sandbox": {"filesystem": {"allowWrite": writable}},
        "disabledMcpjsonServers": state.get("disabledMcpjsonServers", []),
        "includeGitInstructions": False,  # no worker commits
    }


def mcp_config(project: Project) -> dict[str, Any]:
    """The content of `--mcp-config`: the servers that the host would start only in the user's checkout."""
    state = project_state(project)
    switched_off, servers = state.get("disabledMcpServers", []), state.get("mcpServers", {})
    return {"mcpServers": {name: server for name, server in servers.items() if name not in switched_off}}


def _from_folder(rule: str, folder: Path) -> str:
    """The same rule with a full path, if it names a path from that folder."""
    found = re.fullmatch(r"(Read|Edit|Write)\((?!//|~)(?:\.?/)?(.*)\)", rule)
    return f"{found[1]}(/{folder.as_posix()}/{found[2]})" if found else ""


def _on_workbench(rule: str, checkout: Path, workbench: Path) -> str:
    """The same rule for the workbench, if it has the checkout's full path. Others hold as they are."""
    found = re.fullmatch(r"(\w+)\((?:/|(?=~))([/~].*)\)", rule)
    if not found:
        return ""
    parts = Path(os.path.expanduser(found[2])).parts
    for length in range(len(parts), 1, -1):
        if Path(*parts[:length]).resolve() == checkout:
            return f"{found[1]}(/{workbench.joinpath(*parts[length:]).as_posix()})"
    if "**" in parts and checkout.is_relative_to(Path(*parts[: parts.index("**")]).resolve()):
        return f"{found[1]}(/{workbench.joinpath(*parts[parts.index('**') :]).as_posix()})"
    return ""
