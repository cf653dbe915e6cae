"""The architect's deletions and moves: plain files, named one by one."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import FileOperation, Refusal
from todori_core.workers.shell.words import Matched

_ADVICE = "Name each file, with no other option."
OPTIONS = {
    "rm": Options("fv", "", _ADVICE),
    "mv": Options("fv", "", _ADVICE),
    "git rm": Options("fq", "force quiet", _ADVICE),
    "git mv": Options("fv", "force verbose", _ADVICE),
    "mkdir": Options("p", "", "Use `mkdir -p FOLDER && mv FILE FOLDER/`."),
}


@dataclass
class FileOperations:
    root: Path
    found: list[FileOperation] = field(default_factory=list)
    new_folders: list[Path] = field(default_factory=list)

    def add(self, program: str, arguments: list[str], folder: Path) -> None:
        read = OPTIONS[program].read(program, arguments)
        names, staged = read.operands, program.startswith("git")
        if read.mixed or not all(names) or len(names) < (2 if program.endswith("mv") else 1):
            raise Refusal(f"`{program}` needs its options first, then the paths.")
        if any(isinstance(name, Matched) for name in names):
            raise Refusal(f"`{program}` may not take a glob. Name each file, in 'quotes'.")
        if program == "git rm" and any(re.search(r"^:|[*?\[\\]", name) for name in names):
            raise Refusal("`git rm` would take that name for a pattern. Use `rm`.")
        if program == "mkdir":
            self.new_folders += [self._path(folder, name.rstrip("/") or "/") for name in names]
        elif program.endswith("rm"):
            for name in names:
                self.found.append(FileOperation(self._source(folder, name), None, staged))
        else:
            for name in names[:-1]:
                source = self._source(folder, name)
                target = self._target(folder, names[-1], source, several=len(names) > 2)
                self.found.append(FileOperation(source, target, staged))

    def finish(self) -> list[FileOperation]:
        targets = [operation.target for operation in self.found if operation.target]
        if not all(any(folder in target.parents for target in targets) for folder in self.new_folders):
            raise Refusal("`mkdir` is allowed only before a move into that folder. Write makes its own.")
        return self.found

    def _source(self, folder: Path, name: str) -> Path:
        path = self._path(folder, name)
        if name.endswith(("/", "/.")) or not (path.is_symlink() or path.is_file()):
            raise Refusal(f"{path} is not a file. Name each file that is to go.")
        return path

    def _target(self, folder: Path, name: str, source: Path, *, several: bool) -> Path:
        given = folder / name
        real = Path(os.path.realpath(given))
        if given.is_dir() or any(new.is_relative_to(real) for new in self.new_folders):
            if given.is_symlink():
                raise Refusal(f"{given} is a symlink. Name the folder itself.")
            target = self._path(given, source.name)
        elif several or name.endswith(("/", "/.")):
            raise Refusal(f"{given} is not a folder. Start with `mkdir -p FOLDER &&`.")
        else:
            target = self._path(folder, name)
        # Where letter case does not count, a file can be given its own name in another case.
        renamed = str(target).casefold() == str(source).casefold() and target.name not in os.listdir(
            source.parent
        )
        if os.path.lexists(target) and not renamed:
            raise Refusal(f"{target} exists, and would be lost. Delete it first, or choose another name.")
        return target

    def _path(self, folder: Path, name: str) -> Path:
        """The entry itself: a symlink at the end is not followed."""
        given = folder / name
        path = Path(os.path.realpath(given.parent), given.name)
        if given.name == ".." or self.root not in path.parents:
            raise Refusal(f"{path} is not inside the repository. Only its own files can be changed.")
        if ".git" in (part.casefold() for part in path.relative_to(self.root).parts):
            raise Refusal("Git's own files cannot be changed. Name a file of the project.")
        earlier = {str(p).casefold() for done in self.found for p in (done.source, done.target) if p}
        steps = [given, *given.parents]
        if any(str(Path(os.path.realpath(step.parent), step.name)).casefold() in earlier for step in steps):
            raise Refusal(f"{path} is changed twice. Use a command for each change.")
        return path
