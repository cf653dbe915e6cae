"""Whether a worker with no workbench may run a shell command. What is not understood is refused."""

import re
from dataclasses import dataclass
from pathlib import Path

from todori_core.text import one_line
from todori_core.workers.shell import checks, git, readers
from todori_core.workers.shell.file_operations import FileOperations
from todori_core.workers.shell.ruling import FileOperation, Refusal, Ruling
from todori_core.workers.shell.syntax import NO_DOCUMENTS, NO_VARIABLES, UNKNOWN, Step, no_output, parse
from todori_core.workers.shell.walk import WalkInside
from todori_core.workers.shell.words import Matched, expand_all

__all__ = ["FileOperation", "Ruling", "judge"]

_SAFE_ASSIGNMENT = re.compile(r"(LC_ALL|LANG|TZ|NO_COLOR|FORCE_COLOR|CI)=[\w.-]*|(GIT_)?PAGER=(cat)?")
_READ_WITH = "Use grep, rg, find, ls, cat, head, sed -n, wc, or git log, show and diff."


def judge(command: str, cwd: Path, root: Path, *, architect: bool, check_commands: list[str]) -> Ruling:
    try:
        root = root.resolve()
        if architect and cwd.resolve() == root and checks.is_exact_check(command, check_commands):
            if "ruff check" in command:
                checks.refuse_ruff_fixes(command.split(), root, root)
            return Ruling()
        hearing = _Hearing(root, architect, check_commands, FileOperations(root))
        hearing.follow(parse(command), {cwd})
        operations = hearing.files.finish()
        if operations and not hearing.only_file_operations:
            raise Refusal("Delete or move files in a command of its own, with nothing but `cd` and `&&`.")
        return Ruling("", operations, hearing.contained)
    except Refusal as refusal:
        return Ruling(str(refusal))
    except (OSError, ValueError, RuntimeError) as error:
        return Ruling(f"The command could not be judged ({one_line(str(error), 100)}). Simplify it.")


@dataclass
class _Hearing(WalkInside):
    architect: bool
    check_commands: list[str]
    files: FileOperations
    only_file_operations: bool = True

    def visit(self, step: Step, folders: set[Path]) -> None:
        if step.outputs:
            raise no_output(f"> {step.outputs[0].replace(UNKNOWN, '$(…)')}")
        if step.documents:
            raise Refusal(NO_DOCUMENTS)
        if not all(map(_SAFE_ASSIGNMENT.fullmatch, step.variables)):
            raise Refusal(NO_VARIABLES)
        if step.inner or step.operator not in (";", "&&"):
            self.only_file_operations = False
        for folder in folders:
            self.read_inputs(step, folder)
            if step.words and step.words[0] != "cd":
                self._run(expand_all(step.words, folder), folder)
                self.only_file_operations &= len(folders) == 1

    def _run(self, words: list[str], folder: Path) -> None:
        program, arguments = words[0], words[1:]
        if program == UNKNOWN or isinstance(program, Matched):
            raise Refusal(f"The program's name must be written out. {_READ_WITH}")
        if readers.is_reader(program):
            self.contained &= readers.judge_reader(program, arguments)
        elif UNKNOWN in arguments:
            raise readers.unknown_argument(one_line(program, 60))
        elif program == "git":
            folder, subcommand, arguments = git.split_git(arguments, folder, self.root)
            if subcommand in ("rm", "mv"):
                return self._change_files(f"git {subcommand}", arguments, folder)
            self.contained &= git.judge_git(subcommand, arguments)
        elif program in ("rm", "mv", "mkdir"):
            return self._change_files(program, arguments, folder)
        elif self.architect and checks.is_check(words, folder, self.root, self.check_commands):
            self.contained &= checks.is_named(words, folder, self.root, self.check_commands)
        else:
            raise Refusal(f"`{one_line(' '.join(words), 60)}` is not allowed. {self._advice()}")
        self.only_file_operations = False
        return self.note_paths(arguments, folder)

    def _change_files(self, program: str, arguments: list[str], folder: Path) -> None:
        if not self.architect:
            raise Refusal(f"`{program}` is not allowed: you only read. {_READ_WITH}")
        self.files.add(program, arguments, folder)

    def _advice(self) -> str:
        if not self.architect:
            return f"You only read. {_READ_WITH}"
        allowed = "".join(f" You may run `{command}`." for command in self.check_commands)
        return (
            f"{_READ_WITH} Change files with Edit, Write, rm and mv. "
            f"Todori runs the tests, and installs what you add to the manifest.{allowed}"
        )
