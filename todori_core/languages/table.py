"""The languages. A new one is a module and a line here."""

from pathlib import PurePosixPath

from todori_core.languages import system
from todori_core.languages.app import App
from todori_core.languages.cpp import Cpp
from todori_core.languages.deno import Deno
from todori_core.languages.dependencies import ManifestReader
from todori_core.languages.dotnet import DotNet
from todori_core.languages.elixir import Elixir
from todori_core.languages.go import Go
from todori_core.languages.javascript import JavaScript
from todori_core.languages.jvm import Jvm
from todori_core.languages.language import Language
from todori_core.languages.php import Php
from todori_core.languages.python import Python
from todori_core.languages.ruby import Ruby
from todori_core.languages.rust import Rust
from todori_core.languages.survey import Survey
from todori_core.languages.toolbox import Toolbox

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
    Deno(),
    Go(),
    Rust(),
    Php(),
    Ruby(),
    Jvm(),
    DotNet(),
    Cpp(),
    Elixir(),
)

TOOLBOX = Toolbox(
    [tool for language in LANGUAGES for tool in language.tools],
    [*(language.commands for language in LANGUAGES), system.COMMANDS],
)
TOOLS = TOOLBOX.tools
PROGRAM_FOLDERS = [folder for language in LANGUAGES for folder in language.program_folders]

# All that lies in one of these serves the tests, in any language: helpers, fixtures and snapshots.
_TEST_FOLDERS = {
    "test",
    "tests",
    "__tests__",
    "spec",
    "e2e",
    "testdata",
    "__snapshots__",
    "__mocks__",
    "__fixtures__",
}
# For a file in none of the languages above.
_USUAL_TEST_FILES = ("*.snap", "*.bats", "t/*.t", "test_*.*", "*[._]test.*", "*_spec.*")
_NO_CODE = (".md", ".txt", ".json", ".yaml", ".yml", ".toml", ".ini", ".html", ".xml", ".csv")


def language_of(path: str) -> Language | None:
    for language in LANGUAGES:
        if path.endswith(language.extensions):
            return language
    return None


def language_of_tool(name: str) -> Language | None:
    for language in LANGUAGES:
        if any(tool.name == name for tool in language.tools):
            return language
    return None


def manifest_kind(path: str) -> tuple[Language, ManifestReader] | None:
    """The language and the reader of a manifest, or None for any other file."""
    if "node_modules" in path.split("/"):
        return None
    for language in LANGUAGES:
        if reader := language.manifest_reader(path):
            return language, reader
    return None


def configured_parts(path: str) -> tuple[str, ...] | None:
    """The parts of this file that set up a check: none named for all of it, and None for another file."""
    for language in LANGUAGES:
        for pattern, parts in language.configuration.items():
            if PurePosixPath("/", path).match(pattern):
                return parts
    return None


def find_apps(survey: Survey) -> list[App]:
    return [app for language in LANGUAGES for app in language.find_apps(survey)]


def feeds_generator(path: str) -> bool:
    """Whether a tool generates other files from this one, which belong in the same commit."""
    patterns = [pattern for language in LANGUAGES for pattern in language.generator_sources]
    return any(PurePosixPath(path).match(pattern) for pattern in [*patterns, *system.GENERATOR_SOURCES])


def belongs_to_tests(path: str) -> bool:
    """Whether the file is a test, or only there for the tests."""
    if any(language.is_in_product_folder(path) for language in LANGUAGES):
        return False
    if not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1]):
        return True
    if any(language.is_in_test_folder(path) for language in LANGUAGES):
        return True
    if language := language_of(path):
        return language.is_test_file(path)
    return not path.endswith(_NO_CODE) and any(map(PurePosixPath(path).match, _USUAL_TEST_FILES))
