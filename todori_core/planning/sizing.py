"""How much context a story needs, in tokens, and what building it costs in all."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from todori_core.planning.stories import inside_project

BYTES_PER_TOKEN = 4
BRIEF = 2_500  # reading the brief and finding one's way
PER_CRITERION = 600
PER_SUBTASK = 1_500
NEW_FILE = 1_500
FOLDER = 4_000
UNKNOWN_FILES = 6_000  # a story that names none
FILE_LIMIT = 20_000  # a builder reads only parts of a larger file
HOST_OVERHEAD = 3_500  # a worker's prompt and tools
WORKERS = 3  # to locate, build and review


class Budget(NamedTuple):
    name: str
    tokens: int
    fewest: int
    most: int


BUDGETS = {
    "low": Budget("low", 60_000, 3, 5),
    "medium": Budget("medium", 100_000, 5, 7),
    "high": Budget("high", 150_000, 7, 10),
}


class Sizer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = f"{root}/"
        self._files: dict[str, int] = {}
        self.size_factor = 1.0
        self.cost_factor = 1.0
        self.samples = 0  # finished units behind the two factors

    def uncorrected(self, files: Iterable[str], subtasks: int, criteria: int) -> int:
        reading = sum(map(self._file, files)) or UNKNOWN_FILES
        return BRIEF + reading + PER_SUBTASK * (subtasks or 2) + PER_CRITERION * (criteria or 2)

    def size(self, files: Iterable[str], subtasks: int, criteria: int) -> int:
        return round(self.uncorrected(files, subtasks, criteria) * self.size_factor)

    def cost(self, size: int) -> int:
        """All workers' tokens. Locating and reviewing together read about as much as building."""
        return round((2 * size + WORKERS * HOST_OVERHEAD) * self.cost_factor)

    def _file(self, path: str) -> int:
        if path not in self._files:
            self._files[path] = self._measure(path) if inside_project(path) else NEW_FILE
        return self._files[path]

    def _measure(self, path: str) -> int:
        try:
            found = os.lstat(self._prefix + path)
        except (OSError, ValueError):
            return NEW_FILE
        if stat.S_ISDIR(found.st_mode):
            return FOLDER
        # The file is read, then parts of it are written and read again.
        return NEW_FILE + min(found.st_size // BYTES_PER_TOKEN, FILE_LIMIT)


def thousands(tokens: int) -> str:
    return f"{round(tokens / 1_000)}k"
