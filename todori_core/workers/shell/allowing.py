"""What the architect may run in a sprint with nobody asked."""

import re
from dataclasses import dataclass
from pathlib import Path

from todori_core.languages import system
from todori_core.languages.commands import Usage
from todori_core.languages.table import TOOLBOX
from todori_core.workers.shell import git, own_commands, readers
from todori_core.workers.shell.bounds import Bounds
from todori_core.workers.shell.file_changes import FileChanges, changes_files
from todori_core.workers.shell.launching import Script, last_launched, launch_of, script_of
from todori_core.workers.shell.patterns import is_listed
from todori_core.workers.shell.project_tools import ProjectTools
from todori_core.workers.shell.ruling import Refusal, is_inside
from todori_core.workers.shell.syntax import UNKNOWN, Step, parse
from todori_core.workers.shell.usages import require_listed, usage_of
from todori_core.workers.shell.walk import WalkInside
from todori_core.workers.shell.words import Matched, expand_all

MAX_SCRIPTS = 20
_HARMLESS_VARIABLE = re.compile(
    "|".join(form for language in TOOLBOX.languages for form in language.variables)
)
_SHELL_OPTIONS = re.compile(r"set( -[eux]+| -[eux]*o pipefail)+")


def is_allowed(command: str, cwd: Path, bounds: Bounds) -> bool:
    root = bounds.workbench
    proof = _Proof(root, bounds.allowed_patterns, ProjectTools(bounds), FileChanges(root))
    try:
        proof.follow(parse(command), {cwd})
    except Refusal:
        return False
    return proof.contained


@dataclass
class _Proof(WalkInside):
    """Raises a Refusal at the first part of a line that is not known to be harmless."""

    patterns: list[str]
    tools: ProjectTools
    files: FileChanges
    scripts_read: int = 0

    def visit(self, step: Step, folders: set[Path]) -> None:
        if self.files.has_placed_link:
            raise Refusal("A new symlink may have changed where paths lead.")
        for folder in folders:
            self.read_inputs(step, folder)
            for name in expand_all(step.outputs, folder):
                self.files.write(name, folder)
            words = expand_all(step.words, folder)
            if step.words[:1] == ["cd"] or not words or (words == ["export"] and step.variables):
                self._require_harmless(step.variables)
            elif not is_inside(folder, self.root):
                raise Refusal("It would run outside the workbench.")
            elif not self._is_users_choice(step, words, folder):
                self._require_harmless(step.variables)
                self._run(words, folder)

    def enter(self, step: Step, folders: set[Path], *, piped: bool) -> set[Path]:
        entered = super().enter(step, folders, piped=piped)
        ways = {way for folder in entered for way in (folder, folder.resolve())}
        if any(way.is_relative_to(path) for way in ways for path in self.files.disturbed):
            raise Refusal("The folder may be gone by then, and the line would go on where it was.")
        return entered

    def _is_users_choice(self, step: Step, words: list[str], folder: Path) -> bool:
        """Whether allow_commands lists the step, as it is or without its harmless decorations."""
        if step.documents or step.texts or UNKNOWN in words:  # these could be a script for it
            return False
        if is_listed([*step.variables, *step.words], self.patterns):
            return True
        typed, variables = step.words, step.variables
        while all(map(self._is_harmless, variables)):
            if is_listed(typed, self.patterns):
                return True
            launch = launch_of(typed)
            if not launch or launch.language is not system.COMMANDS or launch.launcher.harmless is None:
                break
            own = typed[: -len(launch.command)]
            if expand_all(own, folder) != own:  # only plain words are sure to mean what they say
                break
            self.tools.require_harmless(launch, typed, folder)
            typed, variables = launch.command, launch.variables
        return False

    def _run(self, words: list[str], folder: Path) -> None:
        program, arguments = words[0], words[1:]
        if program == "echo":  # it reads no file, though a glob shows names
            self.note_paths([word for word in arguments if isinstance(word, Matched)], folder)
            return
        if UNKNOWN in words or isinstance(program, Matched):
            raise Refusal("Every word must be written out.")
        launch = launch_of(words)
        if self.tools.is_check(words, folder) or self._concerns_only_the_shell(words, folder):
            return
        if changes_files(words):
            self.files.run(words, folder)
        elif readers.is_reader(program) or program in ("git", "todori"):
            self._read(program, arguments, folder)
        elif script := script_of(words, folder):
            self._run_script(script)
        elif launch and (launch.language is system.COMMANDS or program == "cross-env"):
            self.tools.require_harmless(launch, words, folder)
            self._require_harmless(launch.variables)
            self._run(launch.command, folder)
        else:
            self.tools.require_known(words, folder)

    def _concerns_only_the_shell(self, words: list[str], folder: Path) -> bool:
        sets_options = bool(_SHELL_OPTIONS.fullmatch(" ".join(words)))
        return (
            sets_options or words[:2] == ["command", "-v"] or self.tools.activates_environment(words, folder)
        )

    def _read(self, program: str, arguments: list[str], folder: Path) -> None:
        if program == "git":
            folder, subcommand, arguments = git.split_git(arguments, folder, self.root)
            self.contained &= git.judge_git(subcommand, arguments)
        elif program == "todori":
            self.contained &= own_commands.only_reads(arguments)
        else:
            self.contained &= readers.judge_reader(program, arguments)
        self.note_paths(arguments, folder)

    def _run_script(self, script: Script) -> None:
        """One of package.json's is allowed if it is a check, or if all that it runs is allowed."""
        self.scripts_read += 1
        rewritten = any(path.name == "package.json" for path in self.files.filled)
        if self.scripts_read > MAX_SCRIPTS or rewritten or not is_inside(script.folder, self.root):
            raise Refusal(f"The script {script.name} cannot be judged.")
        require_listed(Usage("npm", "-s --silent --if-present"), script.options, script.folder, self.root)
        if not self.tools.is_checks_script(script.name, script.folder):
            for line in script.lines:
                self.follow(parse(line), {script.folder})
        elif script.arguments:
            last = [word for step in parse(script.texts[1])[-1:] for word in step.words]
            found = usage_of(last) or usage_of(last_launched(last)) if last else None
            require_listed(
                found[1] if found else Usage(script.name), script.arguments, script.folder, self.root
            )

    def _require_harmless(self, variables: list[str]) -> None:
        if not all(map(self._is_harmless, variables)):
            raise Refusal("A variable could change what is run.")

    def _is_harmless(self, variable: str) -> bool:
        return variable in self.tools.variables or bool(_HARMLESS_VARIABLE.fullmatch(variable))
