"""Whether a worker may run a shell command."""

import os
from dataclasses import dataclass
from pathlib import Path

from todori_core.text import one_line
from todori_core.workers.shell import checks, git, readers
from todori_core.workers.shell.file_operations import FileOperations
from todori_core.workers.shell.ruling import FileOperation, Refusal, Ruling, is_inside
from todori_core.workers.shell.syntax import UNKNOWN, Step, parse
from todori_core.workers.shell.words import Matched, Unbounded, expand

__all__ = ["FileOperation", "Ruling", "judge"]

MAX_FOLDERS = 8
_PIPES = ("|", "|&")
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
class _Hearing:
    root: Path
    architect: bool
    check_commands: list[str]
    files: FileOperations
    contained: bool = True
    only_file_operations: bool = True

    def follow(self, steps: list[Step], folders: set[Path]) -> None:
        """Judge each step in every folder that the shell could be in by then."""
        certain = True  # that the step runs at all
        for index, step in enumerate(steps):
            certain = step.operator == ";" or (
                certain and step.operator == "&&" and steps[index - 1].words[:1] == ["cd"]
            )
            if step.inner or step.operator not in (";", "&&"):
                self.only_file_operations = False
            for inner in step.inner:
                self.follow(inner, folders)
            for folder in folders:
                self._read_inputs(step, folder)
            if step.words[:1] == ["cd"]:
                if any(neighbour.operator in _PIPES for neighbour in steps[index : index + 2]):
                    raise Refusal("`cd` may not be part of a pipe. Use `cd FOLDER && …`.")
                folders = self._enter(step, folders) | (set() if certain else folders)
            elif step.words:
                for folder in folders:
                    self._run([name for word in step.words for name in expand(word, folder)], folder)
                self.only_file_operations &= len(folders) == 1

    def _enter(self, step: Step, folders: set[Path]) -> set[Path]:
        entered = set()
        for folder in folders:
            names = [name for word in step.words[1:] for name in expand(word, folder)]
            plain = len(names) == 1 and names[0][:1] not in ("", "-", "+", UNKNOWN) and type(names[0]) is str
            target = Path(os.path.normpath(folder / names[0])) if plain else None
            if target is None or not is_inside(target, self.root) or len(folders) > MAX_FOLDERS:
                raise Refusal(f"`cd` needs one folder inside {self.root}, written out.")
            # With a symlink before `..`, the folder depends on the shell's options.
            if not (folder / names[0]).is_dir() or target.resolve() != (folder / names[0]).resolve():
                raise Refusal(f"{target} is not a folder that can be entered. Give its absolute path.")
            entered.add(target)
        return entered

    def _read_inputs(self, step: Step, folder: Path) -> None:
        for word in step.texts:
            expand(word, folder)
        for name in (name for word in step.inputs for name in expand(word, folder)):
            # bash opens a connection for some names under /dev.
            if name != os.devnull and (name == UNKNOWN or not (folder / name).is_file()):
                raise Refusal("`<` needs a file that exists. Name one, or use a pipe.")
            self._note_paths([name], folder)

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
        return self._note_paths(arguments, folder)

    def _change_files(self, program: str, arguments: list[str], folder: Path) -> None:
        if not self.architect:
            raise Refusal(f"`{program}` is not allowed: you only read. {_READ_WITH}")
        self.files.add(program, arguments, folder)

    def _note_paths(self, arguments: list[str], folder: Path) -> None:
        """Any argument, or any value joined to an option, may be a path. One that is missing is not read."""
        self.contained &= is_inside(folder, self.root)
        for argument in arguments:
            if argument == UNKNOWN or isinstance(argument, Unbounded):
                self.contained = False
            if not self.contained:
                return
            names = [argument]
            if argument.startswith("--"):
                names.append(argument.partition("=")[2])
            elif argument.startswith("-"):
                names += [argument[start:] for start in range(2, min(len(argument), 30))]
                names = [name for name in names if name != "/"]  # a separator, as in `cut -d/`
            paths = [folder / name for name in names if name != os.devnull]
            self.contained = all(is_inside(path, self.root) for path in paths if os.path.lexists(path))

    def _advice(self) -> str:
        if not self.architect:
            return f"You only read. {_READ_WITH}"
        allowed = "".join(f" You may run `{command}`." for command in self.check_commands)
        return (
            f"{_READ_WITH} Change files with Edit, Write, rm and mv. "
            f"Todori runs the tests, and installs what you add to the manifest.{allowed}"
        )
