"""The two trees that are compared, and what is found between them."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from todori_core.workspace.git import SUBMODULE, Git

SOURCE = re.compile(r"\.(pyi?|[cm]?[jt]sx?|vue|svelte|go|rs)$")


@dataclass(frozen=True)
class Finding:
    path: str
    what: str
    tools: tuple[str, ...] = ()  # names for the check that it weakens
    subjects: tuple[str, ...] = ()  # the settings and values by which a ticket could name it


class Tree:
    def __init__(self, git: Git, revision: str) -> None:
        self._git = git
        self.blobs = {path: blob for path, (mode, blob) in git.entries(revision).items() if mode != SUBMODULE}
        self._texts: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.blobs

    def text(self, path: str) -> str:
        """Empty for a file that is not there."""
        self.load([path])
        return self._texts.get(path, "")

    def load(self, paths: Iterable[str]) -> None:
        """Read many files with one process."""
        wanted = [path for path in paths if path in self.blobs and path not in self._texts]
        if wanted:
            names = "".join(f"{self.blobs[path]}\n" for path in wanted)
            output = io.BytesIO(self._git.raw("cat-file", "--batch", stdin=names.encode()))
            for path in wanted:
                content = output.read(int(output.readline().split()[2]) + 1)[:-1]
                self._texts[path] = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


class Change:
    def __init__(self, git: Git, before: str, after: str) -> None:
        self.before, self.after = Tree(git, before), Tree(git, after)
        old, new = self.before.blobs, self.after.blobs
        self.paths = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))
        renames = git.fields("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", before, after)
        self._origins = dict(zip(renames[2::3], renames[1::3], strict=True))
        self.sources = [path for path in self.paths if SOURCE.search(path) and "node_modules/" not in path]
        self.before.load(self.sources)
        self.after.load(self.sources)

    def origin(self, path: str) -> str:
        """The path that a file had before."""
        return self._origins.get(path, path)

    @cached_property
    def all_sources(self) -> list[str]:
        """Every source file that is there afterwards, changed or not."""
        return [path for path in self.after.blobs if SOURCE.search(path)]
