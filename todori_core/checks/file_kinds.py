"""Which files are source code, and whether any check looks at one."""

from collections.abc import Iterable

from todori_core.languages.check import Check
from todori_core.languages.javascript.package import MANAGERS
from todori_core.languages.language import Language
from todori_core.languages.table import LANGUAGES, language_of, language_of_tool, manifest_kind

_DOCUMENTS = (
    ".md",
    ".mdx",
    ".markdown",
    ".rst",
    ".txt",
    ".adoc",
    ".pdf",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
)
_ALSO_CHECKED = tuple(extension for language in LANGUAGES for extension in language.also_checked)
_OTHER_SOURCE = (
    *(".erl", ".swift", ".m", ".dart"),
    *(".zig", ".lua", ".pl", ".hs", ".clj", ".r", ".jl", ".sh", ".ps1"),
)


def is_document(path: str) -> bool:
    name = path.rpartition("/")[2]
    is_plain_name = name.isupper() and "." not in name  # LICENSE, CHANGES
    return is_plain_name or (name.lower().endswith(_DOCUMENTS) and name != "CMakeLists.txt")


def is_source(path: str) -> bool:
    return bool(language_of(path)) or path.lower().endswith((*_ALSO_CHECKED, *_OTHER_SOURCE))


def has_code(paths: Iterable[str]) -> bool:
    """Whether a product has been begun among these files: one of them is source code, or a manifest."""
    return any(is_source(path) or manifest_kind(path) for path in paths if not path.startswith("."))


def is_covered(path: str, checks: list[Check]) -> bool:
    """A command of the user's own is taken to cover all that lies in its folder."""
    for check in checks:
        if check.missing or not (check.folder == "." or path.startswith(f"{check.folder}/")):
            continue
        languages = _languages_of(check)
        if not languages:
            return True
        if any(path.endswith((*language.extensions, *language.also_checked)) for language in languages):
            return True
    return False


def _languages_of(check: Check) -> list[Language]:
    """Those whose tools it runs. A package's script counts as JavaScript, whatever it runs."""
    languages = [language_of_tool(step.tool) for step in check.pinned or check.steps]
    if check.command.partition(" ")[0] in MANAGERS:
        languages.append(language_of("script.js"))
    return [language for language in languages if language]
