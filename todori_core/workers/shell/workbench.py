"""Whether the architect may run a shell command in a sprint."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from todori_core.workers.shell.allowing import is_allowed
from todori_core.workers.shell.bounds import Bounds
from todori_core.workers.shell.patterns import entry_for
from todori_core.workers.shell.refusing import NOWHERE, Search
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import UNKNOWN, Step, parse
from todori_core.workers.shell.words import expand_all

__all__ = ["Bounds", "Decision", "decide", "pattern_for"]

_CANNOT_BE_JUDGED = (OSError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Decision:
    verdict: Literal["allow", "refuse", "defer"]  # defer: the user's own Claude Code decides
    reason: str = ""  # for a refusal: why, and what to do instead, in words for the worker


def decide(command: str, cwd: Path, bounds: Bounds) -> Decision:
    """Refuse if any part of the line is forbidden, allow if every part is harmless, and else defer."""
    bounds = replace(
        bounds, workbench=bounds.workbench.resolve(), users_checkout=bounds.users_checkout.resolve()
    )
    try:
        cwd = cwd.resolve()
        chosen = _is_users_own_line(command, cwd, bounds)
        Search(bounds, chosen).look_through(command, cwd)
        return Decision("allow" if chosen or is_allowed(command, cwd, bounds) else "defer")
    except Refusal as refusal:
        return Decision("refuse", str(refusal))
    except _CANNOT_BE_JUDGED:
        return Decision("defer")


def pattern_for(command: str) -> list[str]:
    """The entries of allow_commands that would allow just this line, or none if no entries could."""
    try:
        Search(Bounds(NOWHERE, NOWHERE, [], [], []), chosen=True).look_through(command, NOWHERE)
        return list(dict.fromkeys(_entries(parse(command))))
    except (Refusal, *_CANNOT_BE_JUDGED):
        return []


def _is_users_own_line(command: str, cwd: Path, bounds: Bounds) -> bool:
    """Whether the user has approved or listed this whole line, or it is a check in its folder."""
    listed = [entry.strip() for entry in bounds.allowed_patterns if not {*"*?["} & {*entry}]
    checks = [check.command.strip() for check in bounds.checks if bounds.workbench / check.folder == cwd]
    is_own = command in bounds.approved_commands or command.strip() in listed + checks
    return is_own and cwd.is_relative_to(bounds.workbench)


def _entries(steps: list[Step]) -> list[str]:
    entries = []
    for step in steps:
        files = expand_all(step.inputs + step.outputs, Path(os.sep))
        words = expand_all(step.words, Path(os.sep)) if step.words[:1] != ["cd"] else []
        leaves = any(name != os.devnull and name.startswith(("/", "..")) for name in files)
        if (
            step.documents
            or step.texts
            or leaves
            or UNKNOWN in files + (words if words[:1] != ["echo"] else [])
        ):
            raise Refusal("No entry fits such a part.")
        for inner in step.inner:
            entries += _entries(inner)
        if words and UNKNOWN not in words:
            entries.append(entry_for([*step.variables, *step.words]))
    return entries
