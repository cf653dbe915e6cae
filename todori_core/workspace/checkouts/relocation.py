"""Turning paths into the user's folders to the folders that stand in for them."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Relocation:
    """Folders of the user's, each with the folder that stands in for it."""

    folders: dict[str, str]

    def including(self, theirs: Path | str, ours: Path | str) -> "Relocation":
        return Relocation({**self.folders, str(theirs): str(ours)})

    def apply(self, text: str) -> str:
        """The text, such as a command, with every path into one of those folders turned to its stand-in."""
        return self._pattern.sub(lambda found: self._spellings[found[0]], text)

    def stand_in(self, path: str) -> str | None:
        """What stands in for a path that lies in one of the folders, or leads there."""
        return self._moved(path) or self._moved(os.path.realpath(path))

    def link_target(self, theirs: str, ours: str, target: str) -> str | None:
        """What the link `ours` must hold in place of the `target` of `theirs`. None if that leads out."""
        moved = self.stand_in(destination(theirs, target))
        return target if moved == destination(ours, target) else moved

    def _moved(self, path: str) -> str | None:
        holders = [folder for folder in self.folders if (path + os.sep).startswith(folder + os.sep)]
        if not holders:
            return None
        nearest = max(holders, key=len)
        return self.folders[nearest] + path.removeprefix(nearest)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        home = os.path.expanduser("~")
        from_home = {
            f"{name}{theirs.removeprefix(home)}": ours
            for theirs, ours in self.folders.items()
            if theirs.startswith(home + os.sep)
            for name in ("~", "$HOME", "${HOME}")
        }
        return self.folders | from_home

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._spellings, key=len, reverse=True)))
        return re.compile(rf"(?<![\w.~*)}}-])(?:{names})(?![^/:;,&|)`'\"\s])")


def destination(link: str, target: str) -> str:
    """Where a link with this target leads in its first step."""
    return os.path.normpath(os.path.join(os.path.dirname(link), target))
