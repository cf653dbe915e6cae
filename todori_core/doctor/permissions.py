"""The user's rules that would refuse, or ask about, what the skills do."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from todori_core.claude.settings import HostSettings
from todori_core.doctor.finding import Finding, ok, problem, warning
from todori_core.workspace.project import Project

COMMANDS = (
    "todori plans --brief",
    "todori spec SPEC",
    "todori ticket PLAN",
    "todori sprint --overview",
    "todori sprint --apply",
    "todori preflight",
    "todori step",
    "todori review",
)
AGENTS = ("todori:ae-investigator", "todori:ae-builder", "todori:ae-architect", "todori:ae-reviewer")
# A rule that guards some files is the user's business. Only one that fits any name fits the second of these.
FILES = {".todori/plans/PLAN.yaml": "plans", "ANY-FILE": "the project's files"}


def permissions(project: Project) -> Iterator[Finding]:
    yield from [*_obstacles(project)] or [ok("No rule refuses or asks about what the skills do.")]


def _obstacles(project: Project) -> Iterator[Finding]:
    settings = HostSettings(project)
    managed_only = settings.where("allowManagedPermissionRulesOnly") in settings.managed
    for kind, report, verb in (("deny", problem, "refuses"), ("ask", warning, "asks each time about")):
        for path, rule in settings.listed("permissions", kind):
            if (path in settings.managed or not managed_only) and (need := _hit(rule, path, project.root)):
                change = f"narrow or remove it under permissions.{kind}"
                yield report(f"{rule} in {path} {verb} {need}.", settings.advice(path, change))
    if mode := settings.where("permissions", "defaultMode", equals="plan"):
        yield warning(
            f"{mode} starts each conversation in plan mode, where nothing is built.",
            "Leave it with Shift+Tab before you type a skill.",
        )
    if shell := settings.where("disableSkillShellExecution"):
        yield warning(
            f"disableSkillShellExecution in {shell} keeps the skills from reading the board as they start.",
            settings.advice(shell, "remove it"),
        )


def _hit(rule: str, source: Path, root: Path) -> str | None:
    """The first thing that the skills need and the rule covers."""
    parsed = re.fullmatch(r"([\w*]+)(?:\((.*)\))?", rule.strip(), re.DOTALL)
    if not parsed:
        return None
    tool, pattern = parsed[1], parsed[2] or "*"
    if tool in ("Bash", "*"):
        return next((f"`{command}`" for command in COMMANDS if _covers_command(pattern, command)), None)
    if tool in ("Agent", "Task"):
        return next((f"the agent {agent}" for agent in AGENTS if pattern in ("*", agent)), None)
    if tool in ("Read", "Edit", "Write") and pattern == "*":
        return f"the {tool} tool"
    if tool in ("Read", "Edit"):
        verb = "reading" if tool == "Read" else "writing"
        hits = (name for file, name in FILES.items() if _covers_file(pattern, source, root, file))
        return next((f"{verb} {name}" for name in hits), None)
    return None


def _covers_command(pattern: str, command: str) -> bool:
    """`todori:*` and `todori *` both cover `todori`, with or without arguments."""
    pattern = re.sub(r":\*$", " *", pattern)
    expression = ".*".join(map(re.escape, pattern.split("*")))
    return bool(re.fullmatch(expression, command) or re.fullmatch(expression, f"{command} "))


def _covers_file(pattern: str, source: Path, root: Path, file: str) -> bool:
    """As in .gitignore. `//` starts at the disk's root, `~/` at home, and `/` at the settings' project."""
    if pattern.startswith(("//", "~/")):
        base, pattern = Path(os.path.expanduser("~") if pattern[0] == "~" else "/").resolve(), pattern[1:]
    elif pattern.startswith("/") and source.parent != root / ".claude":
        base = source.parent
    else:
        base = root
    if not root.is_relative_to(base):
        return False
    pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
    anywhere = [] if "/" in pattern.rstrip("/") else ["**"]
    return _fits([*anywhere, *pattern.strip("/").split("/")], (root / file).relative_to(base).parts)


def _fits(pattern: list[str], path: tuple[str, ...]) -> bool:
    """Whether the pattern names the path, or a folder that holds it."""
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return _fits(pattern[1:], path) or _fits(pattern, path[1:])
    return fnmatchcase(path[0], pattern[0]) and _fits(pattern[1:], path[1:])
