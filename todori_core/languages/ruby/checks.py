"""Finding Ruby's checks: its syntax, the linters that a project sets up, and its tests."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from todori_core.languages.check import Check, Step
from todori_core.languages.ruby.bundler import GEMFILES, gems_named_in
from todori_core.languages.ruby.tools import (
    MINITEST,
    RAILS_TEST,
    RAKE_TEST,
    RSPEC,
    RUBOCOP,
    SORBET,
    STANDARD,
    SYNTAX,
)
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards
from todori_core.languages.tool import Tool

_MANIFESTS = (*GEMFILES, "*.gemspec", "Rakefile", ".rspec")
_NO_RUBY = "ruby is not installed. Install it from https://www.ruby-lang.org/en/downloads."
# `ruby -c` reads only one file, so one process compiles them all. Generators keep ERB in their templates.
_SYNTAX_ERRORS = r"""ruby --disable=gems,rubyopt -W0 -e '
files = Dir.glob("**/*.{rb,rake,ru,gemspec,jbuilder}").sort.select { |file| File.file?(file) }
files = files.grep_v(%r{(\A|/)(vendor|node_modules|tmp|fixtures|templates)/})
broken = files.count do |file|
  RubyVM::InstructionSequence.compile_file(file) && false
rescue SyntaxError => error
  cause = error.message[/^ *\| *\^~* (.+)/, 1] || error.message[/:\d+: (.+)/, 1]
  puts "#{file}:#{error.message[/:(\d+):/, 1] || 1}: #{cause || "syntax error"}"
  true
end
exit(broken == 0)'"""


def find_checks(survey: Survey) -> Iterator[Check]:
    folders = survey.packages(*_MANIFESTS)
    packages = [Package(survey, folder) for folder in folders or ["."]]
    outer: list[Package] = []
    for package in packages:
        # A Gemfile may only be there for Jekyll, CocoaPods or fastlane.
        if not package.has_code() or (not folders and not package.has_tests()):
            continue
        if not any(other.folder in upwards(package.folder) for other in outer):
            outer.append(package)
            yield package.syntax_check()
            yield from package.linters()
        yield from package.tests()


class Package:
    def __init__(self, survey: Survey, folder: str) -> None:
        self.survey, self.folder = survey, folder
        self.files = [path for path in survey.below(folder) if path.endswith(".rb")]
        # Bundler looks upwards too.
        self.bundle = next((above for above in upwards(folder) if survey.named(above, *GEMFILES)), None)

    def has_code(self) -> bool:
        others = FOREIGN_FOLDERS | {"fastlane", "ios", "android", "_plugins"}
        return any(others.isdisjoint(path.split("/")) for path in self.files)

    def has_tests(self) -> bool:
        return bool(self._specs or self._tests)

    def syntax_check(self) -> Check:
        missing = "" if self.survey.which("ruby", self.folder) else _NO_RUBY
        check = SYNTAX.check(self.folder, "it has Ruby files", missing)
        return replace(check, steps=(Step(_SYNTAX_ERRORS, SYNTAX.name),))

    def linters(self) -> Iterator[Check]:
        """With Standard's gem, a .rubocop.yml says that RuboCop runs those rules and more."""
        if self.survey.named(self.folder, *RUBOCOP.configs) and self._has(RUBOCOP, "standard"):
            yield self._check(RUBOCOP, ".rubocop.yml is there")
        elif STANDARD.package in self._gems:
            yield self._check(STANDARD, "the Gemfile has it")
        if "sorbet/config" in self.survey.below(self.folder) and self._has(SORBET):
            yield self._check(SORBET, "sorbet/config is there")

    def tests(self) -> Iterator[Check]:
        is_rspec = self.survey.named(self.folder, ".rspec") or self._is_in_bundle("rspec")
        is_minitest_spec = "minitest" in self._gems and not is_rspec
        if self._specs and not is_minitest_spec:
            yield self._check(RSPEC, f"{self._specs[0]} is a spec")
        tests = self._tests or (self._specs if is_minitest_spec else [])
        # Beside specs, a lone file in test/ may only be there to make `rails test` start them.
        if not tests or (is_rspec and self._specs and "test/test_helper.rb" not in self.files):
            return
        why = f"{tests[0]} is a test"
        if "bin/rails" in self.survey.below(self.folder):
            yield RAILS_TEST.check(self.folder, why, self.missing_gems, "bin/")
        elif self._has_test_task():
            yield self._check(RAKE_TEST, why)
        else:
            yield self._check(MINITEST, why)

    @cached_property
    def missing_gems(self) -> str:
        if not self.survey.which("ruby", self.folder):
            return _NO_RUBY
        if self.bundle is None:
            return ""
        if not self.survey.which("bundle", self.folder):
            return "Bundler is not installed. Run `gem install bundler`."
        # Without --dry-run it would write the lock file.
        if self.survey.ask(["bundle", "check", "--dry-run"], self.bundle) is None:
            where = "" if self.bundle == "." else f" in {self.bundle}"
            return f"Its gems, or its version of Ruby, are not installed. Run `bundle install`{where}."
        return ""

    @cached_property
    def _specs(self) -> list[str]:
        return [path for path in self.files if path.startswith("spec/") and path.endswith("_spec.rb")]

    @cached_property
    def _tests(self) -> list[str]:
        form = r"test/(.*/)?(test_(?!helper)[^/]*|spec_(?!helper)[^/]*|[^/]*_test|[^/]*_spec)\.rb"
        return [path for path in self.files if re.fullmatch(form, path)]

    @cached_property
    def _gems(self) -> set[str]:
        names: set[str] = set()
        for folder in {self.folder, self.bundle or self.folder}:
            for pattern in (*GEMFILES, "*.gemspec"):
                if file := self.survey.named(folder, pattern):
                    names |= gems_named_in(self.survey.text(folder, file))
        return names

    def _is_in_bundle(self, *starts: str) -> bool:
        """A gem such as rubocop-rails-omakase brings its tool along."""
        return any(name.startswith(starts) for name in self._gems)

    def _has(self, tool: Tool, *other_gems: str) -> bool:
        if self.bundle is None:
            return bool(self.survey.which(tool.program, self.folder))
        lock = self.survey.text(self.bundle, "Gemfile.lock")
        return self._is_in_bundle(tool.package, *other_gems) or f"    {tool.package} (" in lock

    def _has_test_task(self) -> bool:
        """`bundle exec rake` works only where the bundle has Rake."""
        rakefile = self.survey.text(self.folder, "Rakefile")
        form = (
            r"""TestTask\.(new|create)(?![ (]*[:"'](?!test\b)\w)|\btask[ (]+[:"']?test\b(?!:\w)|Hoe\.spec"""
        )
        has_rake = self._has(replace(RAKE_TEST, package="rake"), "hoe", "rails")
        return has_rake and bool(re.search(form, rakefile))

    def _check(self, tool: Tool, why: str) -> Check:
        missing = self.missing_gems
        if self.bundle is None and not missing and not self.survey.which(tool.program, self.folder):
            missing = f"{tool.program} is not installed. Run `gem install {tool.program}`."
        return tool.check(self.folder, why, missing, "" if self.bundle is None else "bundle exec ")
