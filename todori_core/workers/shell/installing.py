"""Recognising the commands that install or publish."""

import shutil
from pathlib import Path

from todori_core.languages.table import TOOLBOX
from todori_core.languages.toolbox import Launch, program_of, starts_with
from todori_core.text import one_line
from todori_core.workers.shell.bounds import Bounds
from todori_core.workers.shell.launching import FOLDER_OPTIONS, launch_of
from todori_core.workers.shell.options import operands_of
from todori_core.workers.shell.project_tools import is_installed
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.skimming import UNSEEN

_ONLY_ASKING = {"--help", "-h", "--dry-run"}
_INSTALL_WHEN_ALONE = ("yarn", "bundle")


class Unapproved(Refusal):
    """A command that only the user can allow."""


def refuse_install_or_publishing(words: list[str], folder: Path, bounds: Bounds) -> None:
    shown = one_line(" ".join(words), 60)
    launch = launch_of(words)
    if launch and _downloads(launch, folder, bounds):
        raise _install_refusal(shown)
    if _ONLY_ASKING.intersection(words):
        return
    program = program_of(words[0])
    for language in TOOLBOX.languages:
        valued = [*language.valued.split(), *FOLDER_OPTIONS.get(program, ())]
        # An option may take a value for one of the language's programs and none for another.
        for said in (_subcommands(words, valued), _subcommands(words, [])):
            alone = (
                said == [program] and program in _INSTALL_WHEN_ALONE and not {"-v", "--version"} & {*words}
            )
            if alone or any(starts_with(said, start) for start in language.installers):
                raise _install_refusal(shown)
            if any(starts_with(said, start) for start in language.publishers):
                raise Unapproved(
                    f"`{shown}` would publish something, and only the user does that. "
                    "Leave the files ready, and say in a `note:` what is left for them to run."
                )


def _subcommands(words: list[str], valued: list[str]) -> list[str]:
    """The program and its operands, without what only picks a toolchain or a workspace."""
    operands = [word for word in operands_of(words[1:], valued) if not word.startswith("+")]
    return [program_of(words[0]), *(operands[2:] if operands[:1] == ["workspace"] else operands)]


def _downloads(launch: Launch, folder: Path, bounds: Bounds) -> bool:
    given = {option.partition("=")[0] for option in launch.options}
    if given.intersection(launch.launcher.installing.split()):
        return True
    name = launch.command[0]
    if not launch.launcher.fetches or given & {"--no", "--no-install", "-c"} or UNSEEN in f"{folder}{name}":
        return False
    is_package = any((above / "node_modules" / name).exists() for above in (folder, *folder.parents))
    return not (is_package or is_installed(name, folder, bounds) or shutil.which(name))


def _install_refusal(shown: str) -> Unapproved:
    return Unapproved(
        f"`{shown}` would install or remove packages. Add what you need to the project's manifest, and "
        "`todori checks` installs it once the user has allowed it. What is installed is on your PATH."
    )
