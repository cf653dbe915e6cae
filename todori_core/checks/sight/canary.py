"""Running a check once on a tree in which some files cannot load.

They are broken in the gate's checkout alone, whose next use restores them. No commit or cache holds them.
"""

import os
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from todori_core.checks.execution import run_once
from todori_core.checks.results import CheckResult
from todori_core.checks.sight.code import Code
from todori_core.checks.variables import tool_variables
from todori_core.languages.check import READING_KINDS, Check
from todori_core.languages.table import TOOLS, language_of
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.checkouts.equipping import EquipError
from todori_core.workspace.checkouts.gate import gate_checkout

MOST_BROKEN = 2000
_SPARE_SECONDS = 30
_MESSAGE = "Todori broke this file in its own checkout"
# Each program that can run a command elsewhere, with the argument that makes it do so.
_HANDING_OVER = {
    "docker": "exec", "docker-compose": "exec", "podman": "exec", "podman-compose": "exec",
    "kubectl": "exec", "vagrant": "ssh", "ssh": "",
}  # fmt: skip


@dataclass(frozen=True)
class Canary:
    checkout: Checkout
    result: CheckResult  # with its output, even where it passed
    noticed: bool  # something that went well on the whole tree did not here
    handover: str  # such as `docker compose exec`, if the check ran that


@contextmanager
def broken(code: Code, paths: list[str], baseline: CheckResult) -> Iterator[Canary]:
    """What the check made of the tree with these files broken. The tree stays so until the block ends."""
    check, settings = code.check, code.project.settings
    with (
        gate_checkout(code.project, code.commit, {check.environment}, may_install=True) as checkout,
        tempfile.TemporaryDirectory(prefix="todori-") as folder,
    ):
        for path in paths:
            (checkout.root / path).write_text(_unloadable(path), encoding="utf-8")
        prepare_noticed = bool(settings.prepare) and not _prepares(checkout)
        # Whatever waits for a server that now cannot start would use up the whole timeout.
        limit = min(settings.check_timeout, _SPARE_SECONDS + int(3 * baseline.seconds))
        watched = _watched(checkout, _without_linters(check), Path(folder))
        result = run_once(checkout, watched, limit=limit, keep_output=True)
        handover = _handover(Path(folder))
        yield Canary(
            checkout, result, _is_worse(baseline, result) or (prepare_noticed and not handover), handover
        )


def _unloadable(path: str) -> str:
    language = language_of(path)
    return language.unloadable_source(_MESSAGE) if language else f"<script> ((( {_MESSAGE}\n"


def _prepares(checkout: Checkout) -> bool:
    """The user's `prepare` may build or install the very code that the check loads."""
    try:
        checkout.prepare()
    except EquipError:
        return False
    return True


def _without_linters(check: Check) -> Check:
    running = (step for step in check.steps if not step.tool or TOOLS[step.tool].kind not in READING_KINDS)
    return check if check.builds else replace(check, steps=tuple(running))


def _is_worse(baseline: CheckResult, result: CheckResult) -> bool:
    before, after = baseline.tests or {}, result.tests or {}
    lost = any(outcome == "passed" and after.get(name) != "passed" for name, outcome in before.items())
    return lost or (baseline.ok and not result.ok)


def _watched(checkout: Checkout, check: Check, folder: Path) -> Check:
    """The check with a stand-in for each such program, which notes the call and then makes it."""
    path = tool_variables(checkout, check.folder, check.environment)["PATH"]
    log = shlex.quote(str(folder / "calls"))
    for name in _HANDING_OVER:
        if program := shutil.which(name, path=path):
            script = f'#!/bin/sh\necho {name} "$@" >>{log}\nexec {shlex.quote(program)} "$@"\n'
            (folder / name).write_bytes(os.fsencode(script))
            (folder / name).chmod(0o700)
    return replace(check, prelude=f'PATH={shlex.quote(str(folder))}:"$PATH"; {check.prelude or ":"}')


def _handover(folder: Path) -> str:
    """Without the other arguments, which may hold a secret."""
    log = folder / "calls"
    for line in log.read_text("utf-8", "replace").splitlines() if log.exists() else ():
        program, *arguments = line.split() or [""]
        verb = _HANDING_OVER.get(program)
        if verb in arguments:
            return " ".join([program, *(["compose"] if "compose" in arguments else []), str(verb)])
        if verb == "" and "git-upload-pack" not in line and "-G" not in arguments:  # those are git's
            return program
    return ""
