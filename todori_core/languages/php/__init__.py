"""PHP, with Composer, PHPUnit, Pest and Laravel."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.dependencies import InstallStep, ManifestReader
from todori_core.languages.output import Output, in_folder, migrated_database
from todori_core.languages.php import checks, composer, laravel, reports
from todori_core.languages.php.source import PhpSource
from todori_core.languages.php.tools import COMMANDS, TOOLS
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey


class Php(PhpSource):
    configuration = {
        composer.MANIFEST: ("scripts.test", "autoload-dev"),
        **{name: () for tool in TOOLS for name in tool.configs},
        **dict.fromkeys(("phpstan-baseline.*", "psalm-baseline.xml", "tests/Pest.php", ".env.testing"), ()),
    }
    suppressions = (r"\bphpcs:(ignore|disable)|@phpstan-ignore|@psalm-suppress|@codingStandardsIgnore",)
    caches = (".phpunit.result.cache", ".phpunit.cache", ".php-cs-fixer.cache", ".phpcs-cache")
    package_folders = {"vendor": "vendor/autoload.php"}
    program_folders = ("vendor/bin",)

    tools = TOOLS
    commands = COMMANDS
    outputs = (
        Output(
            r"composer\.json", composer.dump_autoloaders, checks_need_it=True, extension=composer.MANIFEST
        ),
        migrated_database(r"database/migrations/[^/]+\.php", "artisan", "php artisan migrate"),
    )

    input_variables = ("APP_ENV", "DB_*")
    home_caches = ("COMPOSER_CACHE_DIR",)
    version_questions = {"php": ["php", "--version"]}
    diagnostic_forms = reports.DIAGNOSTIC_FORMS

    lock_files = ("composer.lock",)

    def find_checks(self, survey: Survey) -> Iterable[Check]:
        return checks.find_checks(survey)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        runners = {tool.name for tool in TOOLS if tool.kind == "tests"}
        if runners.isdisjoint(step.tool for step in check.steps):
            return check
        return checks.Package(survey, check.folder).without_vite_build(check)

    def folder_variables(self, folder: Path) -> dict[str, str]:
        return laravel.variables_for_tests(folder)

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        return {"TODORI_SPARE": str(spare)} if check.kind == "format" else {}

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return composer.read_dependencies if path.rpartition("/")[2] == composer.MANIFEST else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return [composer.install_step(manifest)]

    def find_apps(self, survey: Survey) -> Iterable[App]:
        return laravel.find_apps(survey)

    def start_commands(self, survey: Survey) -> Iterator[str]:
        for folder in survey.packages(composer.MANIFEST):
            scripts = checks.Package(survey, folder).manifest.get("scripts") or ()
            if script := next((name for name in ("dev", "start", "serve") if name in scripts), ""):
                yield in_folder(folder, f"composer run {script}")
            elif survey.named(folder, "artisan"):
                yield in_folder(folder, "php artisan serve")
            elif "public/index.php" in survey.below(folder):
                yield in_folder(folder, "php -S localhost:8000 -t public")
