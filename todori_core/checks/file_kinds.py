"""Which files are source code, and whether any check looks at one."""

from todori_core.languages.check import Check
from todori_core.languages.table import LANGUAGES, language_of
from todori_core.workspace.toolchains.node_package import MANAGERS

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
_COMPONENTS = (".vue", ".svelte", ".astro")  # JavaScript's tools check these too
_OTHER_SOURCE = (
    *(".java", ".kt", ".scala", ".cs", ".fs", ".rb", ".php", ".ex", ".exs", ".erl", ".swift", ".m", ".dart"),
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".zig", ".lua", ".pl", ".hs", ".clj", ".r", ".jl", ".sh", ".ps1"),
)


def is_document(path: str) -> bool:
    name = path.rpartition("/")[2]
    is_plain_name = name.isupper() and "." not in name  # LICENSE, CHANGES
    return is_plain_name or (name.lower().endswith(_DOCUMENTS) and name != "CMakeLists.txt")


def is_source(path: str) -> bool:
    return bool(language_of(path)) or path.lower().endswith((*_COMPONENTS, *_OTHER_SOURCE))


def is_covered(path: str, checks: list[Check]) -> bool:
    """A command of the user's own is taken to cover all that lies in its folder."""
    language = language_of(f"{path}.js" if path.endswith(_COMPONENTS) else path)
    for check in checks:
        if check.missing or not (check.folder == "." or path.startswith(f"{check.folder}/")):
            continue
        tools = {step.tool for step in check.pinned or check.steps if step.tool}
        if check.command.partition(" ")[0] in MANAGERS:
            tools.add("package-script")
        knowing = [other for other in LANGUAGES if not tools.isdisjoint(other.tools)]
        if not knowing or language in knowing:
            return True
    return False
