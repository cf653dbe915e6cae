"""Elixir: one set of checks for each Mix project or umbrella."""

import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check, Step
from todori_core.languages.dependencies import InstallStep, ManifestReader, folders_up_from
from todori_core.languages.elixir import reports
from todori_core.languages.elixir.manifests import fetched_packages, read_mix_file
from todori_core.languages.elixir.phoenix import phoenix_app
from todori_core.languages.elixir.source import ElixirSource
from todori_core.languages.elixir.tools import (
    COMMANDS,
    CREDO,
    FORMATTER_VARIABLE,
    FORMATTERS,
    MIX_COMPILE,
    MIX_FORMAT,
    MIX_TEST,
    MIX_WITH_FORMATTER,
    TOOLS,
    select_tests,
)
from todori_core.languages.output import in_folder, migrated_database
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey, read_manifest, upwards
from todori_core.languages.tool import Tool

MIX_FILE = "mix.exs"
_SET_UP = (".formatter.exs", ".credo.exs", "config/test.exs", "test/test_helper.exs", "coveralls.json")
_PARTITION = "MIX_TEST_PARTITION"  # Phoenix's configuration adds it to the name of the tests' database


class Elixir(ElixirSource):
    also_checked = (".heex", ".eex")
    configuration = dict.fromkeys(_SET_UP, ())
    suppressions = (r"\bcredo:disable|@dialyzer\b|\bsobelow_skip|\bcoveralls-ignore|\btest_paths:",)
    caches = ("erl_crash.dump", ".elixir_ls")
    build_folders = {"_build": MIX_FILE}
    package_folders = {"deps": "mix.lock"}

    tools = TOOLS
    commands = COMMANDS
    outputs = (migrated_database(r"priv/repo/migrations/[^/]+\.exs", MIX_FILE, "mix ecto.migrate"),)

    check_variables = {
        FORMATTER_VARIABLE: str(Path(__file__).with_name("formatter.exs")),
        "MIX_OS_CONCURRENCY_LOCK": "0",  # it listens on a port, which a sandbox may forbid
    }
    input_variables = ("MIX_TARGET", "ELIXIR_ERL_OPTIONS")
    version_questions = {"mix": ["elixir", "--short-version"]}
    diagnostic_forms = reports.DIAGNOSTIC_FORMS
    missing_tool_forms = (r'^\*\* \(Mix\) The task ".*" could not be found',)

    lock_files = ("mix.lock",)

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        for folder in _projects(survey):
            has_tests = any(map(self.is_test_file, survey.below(folder)))
            # Inside another project, one with no tests is a benchmark or a sample.
            if has_tests or not any(survey.named(above, MIX_FILE) for above in upwards(folder)[1:]):
                yield from _checks(survey, folder, MIX_TEST if has_tests else MIX_COMPILE)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        return replace(check, steps=tuple(_with_formatter(survey, step) for step in check.steps))

    def cache_variables(self, caches: Path) -> dict[str, str]:
        return {"MIX_BUILD_ROOT": str(caches / "mix" / "outside-checks")}

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        if not (folder / MIX_FILE).is_file():
            return {}
        # A kept build is safe only with formatter.exs, which an unknown command would not load.
        kept = caches if all(step.tool for step in check.steps) else spare
        variables = {"MIX_BUILD_ROOT": str(kept / "mix" / f"{zlib.crc32(bytes(folder)):x}")}
        # Without that task, nothing would make a database of another name.
        if any("ecto.create" in read_manifest(path) for path in _in_each_application(folder, MIX_FILE)):
            variables[_PARTITION] = _database_suffix(folder)
        return variables

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        return select_tests(words, test_ids)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return read_mix_file if path.rpartition("/")[2] == MIX_FILE else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        umbrellas = [
            at for at in folders_up_from(root, manifest) if _is_umbrella(read_manifest(at / MIX_FILE))
        ]
        folder = umbrellas[0] if umbrellas else manifest.parent
        return [InstallStep(["mix", "deps.get"], folder, ["mix", "hex.info", "jason"])]

    def find_apps(self, survey: Survey) -> Iterator[App]:
        for folder in _projects(survey):
            packages = _packages(survey, folder, "dev")
            # A library may depend on Phoenix too, but has no endpoint that listens.
            if "phoenix" in packages and re.search(r"\bhttps?: \[", survey.text(folder, "config/dev.exs")):
                yield phoenix_app(folder, survey.text(folder, MIX_FILE), packages, _missing(survey, folder))

    def start_commands(self, survey: Survey) -> Iterator[str]:
        return (in_folder(app.folder, "mix phx.server") for app in self.find_apps(survey))


def _projects(survey: Survey) -> Iterator[str]:
    """An umbrella stands for its applications."""
    for folder in survey.packages(MIX_FILE):
        if not any(_is_umbrella(survey.text(above, MIX_FILE)) for above in upwards(folder)[2:3]):
            yield folder


def _is_umbrella(mix_file: str) -> bool:
    return "apps_path:" in mix_file


def _in_each_application(folder: Path, pattern: str) -> list[Path]:
    return sorted([*folder.glob(pattern), *folder.glob(f"apps/*/{pattern}")])


def _packages(survey: Survey, folder: str, environment: str) -> list[str]:
    files = _in_each_application(survey.root / folder, MIX_FILE)
    return [name for file in files for name in fetched_packages(read_manifest(file), environment)]


def _checks(survey: Survey, folder: str, tool: Tool) -> Iterator[Check]:
    """`tool` is the one that compiles the project."""
    why, missing = f"{MIX_FILE} is there", _missing(survey, folder)
    if not missing:
        if survey.named(folder, ".formatter.exs"):
            yield MIX_FORMAT.check(folder, ".formatter.exs is there")
        if "credo" in fetched_packages(survey.text(folder, MIX_FILE), "dev"):
            yield CREDO.check(folder, f"{MIX_FILE} depends on it")
    check = tool.check(folder, why, missing)
    yield replace(check, steps=tuple(_with_formatter(survey, step) for step in check.steps))


def _missing(survey: Survey, folder: str) -> str:
    if not survey.which("mix", folder):
        return "mix is not installed. Install Elixir from https://elixir-lang.org/install.html."
    if "MIX_DEPS_PATH" in os.environ or "deps_path:" in survey.text(folder, MIX_FILE):
        return ""
    # One that mix.exs asks for only under some condition may rightly be absent.
    packages = _packages(survey, folder, "test")
    if packages and not any((survey.root / folder / "deps" / name).is_dir() for name in packages):
        return f"Its packages are not installed. Run: {in_folder(folder, 'mix deps.get')}"
    return ""


def _with_formatter(survey: Survey, step: Step) -> Step:
    command = survey.toolbox.simple_command(step.text) if step.tool == MIX_TEST.name else None
    if command is None:
        return step
    before, arguments = command.words[: command.start], command.words[command.start + 1 :]
    # In any other environment, the tests would use that one's database.
    words = ["MIX_ENV=test", *before, MIX_WITH_FORMATTER, *arguments, FORMATTERS]
    return replace(step, text=" ".join(words))


def _database_suffix(folder: Path) -> str:
    """Ecto never runs an edited migration again, so each state of them has a database of its own."""
    checksum = 0
    for path in _in_each_application(folder, "priv/*/migrations/*.exs"):
        checksum = zlib.crc32(f"{path.name}\n{read_manifest(path)}".encode(errors="replace"), checksum)
    return f"_todori_{checksum:08x}"
