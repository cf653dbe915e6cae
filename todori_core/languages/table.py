"""The languages. A new one is a module and a line here."""

from todori_core.languages.go import Go
from todori_core.languages.javascript import JavaScript
from todori_core.languages.language import Language
from todori_core.languages.python import Python
from todori_core.languages.rust import Rust

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
    Go(),
    Rust(),
)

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


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.extensions)), None)


def language_of_runner(tool: str) -> Language | None:
    return next((language for language in LANGUAGES if tool in language.runners), None)


def belongs_to_tests(path: str) -> bool:
    """Whether the file is a test, or only there for the tests."""
    language = language_of(path)
    in_test_folder = not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
    return in_test_folder or path.endswith(".snap") or bool(language and language.is_test_file(path))
