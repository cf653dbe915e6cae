"""Following a command line from step to step, and from folder to folder."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workers.shell.ruling import Refusal, is_inside
from todori_core.workers.shell.syntax import PIPES, UNKNOWN, Step
from todori_core.workers.shell.words import Unbounded, expand_all

MAX_FOLDERS = 8


class Walk(ABC):
    def follow(self, steps: list[Step], folders: set[Path]) -> None:
        """Visit each step in every folder that the shell could be in by then."""
        passed = failed = folders  # where it could be, by the outcome of the step before
        for index, step in enumerate(steps):
            if step.operator not in PIPES:
                folders = {"&&": passed, "||": failed}.get(step.operator, passed | failed)
            for inner in step.inner:
                self.follow(inner, folders)
            self.visit(step, folders)
            after = folders
            if step.words[:1] == ["cd"]:
                piped = any(neighbour.operator in PIPES for neighbour in steps[index : index + 2])
                after = self.enter(step, folders, piped=piped)
            if step.operator not in PIPES:
                passed = passed | after if step.operator == "||" else after
                failed = failed | after if step.operator == "&&" else after

    @abstractmethod
    def visit(self, step: Step, folders: set[Path]) -> None:
        """Judge one step, which may be a `cd`."""

    @abstractmethod
    def enter(self, step: Step, folders: set[Path], *, piped: bool) -> set[Path]:
        """The folders that a `cd` leads to."""


@dataclass
class WalkInside(Walk):
    """A walk that may not leave the root, and notes whether anything outside it is read."""

    root: Path
    contained: bool = field(default=True, init=False)

    def enter(self, step: Step, folders: set[Path], *, piped: bool) -> set[Path]:
        if piped:
            raise Refusal("`cd` may not be part of a pipe. Use `cd FOLDER && …`.")
        entered = set()
        for folder in folders:
            names = expand_all(step.words[1:], folder)
            plain = len(names) == 1 and names[0][:1] not in ("", "-", "+", UNKNOWN) and type(names[0]) is str
            target = Path(os.path.normpath(folder / names[0])) if plain else None
            if target is None or not is_inside(target, self.root) or len(folders) > MAX_FOLDERS:
                raise Refusal(f"`cd` needs one folder inside {self.root}, written out.")
            # With a symlink before `..`, the folder depends on the shell's options.
            if not (folder / names[0]).is_dir() or target.resolve() != (folder / names[0]).resolve():
                raise Refusal(f"{target} is not a folder that can be entered. Give its absolute path.")
            entered.add(target)
        return entered

    def read_inputs(self, step: Step, folder: Path) -> None:
        expand_all(step.texts, folder)
        for name in expand_all(step.inputs, folder):
            # bash opens a connection for some names under /dev.
            if name != os.devnull and (name == UNKNOWN or not (folder / name).is_file()):
                raise Refusal("`<` needs a file that exists. Name one, or use a pipe.")
            self.note_paths([name], folder)

    def note_paths(self, arguments: list[str], folder: Path) -> None:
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
