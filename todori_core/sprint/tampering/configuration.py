"""Configuration files that a change loosens, removes or shadows."""

import posixpath
import re
from collections.abc import Iterator

from todori_core.sprint.tampering.change import Change, Finding, Tree
from todori_core.sprint.tampering.comparison import Comparison
from todori_core.sprint.tampering.loosening import loosened_settings
from todori_core.sprint.tampering.settings import Settings
from todori_core.sprint.tampering.tools import Tool, tools_reading

_SAMPLES = re.compile(r"(^|/)(node_modules|__fixtures__|fixtures|testdata|vendor)/")


def loosened_configuration(change: Change) -> Iterator[Finding]:
    touched: dict[tuple[Tool, str], str] = {}
    for path in change.paths:
        folder, name = posixpath.split(path)
        for tool in [] if _SAMPLES.search(path) else tools_reading(name):
            touched.setdefault((tool, folder), path)
    for (tool, folder), path in touched.items():
        yield from _compare(change, tool, folder, path)


def _compare(change: Change, tool: Tool, folder: str, changed: str) -> Iterator[Finding]:
    before, after = _in_folder(change.before, tool, folder), _in_folder(change.after, tool, folder)
    prefix = f"{folder}/" if folder else ""
    files = [path for path in change.all_sources if path.startswith(prefix) and re.search(tool.checks, path)]
    earlier = [path for path in files if path in change.before]
    if before == after or not (earlier or (before and (after or not folder))):
        return  # with no code to check before, there was nothing to loosen

    if not before and tool.name == "tsc":
        return  # tsc has no defaults that a new configuration could retreat from

    path, old_path = next(iter(after), next(iter(before), changed)), next(iter(before), "")
    if old_path in after and path != old_path:
        yield Finding(path, f"takes the place of {tool.name}'s settings in {old_path}", (tool.name,), (path,))
        return
    outer = _inherited(change.before, tool, folder)
    new = after.get(path, _inherited(change.after, tool, folder) or {})
    old = before.get(old_path, outer or {})
    if not before and any(key[-1:] in (("extend",), ("extends",)) for key in new):
        new = {**old, **new}
    comparison = Comparison(
        tool.name,
        old,
        new,
        [file.removeprefix(prefix) for file in files],
        [file.removeprefix(prefix) for file in earlier],
        first=not before and outer is None,
    )
    for what, subjects in loosened_settings(comparison):
        yield Finding(path, f"{tool.name} is loosened: {what}", (tool.name,), subjects)


def _in_folder(tree: Tree, tool: Tool, folder: str) -> dict[str, Settings]:
    prefix = f"{folder}/" if folder else ""
    paths = [path for path in tree.blobs if path.startswith(prefix) and "/" not in path[len(prefix) :]]
    return tool.configurations(tree, paths)


def _inherited(tree: Tree, tool: Tool, folder: str) -> Settings | None:
    """The settings that apply in a folder that has none of its own."""
    while folder and tool.name in ("ruff", "pytest", "eslint", "biome", "prettier"):
        folder = posixpath.dirname(folder)
        if found := _in_folder(tree, tool, folder):
            return next(iter(found.values()))
    return None
