"""A commit's code as one check meets it: sources, tests, and the scripts that only start the check."""

import posixpath
import re
from functools import cached_property
from pathlib import Path

from todori_core.checks.results import CheckResult
from todori_core.languages.check import Check
from todori_core.languages.table import LANGUAGES
from todori_core.languages.targets import RECIPE_FILES
from todori_core.workspace.checkouts.reading import is_own, project_git
from todori_core.workspace.files import content_of
from todori_core.workspace.git import SUBMODULE, SYMLINK
from todori_core.workspace.project import Project

JAVASCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_SOURCE_EXTENSIONS = (
    *(".vue", ".svelte", ".scala", ".swift", ".dart", ".lua"),
    *(extension for language in LANGUAGES for extension in language.extensions),
)
_TEST = re.compile(
    r"(^|/)(tests?|specs?|__tests__|e2e)/|(^|/)(test_[^/]*|tests?|conftest)\.\w+$|[._-](tests?|spec)\.\w+$"
)
# A check that fails to load one of these has shown nothing about where it finds the code.
_TOOLING = re.compile(
    r"(^|/)(\.|(setup|noxfile|fabfile|dodo)\.py$|gulpfile\.|node_modules/)|\.conf(ig)?\.\w+$|^tasks\.py$"
)
_LARGEST_SCRIPT = 100_000
_MOST_TESTS_READ = 300


class Code:
    def __init__(self, project: Project, commit: str, check: Check) -> None:
        self.project, self.commit, self.check, self.git = project, commit, check, project_git(project)
        entries = self.git.entries(commit).items()
        self.files = {path: blob for path, (mode, blob) in entries if mode not in (SYMLINK, SUBMODULE)}

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The text of each file that the command names, and of each shell script that one of those names."""
        named = self._named_in(" ".join([self.check.command, *self.check.scripts.values()]))
        scripts = {path: self._script(path) for path in named if not _is_test_module(path)}
        for text in list(scripts.values()):
            inner = (path for path in self._named_in(text) if path.endswith((".sh", ".mk")))
            scripts |= {path: self._script(path) for path in inner}
        return scripts

    @cached_property
    def sources(self) -> list[str]:
        return [
            path for path in self._breakable if path.endswith(_SOURCE_EXTENSIONS) and not _TEST.search(path)
        ]

    @cached_property
    def tests(self) -> list[str]:
        return [path for path in self._breakable if _TEST.search(path)]

    @cached_property
    def test_texts(self) -> dict[str, str]:
        paths = [path for path in self.tests if path.endswith(_SOURCE_EXTENSIONS)][:_MOST_TESTS_READ]
        contents = self.git.contents([self.files[path] for path in paths])
        return {path: contents[self.files[path]].decode(errors="replace") for path in paths}

    def text(self, path: str) -> str:
        return (self.git.file_at(self.commit, path) or b"").decode(errors="replace")

    def passing_files(self, result: CheckResult) -> list[str]:
        """The test files from which the result reports a passed test."""
        passed = [name.split("::") for name, outcome in (result.tests or {}).items() if outcome == "passed"]
        places = {parts[0] for parts in passed if len(parts) > 1}  # a path, or a module with a class
        modules = tuple({"/" + place.rpartition(".")[0].replace(".", "/") + ".py" for place in places})
        titles = {parts[-1] for parts in passed if parts[0] not in self.files}  # Node names no file
        return [
            path
            for path, text in self.test_texts.items()
            if path in places
            or f"/{path}".endswith(modules)
            or not titles.isdisjoint(re.findall(r"""\b(?:test|it)\(\s*["'`](.*?)["'`],""", text))
        ]

    @cached_property
    def _breakable(self) -> list[str]:
        """First those that the check is likeliest to load: its own folder's, entry points, shallow ones."""

        def remoteness(path: str) -> tuple[bool, bool, int]:
            outside = self.check.folder != "." and not path.startswith(f"{self.check.folder}/")
            is_entry = posixpath.basename(path).startswith(("__init__.", "index.", "conftest."))
            return outside, not is_entry, path.count("/")

        paths = (path for path in self.files if path not in self.scripts and not _TOOLING.search(path))
        return sorted(paths, key=remoteness)

    def _named_in(self, text: str) -> list[str]:
        words = re.findall(r"[\w./@+-]+", text.replace(f"{self.project.root}/", ""))
        words += [name for word in words for name in RECIPE_FILES.get(word, ())]
        paths = {posixpath.normpath(posixpath.join(self.check.folder, word)) for word in words}
        return sorted(path for path in paths if path in self.files or self._is_local_script(path))

    def _is_local_script(self, path: str) -> bool:
        file = Path(self.project.root, path)
        if len(path) > 200 or not file.is_file() or file.stat().st_size > _LARGEST_SCRIPT:
            return False
        return path.endswith(".sh") or is_own(path)

    def _script(self, path: str) -> str:
        if path in self.files and not is_own(path):
            return self.text(path)
        return (content_of(self.project.root / path) or b"").decode(errors="replace")


def _is_test_module(path: str) -> bool:
    return bool(re.search(r"(^|/)test_[^/]*\.py$|_test\.py$|\.(test|spec)\.\w+$", path))
