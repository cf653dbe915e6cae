"""Finding Python's checks: Ruff, Black, mypy, the tests, and Django's migrations."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import READING_KINDS, Check
from todori_core.languages.python.environment import Interpreter, find_environment
from todori_core.languages.python.tools import (
    BLACK,
    DJANGO,
    MIGRATIONS,
    MYPY,
    PYTEST,
    RUFF,
    RUFF_FORMAT,
    UNITTEST,
)
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards
from todori_core.languages.tool import Tool

_MANIFESTS = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements.txt",
    "Pipfile",
    "manage.py",
    "pytest.ini",
)
_REQUIREMENTS = re.compile(r"[^/]*requirements[^/]*(/[^/]*)?\.txt")
_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$")
_WHERE_COMMANDS_ARE = re.compile(
    r"(\.pre-commit-config\.yaml|Makefile|[jJ]ustfile|tox\.ini|\.github/workflows/.*)$"
)


def find_checks(survey: Survey) -> Iterator[Check]:
    packages = [folder for folder in survey.packages(*_MANIFESTS) if not survey.named(folder, "__init__.py")]
    covered: dict[str, set[str]] = {}  # by folder, the tools that already reach all that lies below it
    for folder in sorted({".", *packages}, key=lambda folder: (folder != ".", folder)):
        package = _Package(survey, folder, packages)
        outer = {name for other, names in covered.items() if _within(folder, other) for name in names}
        for check in package.checks():
            if check.name not in outer or (check.name == "mypy" and package.section(MYPY)):
                covered.setdefault(folder, set()).update([check.name] if check.kind in READING_KINDS else [])
                yield replace(check, environment=package.python.environment)


def _within(folder: str, other: str) -> bool:
    return other == "." or folder.startswith(f"{other}/")


class _Package:
    def __init__(self, survey: Survey, folder: str, packages: list[str]) -> None:
        self.survey, self.folder = survey, folder
        self.inner = [other for other in packages if other != folder and _within(other, folder)]
        self.files = survey.below(folder, outside=packages)
        likely = (path for path in self.files if "requirements" in path)
        self.requirement_lists = [path for path in likely if _REQUIREMENTS.fullmatch(path)]
        self.pyproject = survey.text(folder, "pyproject.toml")
        self.python = Interpreter(survey, folder, find_environment(survey, folder))

    def checks(self) -> Iterator[Check]:
        if not any(path.endswith(".py") for path in self.survey.below(self.folder)) and not self.pyproject:
            return
        if why := self.section(RUFF) or self._declared(RUFF):
            yield self._check(RUFF, why, standalone=True)
            if why := self._formats_with_ruff():
                yield self._check(RUFF_FORMAT, why, standalone=True)
        if why := self.section(BLACK) and self._declared(BLACK):
            yield self._check(BLACK, why, standalone=True)
        if why := self.section(MYPY) or self._declared(MYPY):
            yield self._check(MYPY, why, self._mypy_targets())
        yield from self._tests()
        if self._has_django_migrations():
            yield MIGRATIONS.check(self.folder, "its apps have migrations", prefix=f"{self.python.command} ")

    def section(self, tool: Tool) -> str:
        """Where the tool is configured."""
        if name := self.survey.named(self.folder, *tool.configs):
            return f"{name} is there"
        for name in ("pyproject.toml", "setup.cfg", "tox.ini"):
            if re.search(rf"(?m)^\s*\[+(tool[.:])?{tool.package}[\].]", self.survey.text(self.folder, name)):
                return f"{name} configures it"
        return ""

    def _declared(self, tool: Tool) -> str:
        for name in ("pyproject.toml", "Pipfile", "setup.cfg", *self.requirement_lists):
            text = re.sub(r"#.*", "", self.survey.text(self.folder, name))
            if re.search(rf"""(?mi)(^\s*|["']){tool.package}\s*($|["'<>=~!;\[])""", text):
                return f"{name} depends on it"
        return ""

    def _check(self, tool: Tool, why: str, arguments: str = "", *, standalone: bool = False) -> Check:
        prefix = self.python.prefix(tool.program, standalone=standalone)
        declared = bool(self._declared(replace(tool, package=tool.program)))
        missing = self.python.mend(tool.program, declared) if prefix is None else ""
        return replace(tool, default=arguments or tool.default).check(self.folder, why, missing, prefix or "")

    def _has_django_migrations(self) -> bool:
        if "django" not in self.survey.text(self.folder, "manage.py").lower():
            return False
        return any(path.endswith("migrations/__init__.py") for path in self.files)

    def _formats_with_ruff(self) -> str:
        """Many projects lint with Ruff and format with something else, or not at all."""
        places = [path for path in self.survey.files if _WHERE_COMMANDS_ARE.match(path)]
        places += [posixpath.join(self.folder, name) for name in ("pyproject.toml", *RUFF.configs)]
        for path in places:
            if re.search(r"(?m)ruff[ .-]format|^\[format\]", self.survey.text(".", path)):
                return f"{posixpath.normpath(path)} uses it"
        return ""

    def _mypy_targets(self) -> str:
        settings = self.survey.toml(self.folder, "pyproject.toml").get("tool", {}).get("mypy", {})
        ini = "\n".join(self.survey.text(self.folder, name) for name in (*MYPY.configs, "setup.cfg"))
        ini = "".join(re.findall(r"(?ms)^\[mypy\].*?(?=^\[|\Z)", ini))
        if {"files", "packages", "modules"} & set(settings) or re.search(
            r"(?m)^(files|packages|modules)\b", ini
        ):
            return " "
        return "src" if any(path.startswith("src/") and path.endswith(".py") for path in self.files) else "."

    def _tests(self) -> Iterator[Check]:
        modules = (path for path in self.files if path.endswith(".py") and not path.startswith("."))
        tests = [path for path in modules if _TEST_FILE.search(path)]
        wanted = self.section(PYTEST) or self._declared(PYTEST)
        tests = [path for path in tests if wanted or FOREIGN_FOLDERS.isdisjoint(path.split("/")[:1])]
        tests = [path for path in tests if wanted or not self._is_vendored(path)]
        python = f"{self.python.command} "
        if tests and not wanted and self.survey.named(self.folder, "manage.py"):
            yield DJANGO.check(self.folder, "manage.py is there", prefix=python)
        elif tests or (wanted and not self.inner):
            # Each inner package has a run of its own, with its own configuration and environment.
            others = [
                f"--ignore={shlex.quote(posixpath.relpath(inner, self.folder))}" for inner in self.inner
            ]
            check = self._check(PYTEST, wanted or f"{tests[0]} is a test", " ".join(others))
            plain = [path for path in tests[:50] if "unittest" in self.survey.text(self.folder, path)]
            unseen = not any(
                posixpath.basename(path).startswith("test_") or "_test." in path for path in tests
            )
            if not wanted and plain and (check.missing or unseen) and self.python.command:
                yield UNITTEST.check(
                    self.folder, f"{plain[0]} uses it", "", f"{python}-m ", self._discovery(plain)
                )
            elif wanted or not unseen:
                yield check

    def _is_vendored(self, path: str) -> bool:
        """Whether it lies in a folder with a licence of its own, in a project that is not Python's."""
        if self.survey.named(self.folder, *_MANIFESTS):
            return False
        folders = (posixpath.normpath(f"{self.folder}/{above}") for above in upwards(path)[1:-1])
        return any(self.survey.named(folder, "LICEN[CS]E*", "COPYING*") for folder in folders)

    def _discovery(self, tests: list[str]) -> str:
        """unittest looks only into packages, and only for test*.py, unless it is told otherwise."""
        start = posixpath.commonpath([posixpath.dirname(path) for path in tests])
        packaged = not start or (f"{start}/__init__.py" in self.files and "/" not in start)
        pattern = " -p '*test*.py'" if any(path.endswith("_test.py") for path in tests) else ""
        return f"discover{'' if packaged else f' -s {shlex.quote(start)}'}{pattern}"
