"""What a worker under `claude -p` needs on top of the user's own settings, to work on a workbench."""

import os
import re
from pathlib import Path
from typing import Any

from todori_core.claude.settings import HostSettings, project_state
from todori_core.workspace.project import Project


def for_workbench(project: Project, workbench: Path) -> dict[str, Any]:
    """The value of `--settings`. It grants nothing but what Todori's own `todori checks` must write."""
    users = HostSettings(project)
    permissions: dict[str, Any] = {}
    for verdict in ("deny", "ask"):
        moved = (
            _on_workbench(rule, project.root, workbench) for _, rule in users.listed("permissions", verdict)
        )
        permissions[verdict] = [rule for rule in moved if rule]
    if users.where("permissions", "defaultMode", equals="plan"):  # there, no worker could change a file
        permissions["defaultMode"] = "default"
    writable = [str(project.common_dir), str(workbench.parent.parent)]
    state = project_state(project)
    switched_off = (re.sub(r"[^\w-]", "_", name) for name in state.get("disabledMcpServers", []))
    permissions["deny"] += [f"mcp__{name}" for name in switched_off]
    return {
        "permissions": permissions,
        "sandbox": {"filesystem": {"allowWrite": writable}},
        "disabledMcpjsonServers": state.get("disabledMcpjsonServers", []),
    }


def mcp_config(project: Project) -> dict[str, Any]:
    """The content of `--mcp-config`: the servers that the host would start only in the user's checkout."""
    state = project_state(project)
    switched_off, servers = state.get("disabledMcpServers", []), state.get("mcpServers", {})
    return {"mcpServers": {name: server for name, server in servers.items() if name not in switched_off}}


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
