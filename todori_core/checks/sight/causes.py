"""Why a check may look elsewhere, in words for the user."""

import posixpath
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from todori_core.checks.sight.canary import Canary
from todori_core.checks.sight.code import Code
from todori_core.checks.sight.imports import Package
from todori_core.checks.variables import tool_variables
from todori_core.errors import TodoriError
from todori_core.languages.table import TOOLBOX
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.processes import run_process


class Cause(NamedTuple):
    fact: str
    mend: str


UNKNOWN = Cause(
    "It may run in a container, in another folder or against an installed copy.",
    "Make it use the files in the folder in which it starts",
)


def refusal(code: Code, cause: Cause) -> TodoriError:
    check = code.check
    return TodoriError(
        f"The check {check.name} (`{check.command}`) does not see the code that Todori builds, so it "
        f"could pass falsely: it did as well as before on a copy whose code was broken. {cause.fact}",
        f"{cause.mend}, or give {check.name} another command under [checks] in .todori/config.toml. "
        "As a last resort, set `trust_checks = true` there.",
    )


def detour(code: Code, canary: Canary) -> Cause | None:
    """A way out of the checkout that the check took, or that its scripts spell out."""
    if canary.handover:
        return Cause(
            f"It runs `{canary.handover}`, and that container or machine likely has your own folder.",
            "Make it bring along the folder in which it starts, as `docker compose run --rm` does",
        )
    for name, text in _scripts_that_run(code, canary.checkout).items():
        if _leads_to_users_code(code, text):
            return Cause(
                f"{name} holds the path of your own checkout, {code.project.root}.", "Make that path relative"
            )
    return None


def misplaced(code: Code, checkout: Checkout, package: Package) -> Cause:
    if not package.found_at:
        return Cause(f"{package.importers[0]} imports {package.name}. {UNKNOWN.fact}", UNKNOWN.mend)
    place = package.found_at if package.found_at.name == Path(package.entry).name else package.found_at.parent
    for theirs, ours in checkout.relocation.folders.items():
        if place.is_relative_to(Path(ours).resolve()):
            place = theirs / place.relative_to(Path(ours).resolve())
    fact = f"Its tests import {package.name} from {place}, and not from {package.entry}."
    if not package.is_python:
        return Cause(fact, f"Install {package.name} as a link, with a workspace or `link:`")
    home = package.entry.removesuffix("/__init__.py").removesuffix(".py")
    home = home.removesuffix(package.name.replace(".", "/")).removesuffix("src/")
    return Cause(fact, f"Reinstall it with `pip install -e {shlex.quote('./' + home if home else '.')}`")


def _scripts_that_run(code: Code, checkout: Checkout) -> dict[str, str]:
    """Of a Makefile, only what make says that it would run for the check's targets."""
    check = code.check
    texts = {path: text for path, text in code.scripts.items() if path.endswith(".sh") or text[:2] == "#!"}
    texts |= {f"The script {name} in package.json": body for name, body in check.scripts.items()}
    for command in TOOLBOX.commands_in(check.command):
        if posixpath.basename(command.words[0]) == "make":
            asked = checkout.relocation.apply(" ".join(["make -n", *command.words[1:]]))
            variables = tool_variables(checkout, check.folder, check.environment)
            recipe = run_process(asked, checkout.root / check.folder, 30, variables).output
            texts = {name: text for name, text in texts.items() if name in recipe or name in check.command}
            texts[f"The recipe for `{command}`"] = recipe
    return texts


def _leads_to_users_code(code: Code, text: str) -> bool:
    """A path to their environment or to a log file does no harm."""
    spelled = [str(code.project.root)]
    if code.project.root.is_relative_to(Path.home()):
        below = code.project.root.relative_to(Path.home())
        spelled += [f"{home}/{below}" for home in ("~", "$HOME", "${HOME}")]
    form = rf"(?<![\w.-])(?:{'|'.join(map(re.escape, spelled))})(/[\w./-]*)?(?![\w.-])"
    for inner in re.findall(form, re.sub(r"(?m)^\s*#.*", "", text)):
        prefix = posixpath.normpath(f"./{inner}")
        if prefix == "." or any(f"{path}/".startswith(f"{prefix}/") for path in [*code.sources, *code.tests]):
            return True
    return False
