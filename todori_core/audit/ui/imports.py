"""Which source files lead to which, as far as their text tells."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from todori_core.workspace.git import Git, GitError

SOURCE = re.compile(r"\.([cm]?[jt]sx?|vue|svelte|astro|mdx|html|css|scss|sass|less)$")
_QUOTED_PATH = r"""(from|import|require|@use|src=|href=)[ (]*["'][^"' ]+["']"""
_ALIAS = re.compile(r"^([@~#]/?|\$(?=lib/)|/)")


class Imports:
    def __init__(self, git: Git, revision: str) -> None:
        self.git, self.revision = git, revision
        self.files = [path for path in git.entries(revision) if "node_modules/" not in path]

    def users_of(self, paths: list[str], leave_out: Iterable[str] = ()) -> list[str]:
        """These files and all that import them, the nearest first."""
        found = dict.fromkeys(paths)
        frontier = list(found)
        while frontier:
            users = {user for path in frontier for user in self._importers[path]}
            frontier = sorted(users.difference(found, leave_out))
            found.update(dict.fromkeys(frontier))
        return list(found)

    def text(self, path: str) -> str:
        return (self.git.file_at(self.revision, path) or b"").decode(errors="replace")

    def texts(self, paths: list[str]) -> dict[str, str]:
        entries = self.git.entries(self.revision)
        blobs = {path: entries[path][1] for path in paths}
        contents = self.git.contents(list(set(blobs.values())))
        return {path: contents.get(blob, b"").decode(errors="replace") for path, blob in blobs.items()}

    def grep(self, pattern: str, *options: str) -> list[tuple[str, str]]:
        """Each source file's matching lines."""
        plain = ("--no-color", "--no-line-number", "--no-column", "-I", "-z", "-E")
        try:
            output = self.git("grep", *plain, *options, "-e", pattern, self.revision, "--")
        except GitError:  # nothing matched
            return []
        rows = (row.removeprefix(f"{self.revision}:").partition("\0") for row in output.split("\n"))
        return [(path, text) for path, _, text in rows if text and SOURCE.search(path)]

    @cached_property
    def _importers(self) -> dict[str, set[str]]:
        importers = defaultdict(set)
        for path, text in self.grep(_QUOTED_PATH, "-o"):
            for target in self._resolved(path, re.split("[\"']", text)[1]):
                importers[target].add(path)
        return importers

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        """The files that an import may mean, by each way to end its path."""
        files = defaultdict(list)
        for path in filter(SOURCE.search, self.files):
            for name in {path, stem(path), stem(path).removesuffix("/index")}:
                parts = name.split("/")
                for depth in range(len(parts)):
                    files["/".join(parts[depth:])].append(path)
        return files

    def _resolved(self, importer: str, name: str) -> list[str]:
        name = re.sub(r"\?.*|\.jsx?$", "", name)  # TypeScript names a .ts file by its .js
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
        if exact := [path for path in self._by_ending.get(beside, []) if path.startswith(beside)]:
            return exact if name.startswith(".") or not re.search(r"\.[jt]sx?$", importer) else []
        # An alias such as @/components/Card stands for some folder. A lone word is a package.
        return self._by_ending.get(_ALIAS.sub("", name), []) if "/" in name and name[0] != "." else []


def stem(path: str) -> str:
    return SOURCE.sub("", path)
