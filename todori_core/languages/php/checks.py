"""Finding PHP's checks: its syntax, the linters that a project sets up, and its tests."""

import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import Check, Step
from todori_core.languages.dependencies import table_at
from todori_core.languages.php.composer import MANIFEST, required_packages
from todori_core.languages.php.tools import LINTERS, PEST, PHPUNIT, PINT, SYMFONY_PHPUNIT, SYNTAX
from todori_core.languages.reports import path_from_root
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, read_json, upwards
from todori_core.languages.tool import Tool

VITE_SERVER_FILE = "public/hot"
_NO_PHP = "php is not installed. Install it from https://www.php.net/downloads."
# Before 8.3, `php -l` reads only its first file. xargs would give up at the exit code of a parse error.
_SYNTAX_ERRORS = (
    r"! find . \( -name vendor -o -name node_modules -o -iname fixtures -o -iname stubs -o -name '.?*'"
    r" -o -path ./storage -o -path ./var -o -path ./bootstrap/cache \) -prune"
    r" -o -name '*.php' -type f -print0"
    r""" | xargs -0 -P 4 -n "$(php -n -r 'echo PHP_VERSION_ID < 80300 ? 1 : 200;')" """
    r"""sh -c 'php -n -d short_open_tag=0 -d display_errors=1 -l "$@" || :' sh 2>&1"""
    r" | grep -E '(Parse|Fatal) error: '"
)


def find_checks(survey: Survey) -> Iterator[Check]:
    folders = survey.packages(MANIFEST, *PHPUNIT.configs)
    if not folders and _is_plain_php(survey):
        folders = ["."]
    for folder in folders:
        package = Package(survey, folder)
        is_inner = not set(folders).isdisjoint(upwards(folder)[1:])
        if not any(path.endswith(".php") for path in survey.below(folder)):
            continue
        if not is_inner:
            yield package.syntax_check()
        # The parts of a monorepo that are published one by one are checked from its root.
        if not is_inner or (survey.root / folder / package.vendor).is_dir():
            yield from package.linters()
            yield from package.tests()


def _is_plain_php(survey: Survey) -> bool:
    """A site with no manifest. A stray script in another kind of project asks for no PHP."""
    sources = (path for path in survey.files if path.endswith(".php"))
    has_own = any(FOREIGN_FOLDERS.isdisjoint(path.split("/")) for path in sources)
    return has_own and bool(survey.which("php", ".") or survey.named(".", "index.php"))


class Package:
    def __init__(self, survey: Survey, folder: str) -> None:
        self.survey, self.folder = survey, folder
        self.manifest = read_json(survey.root / folder / MANIFEST)
        self.required = required_packages(self.manifest)
        settings = table_at(self.manifest, "config")
        self.vendor = str(settings.get("vendor-dir", "vendor"))
        self.programs = str(settings.get("bin-dir", f"{self.vendor}/bin"))
        self.missing_php = "" if survey.which("php", folder) else _NO_PHP

    def syntax_check(self) -> Check:
        check = SYNTAX.check(self.folder, "it has PHP files", self.missing_php)
        return replace(check, steps=(Step(_SYNTAX_ERRORS, SYNTAX.name),))

    def linters(self) -> Iterator[Check]:
        for tool in LINTERS:
            config = self.survey.named(self.folder, *tool.configs)
            if tool is PINT and tool.package in self.required:  # the only one that needs no configuration
                yield self._check(tool, f"{MANIFEST} depends on it")
            elif config and (self._is_required(tool) or self._prefix(tool) is not None):
                yield self._check(tool, f"{config} is there")

    def tests(self) -> Iterator[Check]:
        config = self.survey.named(self.folder, *PHPUNIT.configs)
        wanted = [tool for tool in (PEST, PHPUNIT, SYMFONY_PHPUNIT) if tool.package in self.required]
        if "tests/Pest.php" in self.survey.below(self.folder):  # a plugin of Pest's brings it along
            wanted.insert(0, PEST)
        script = self._test_script()
        tests = [path for path in self.survey.below(self.folder) if path.endswith("Test.php")]
        if config or (wanted and tests):
            runner = wanted[0] if wanted else PHPUNIT
            why = f"{config} is there" if config else f"{MANIFEST} depends on it"
            arguments = self._arguments_in(script, runner)
            if not config and not arguments:
                arguments = shlex.quote(f"./{posixpath.commonpath(list(map(posixpath.dirname, tests)))}")
            yield self.without_vite_build(self._check(runner, why, arguments))
        elif script:
            missing = self.missing_php or self.missing_packages()
            why, command = f"{MANIFEST} has that script", "composer test"
            yield Check("composer-test", "tests", command, why, missing, self.folder, (Step(command),))

    def missing_packages(self) -> str:
        if self.required and not (self.survey.root / self.folder / self.vendor / "autoload.php").is_file():
            return f"Its packages are not installed. {self._mend()}"
        return ""

    def uses_laravels_vite(self) -> bool:
        return "laravel-vite-plugin" in self.survey.text(self.folder, "package.json")

    def without_vite_build(self, check: Check) -> Check:
        """Laravel renders no page that Vite's last build lacks, unless a Vite server seems to run."""
        path = path_from_root(self.folder, VITE_SERVER_FILE)
        if not self.uses_laravels_vite() or not self.survey.ignored_among([path]):
            return check
        pretending = Step(f"echo http://vite.invalid > {VITE_SERVER_FILE}", independent=True)
        return replace(check, steps=(pretending, *check.steps))

    def _mend(self) -> str:
        return "Run `composer install`" + ("." if self.folder == "." else f" in {self.folder}.")

    def _test_script(self) -> list[str]:
        script = table_at(self.manifest, "scripts").get("test") or []
        return [str(line) for line in (script if isinstance(script, list) else [script])]

    def _arguments_in(self, script: list[str], runner: Tool) -> str:
        """Those that `composer test` gives the runner, as to leave out a suite that needs a server."""
        commands = [self.survey.toolbox.simple_command(line.removeprefix("@php ")) for line in script]
        runs = [command for command in commands if command and command.tool is runner]
        if len(runs) != 1:
            return ""
        # Pest refuses to measure coverage with no driver, and no check needs that.
        given = runs[0].words[runs[0].start + 1 :]
        if any(word.startswith(("--coverage", "--min", "--parallel")) for word in given):
            return ""
        return " ".join(given)

    def _is_required(self, tool: Tool) -> bool:
        is_larastan = tool.name == "phpstan" and any(name.endswith("/larastan") for name in self.required)
        return tool.package in self.required or is_larastan

    def _prefix(self, tool: Tool) -> str | None:
        """What is typed before the tool's name. None if it is not installed."""
        if (self.survey.root / self.folder / self.programs / tool.program).is_file():
            return f"{shlex.quote(self.programs.rstrip('/'))}/"
        if self._is_required(tool):  # one on the PATH would be another version
            return None
        return "" if self.survey.which(tool.program, self.folder) else None

    def _check(self, tool: Tool, why: str, arguments: str = "") -> Check:
        prefix, missing = self._prefix(tool), self.missing_php or self.missing_packages()
        if prefix is None:
            prefix = f"{shlex.quote(self.programs.rstrip('/'))}/"
            mend = (
                self._mend() if self._is_required(tool) else f"Run `composer require --dev {tool.package}`."
            )
            missing = missing or f"{tool.program} is not installed. {mend}"
        return tool.check(self.folder, why, missing, prefix, arguments)
