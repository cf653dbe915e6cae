"""The protocol: all that Todori asks of a language.

A language subclasses `Language` and overrides what applies to it. Each default means "nothing of that kind".
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol

from tree_sitter import Node

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.commands import Commands
from todori_core.languages.dependencies import InstallStep, ManifestReader
from todori_core.languages.output import Output
from todori_core.languages.reports import USUAL_DIAGNOSTIC, Case, Diagnostic, Report, diagnostics_in
from todori_core.languages.source import Edit, TestDefinition, names_imported_by
from todori_core.languages.survey import Survey
from todori_core.languages.tool import Tool


class Language(Protocol):
    # Its files. Names may be patterns.

    extensions: tuple[str, ...] = ()  # of the source files that `parse` reads
    also_checked: tuple[str, ...] = ()  # the extensions of other files that its tools check
    # By a pattern for a file's path, the parts of it that set up a check. With none named, all of it does.
    configuration: Mapping[str, tuple[str, ...]] = {}
    suppressions: tuple[str, ...] = ()  # regular expressions for what makes one of its tools look away
    caches: tuple[str, ...] = ()  # what its tools leave anywhere, and make again when it is gone
    # Folders that its tools fill, each with a file beside it that shows it to be theirs. No commit gets
    # either kind. Todori's checkouts get a copy of the user's packages, and build for themselves.
    build_folders: Mapping[str, str] = {}
    package_folders: Mapping[str, str] = {}
    program_folders: tuple[str, ...] = ()  # where a project's own programs lie, which go first on the PATH

    # Its commands.

    tools: tuple[Tool, ...] = ()  # its test runners, linters, formatters and compilers
    commands: Commands = Commands()  # its generators, launchers, installers and publishers
    generator_sources: tuple[str, ...] = ()  # files from which a generator makes others for the same commit
    outputs: tuple[Output, ...] = ()  # what is made from the project's files, and is in no commit

    # Finding and running its checks.

    check_variables: Mapping[str, str] = {}  # these keep its tools quiet, and from installing anything
    input_variables: tuple[str, ...] = ()  # those of the user's that can change what a check says
    home_caches: tuple[str, ...] = ()  # variables that move a cache out of a home that is read-only
    # Options, by the variable that takes them, with which a runner reports when `make test` starts it.
    report_variables: Mapping[str, str] = {}
    # By a program that stands in front of whichever version is selected, what asks for that version.
    version_questions: Mapping[str, list[str]] = {}

    def find_checks(self, survey: Survey) -> Iterable[Check]:
        """The checks of every package of this language. One whose tool is not installed says so."""
        return ()

    def complete_check(self, survey: Survey, check: Check) -> Check:
        """A check from the settings, with what only this language can tell of its command."""
        return check

    def cache_variables(self, caches: Path) -> dict[str, str]:
        """Variables that put what its tools build into a folder that outlasts each fresh tree."""
        return {}

    def folder_variables(self, folder: Path) -> dict[str, str]:
        """Variables for the package in this folder, which its checks and the architect's commands get."""
        return {}

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        """Variables for one run of any check in `folder`. The folder `spare` lasts for that run alone."""
        return {}

    def printer_of(self, tool: Tool, root: Path, path: str) -> str:
        """The command that prints this file as the formatter wants it."""
        return tool.printer

    # Reading what they report.

    diagnostic_forms: tuple[str, ...] = (USUAL_DIAGNOSTIC,)  # as `diagnostics_in` takes them
    gave_up_forms: tuple[str, ...] = ()  # regular expressions for a tool that did not get to its end
    missing_tool_forms: tuple[str, ...] = ()  # and for a launcher that lacks the tool

    def read_tests(self, report: Report) -> list[Case] | None:
        """What became of each test. None if none of this language's runners has reported.

        May raise ValueError or KeyError for a report that is cut short.
        """
        return None

    def read_diagnostics(self, output: str) -> list[Diagnostic]:
        return diagnostics_in(output, self.diagnostic_forms)

    # Running single tests.

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        """The runner's command, as shell words, changed to run only these tests. None if it cannot."""
        return None

    def selecting_variables(self, test_ids: list[str]) -> list[str]:
        """Assignments that do the same where `make test` starts the runner. Empty for another's tests."""
        return []

    # Its dependencies.

    lock_files: tuple[str, ...] = ()
    installs_into_project: bool = True  # else into a cache that all checkouts share

    def manifest_reader(self, path: str) -> ManifestReader | None:
        """What reads the dependencies from this file, if it declares any."""
        return None

    def environment_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        """What makes the place into which a new product's packages are installed, if it lacks that."""
        return []

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        """What to run once this manifest has changed. Raises TodoriError if nothing is safe."""
        return []

    # Its applications.

    def find_apps(self, survey: Survey) -> Iterable[App]:
        return ()

    def start_commands(self, survey: Survey) -> Iterable[str]:
        """What a person types in the project's root to start each of them."""
        return ()

    # Its source code, from which proofs are made.

    def parse(self, path: str, source: bytes) -> Node:
        """Asked only of a language with `extensions`. It imports its grammar here, not at start-up."""
        raise ValueError(f"{path} is in no language that Todori can read.")

    def is_test_file(self, path: str) -> bool:
        """Whether, by its name, one of its source files holds only tests."""
        return False

    def is_in_test_folder(self, path: str) -> bool:
        """Whether a file of any kind lies in a folder of tests whose name is this language's own."""
        return False

    def is_in_product_folder(self, path: str) -> bool:
        """Whether a file lies where its build takes no tests from, whatever its folders are named."""
        return False

    def only_relists_tests(self, path: str, before: bytes, after: bytes) -> bool:
        """Whether an edit to a file in a folder of tests changes which tests are built, and nothing else."""
        return False

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        """Everything in the file that is written as a test, whether or not a runner would collect it."""
        return iter(())

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        """The name by which a runner knows the file. `read` gives any file of the same commit."""
        return path

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        """Whether a runner's id stands for this test."""
        return test_id == test.label

    def inline_tests(self, root: Node) -> list[Node]:
        """The parts of a source file that are test code."""
        return []

    def find_hooks(self, root: Node) -> list[Node]:
        """The code that runs before a test, where the runner reports its failure as the test's own."""
        return []

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        """Each module with a name that the statement takes from it. None if it is no import."""
        return names_imported_by(statement)

    def find_functions(self, root: Node) -> Iterator[Node]:
        """Every function with a body, inner ones too."""
        return iter(())

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        """Make the function return nothing, at once. It may leave its number as a file in $TODORI_CALLS."""
        return []

    def defined_names(self, root: Node) -> list[str]:
        """The names by which other files can use this one, each once for each of its definitions.

        A language needs none where a test that misses a name does not compile.
        """
        return []

    def misses_a_name(self, message: str) -> bool:
        """Whether a test's failure is the language's own error for a name that does not exist."""
        return False

    def unloadable_source(self, message: str) -> str:
        """A file that fails when it is loaded. Well-formed if it can be, so that a linter lets it by."""
        return f"<?php <script> ((( {message}\n"
