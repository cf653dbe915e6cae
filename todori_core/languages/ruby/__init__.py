"""Ruby, with Bundler, RSpec, Minitest and Rails."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.dependencies import InstallStep, ManifestReader, existing_files
from todori_core.languages.output import in_folder, migrated_database
from todori_core.languages.reports import Case, Report
from todori_core.languages.ruby import bundler, checks, rails, reports
from todori_core.languages.ruby.source import RubySource
from todori_core.languages.ruby.tools import COMMANDS, TOOLS
from todori_core.languages.survey import Survey

_CONFIGURATION = (
    *(".rspec", ".rubocop*.yml", ".standard*.yml", ".simplecov", "sorbet/config", "Rakefile", "bin/rails"),
    "config/environments/test.rb",
)


class Ruby(RubySource):
    also_checked = (".rake", ".ru", ".gemspec", ".jbuilder", ".erb")
    configuration = dict.fromkeys(_CONFIGURATION, ())
    suppressions = (r"\b(rubocop|standard) *: *(disable|todo)|:nocov:|# *typed: *ignore",)
    caches = (".rspec_status",)
    package_folders = {"bundle": "bundle/ruby/*/gems"}

    tools = TOOLS
    commands = COMMANDS
    outputs = (migrated_database(r"db/migrate/[^/]+\.rb", "config.ru", "bin/rails db:migrate"),)

    check_variables = {"DISABLE_SPRING": "1", "BUNDLE_AUTO_INSTALL": "false"}
    input_variables = ("RUBYOPT", "RUBYLIB", "BUNDLE_GEMFILE", "SPEC_OPTS", "TESTOPTS")
    home_caches = ("RUBOCOP_CACHE_ROOT",)
    version_questions = {program: ["ruby", "--version"] for program in ("ruby", "bundle")}
    missing_tool_forms = (r"^bundler: command not found: ",)

    lock_files = ("Gemfile.lock", "gems.locked")

    def find_checks(self, survey: Survey) -> Iterable[Check]:
        return checks.find_checks(survey)

    def folder_variables(self, folder: Path) -> dict[str, str]:
        signs = (*bundler.GEMFILES, "Rakefile", ".rspec", "spec")
        if not existing_files(folder, signs) and not any(folder.glob("test/**/*.rb")):
            return {}
        # A test helper sets the environment only where the user's shell has not.
        environment = {"RAILS_ENV": "test"} if (folder / "config/application.rb").is_file() else {}
        return {**environment, **reports.preload_variables()}

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return bundler.read_dependencies if bundler.is_manifest(path) else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return bundler.install_steps(root, manifest)

    def find_apps(self, survey: Survey) -> Iterable[App]:
        return rails.find_apps(survey)

    def start_commands(self, survey: Survey) -> Iterator[str]:
        rails_folders = rails.rails_folders(survey)
        for folder in survey.packages("config.ru"):
            if "bin/dev" in survey.below(folder):
                yield in_folder(folder, "bin/dev")
            elif folder in rails_folders:
                yield in_folder(folder, "bin/rails server")
            else:
                yield in_folder(folder, "bundle exec rackup")
