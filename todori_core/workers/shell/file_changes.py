"""File operations that stay among the workbench's own files.

Paths are judged on the disk as it is now, so what the line changes on its way is remembered.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.workers.shell import sed
from todori_core.workers.shell.bounds import is_protected, require_own
from todori_core.workers.shell.options import Arguments, Options
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import UNKNOWN
from todori_core.workers.shell.words import Matched

MAX_ENTRIES = 20_000

_OPTIONS = {
    "rm": Options("rRfvd", "recursive force verbose"),
    "rmdir": Options("v", "ignore-fail-on-non-empty"),
    "mv": Options("fnv", "force no-clobber verbose"),
    "cp": Options("rRapfnv", "recursive archive force no-clobber verbose"),
    "mkdir": Options("pv", "parents verbose"),
    "touch": Options("acm"),
    "chmod": Options("Rv", "recursive"),
    "ln": Options("sfnv", "symbolic force"),
    "tee": Options("a", "append"),
}
_MODE = re.compile(r"0?[0-7]{3}|[ugoa]*[-+=][rwxX]+(,[ugoa]*[-+=][rwxX]*)*")
_STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")


def changes_files(words: list[str]) -> bool:
    return words[0] in _OPTIONS or (words[0] == "sed" and sed.edits_in_place(words[1:]))


@dataclass
class FileChanges:
    """Each method refuses what is not sure to stay inside."""

    root: Path
    filled: list[Path] = field(default_factory=list)  # what the line has written so far
    disturbed: list[Path] = field(default_factory=list)  # what it has removed, moved or locked
    has_placed_link: bool = False  # from then on, no path can be judged

    def write(self, name: str, folder: Path) -> None:
        if name not in _STREAMS:
            self.filled.append(self._own(folder, name))

    def run(self, words: list[str], folder: Path) -> None:
        program, arguments = words[0], words[1:]
        if program == "sed":
            for name in sed.edited_files(arguments):
                self.filled.append(self._own(folder, name))
            return
        if program == "chmod":
            arguments = _without_mode(arguments)
        given = _OPTIONS[program].read(program, arguments)
        if given.mixed:
            raise Refusal("Builds of this program differ on an option after a path.")
        if program in ("cp", "mv", "ln"):
            self._place(program, given, folder)
            return
        for name in given.operands:
            if program in ("touch", "tee"):
                self.write(name, folder)
            elif program == "mkdir":
                self._own(folder, name)
            else:
                self._disturb(self._own(folder, name, follow=program == "chmod"))

    def _place(self, program: str, given: Arguments, folder: Path) -> None:
        if len(given.operands) < 2 or isinstance(given.operands[-1], Matched):
            raise Refusal(f"`{program}` needs its target written out.")
        *sources, target = given.operands
        require_own(folder, target, self.root)
        placed = []
        for name in sources:
            places = self._places(folder / target, name)
            if program == "ln":
                self._link(name, places, symbolic=given.has("s", "symbolic"))
            elif program == "mv":
                source = self._own(folder, name, follow=False)
                self.has_placed_link |= any(path.is_symlink() for path in self._disturb(source))
            else:
                self._copy(
                    name, folder, [*places, folder / target], whole=given.has(*"rRa", "recursive", "archive")
                )
            placed += [self._own(place.parent, place.name) for place in places]
        self.filled += placed

    def _places(self, target: Path, source: str) -> list[Path]:
        """Where the source may end up. Earlier steps may have made or removed a folder of that name."""
        inside = target / Path(source).name
        real = target.resolve()
        is_folder = target.is_dir() and not target.is_symlink()
        return (
            [inside] if is_folder and not any(map(real.is_relative_to, self.disturbed)) else [target, inside]
        )

    def _link(self, name: str, places: list[Path], *, symbolic: bool) -> None:
        if not symbolic:
            raise Refusal("Only a symbolic link is allowed.")
        for place in places:
            require_own(place.parent, name, self.root)
        self.has_placed_link = True

    def _copy(self, name: str, folder: Path, places: list[Path], *, whole: bool) -> None:
        source = self._own(folder, name)
        listed = source.parent if isinstance(name, Matched) else source
        unsettled = any(path.is_relative_to(listed) or listed.is_relative_to(path) for path in self.filled)
        if unsettled and (whole or isinstance(name, Matched)):
            raise Refusal(f"What {name} holds by then is not known.")
        for path in _entries(source) if whole else []:
            require_own(path.parent, path.name, self.root)
            self.has_placed_link |= path.is_symlink()
            for place in places:  # cp writes through any symlink that it finds there
                require_own(place, str(path.relative_to(source)), self.root)

    def _disturb(self, path: Path) -> list[Path]:
        self.disturbed.append(path)
        return _entries(path)

    def _own(self, folder: Path, name: str, *, follow: bool = True) -> Path:
        if name in ("", UNKNOWN):
            raise Refusal("A path must be written out.")
        path = require_own(folder, name, self.root, follow=follow)
        # A glob later in the line could turn a name with a dash into an option.
        if path == self.root or any(part.startswith("-") for part in path.relative_to(self.root).parts):
            raise Refusal(f"{name} may not be changed.")
        return path


def _entries(top: Path) -> list[Path]:
    """The path and all below it, with no symlink followed. Refuses if a protected file is among them."""
    found = [top]
    for folder, folders, files in [] if top.is_symlink() else os.walk(top):
        found += [Path(folder, name) for name in folders + files]
        if len(found) > MAX_ENTRIES or any(is_protected(Path(name)) for name in folders + files):
            raise Refusal(f"{top} is too large to judge, or holds files that no worker may change.")
    return found


def _without_mode(arguments: list[str]) -> list[str]:
    at = next(
        (index for index, word in enumerate(arguments) if word not in ("-R", "-v", "--recursive")), None
    )
    if at is None or not _MODE.fullmatch(arguments[at]):
        raise Refusal("`chmod` needs a plain mode.")
    return arguments[:at] + arguments[at + 1 :]
