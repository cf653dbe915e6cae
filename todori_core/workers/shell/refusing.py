"""What the architect may never run in a sprint, looked for in any line, however it is written."""

import os
import shlex
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from todori_core.languages import system
from todori_core.languages.toolbox import program_of
from todori_core.text import one_line
from todori_core.workers.shell import installing, own_commands, readers
from todori_core.workers.shell.bounds import Bounds, target_of
from todori_core.workers.shell.git_changes import changing_subcommand
from todori_core.workers.shell.launching import SHELLS, folder_given, launch_of, script_of, shell_text
from todori_core.workers.shell.options import operands_of
from todori_core.workers.shell.patterns import is_listed
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.skimming import UNSEEN, guess_arguments, skim
from todori_core.workers.shell.syntax import Step
from todori_core.workers.shell.walk import MAX_FOLDERS, Walk
from todori_core.workers.shell.written import is_known, removed_paths, searched_by_find, written_paths

MAX_DEPTH = 6
NOWHERE = Path("/", UNSEEN)  # the folder after a `cd` that cannot be followed

_BUILT_IN = ("[", ":", "set", "read", "exit", "break", "continue", "sleep", "type", "date")
_GIT_ADVICE = {
    "rm": "Use plain `rm`.",
    "mv": "Use plain `mv`.",
    **dict.fromkeys(["checkout", "restore"], "To get a file back, use `git show HEAD:FILE > FILE`."),
}


@dataclass(frozen=True)
class Search(Walk):
    """Raises a Refusal at the first part of a line that is forbidden."""

    bounds: Bounds
    chosen: bool = False  # the user has allowed this very text, so it may install and publish
    depth: int = 0

    def look_through(self, command: str, folder: Path) -> None:
        if self.depth < MAX_DEPTH:
            replace(self, depth=self.depth + 1).follow(skim(command), {folder})

    def visit(self, step: Step, folders: set[Path]) -> None:
        listed = is_listed([*step.variables, *step.words], self.bounds.allowed_patterns)
        search = replace(self, chosen=self.chosen or listed)
        for folder in folders:
            for name in filter(is_known, guess_arguments(step.outputs, folder)):
                self._refuse_write(target_of(folder, name))
            words = guess_arguments(step.words, folder)
            if words and words[0] != "cd":
                search._run(words, folder, [*step.documents, *guess_arguments(step.texts, folder)])

    def enter(self, step: Step, folders: set[Path], *, piped: bool) -> set[Path]:
        entered = set()
        for folder in sorted(folders)[:MAX_FOLDERS]:
            arguments = guess_arguments(step.words[1:], folder)
            name = next(iter(operands_of(arguments)), "" if arguments else os.path.expanduser("~"))
            entered.add(Path(os.path.normpath(folder / name)) if is_known(name) else NOWHERE)
        return folders if piped else entered

    def _run(self, words: list[str], folder: Path, fed: list[str]) -> None:
        """`fed` are the texts on its standard input."""
        if not self.chosen and is_listed([*map(shlex.quote, words)], self.bounds.allowed_patterns):
            return replace(self, chosen=True)._run(words, folder, fed)
        program, folder = program_of(words[0]), folder_given(words, folder)
        _refuse_change_of_state(words)
        if not self.chosen:
            installing.refuse_install_or_publishing(words, folder, self.bounds)
        launch, text = launch_of(words), shell_text(words)
        if text is not None or (program in SHELLS and not operands_of(words[1:])):
            for script in fed if text is None else [text]:
                self.look_through(script, folder)
            return None
        if not (launch and launch.language is system.COMMANDS):
            self._refuse_work_in_users_checkout(words, folder)
        if call := script_of(words, folder):
            self._look_into_script(call.lines, folder)
        elif launch and not (program == "command" and launch.options):  # `command -v` only looks it up
            self._run(launch.command, folder, fed)
        elif program == "find":
            for command in _run_by_find(words[1:]):
                self._run(command, folder, [])
        return None

    def _look_into_script(self, lines: list[str], folder: Path) -> None:
        """A script of the project's may do as it likes with git, but it must not install or publish."""
        for line in lines:
            try:
                self.look_through(line, folder)
            except installing.Unapproved:
                raise
            except Refusal:
                continue

    def _refuse_work_in_users_checkout(self, words: list[str], folder: Path) -> None:
        for path in written_paths(words, folder):
            self._refuse_write(path)
        for path in removed_paths(words, folder):
            holds_it = self.bounds.users_checkout.is_relative_to(path)
            self._refuse_write(self.bounds.users_checkout if holds_it else path)
        if self.bounds.is_users(target_of(folder, ".")) and not _may_only_read(words):
            raise Refusal(
                f"`{one_line(words[0], 60)}` would run in the user's checkout, where you may only read. "
                f"Run it on your workbench: start with `cd {shlex.quote(str(self.bounds.workbench))} &&`."
            )

    def _refuse_write(self, path: Path) -> None:
        if self.bounds.is_users(path):
            own = self.bounds.workbench / path.relative_to(self.bounds.users_checkout)
            borrowed = self.bounds.is_users(target_of(own, "."))
            advice = "Your workbench only borrows it: leave it as it is." if borrowed else f"Yours is {own}."
            raise Refusal(f"{path} belongs to the user's checkout, which you may not change. {advice}")


def _refuse_change_of_state(words: list[str]) -> None:
    program, arguments = program_of(words[0]), words[1:]
    if program == "git" and (subcommand := changing_subcommand(arguments)):
        advice = _GIT_ADVICE.get(subcommand, "Git may only read here: status, diff, log, show, blame, grep.")
        raise Refusal(
            f"`git {subcommand}` is not allowed. Todori commits the files as you leave them. {advice}"
        )
    is_todori = program in own_commands.NAMES or words[0].endswith("todori_core/__main__.py")
    if is_todori and own_commands.changes_something(arguments):
        raise Refusal(
            f"`todori {one_line(' '.join(arguments), 60)}` is not for a worker to run. You may run "
            "`todori checks`, `todori show` and `todori list`. If you need the user, send `blocked:` and why."
        )


def _may_only_read(words: list[str]) -> bool:
    """Also true where it cannot be told. Writes by a reader's options have been looked for by now."""
    program = program_of(words[0])
    if program in own_commands.NAMES:
        return "checks" not in words and "walk" not in words
    return readers.is_reader(program) or program in ("git", *_BUILT_IN) or UNSEEN in program


def _run_by_find(arguments: list[str]) -> list[list[str]]:
    commands = []
    for index, argument in enumerate(arguments):
        if argument in ("-exec", "-execdir", "-ok", "-okdir"):
            command = list(takewhile(lambda word: word not in (";", "+"), arguments[index + 1 :]))
            for start in searched_by_find(arguments):
                commands.append([word.replace("{}", f"{start}/{UNSEEN}") for word in command])
    return [command for command in commands if command]
