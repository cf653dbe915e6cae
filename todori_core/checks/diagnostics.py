"""Reading failures out of a tool's text, in a form that survives lines moving."""

import re

from todori_core.checks.results import Failure
from todori_core.languages.language import Language
from todori_core.languages.reports import path_from_root
from todori_core.text import one_line

# Frameworks give their pages names such as app/(shop)/[id]/+page.ts.
_POSITION = re.compile(
    r"(?<![\w./@+$-])((?:[\w./@+$-]|(?<=/)\([\w.-]+\)(?=/)|(?<=/)\[+[\w.=-]+\]+)+\.[A-Za-z]\w*)"
    r"(?::|\(|\", line )(\d+)"
)
_SVELTE_WARNING = re.compile(r"(?m)^.+:\d+:\d+\nWarn: .*")
_VOLATILE = re.compile(
    r"""(?:(?<=[\w)]):\d+)+\b | \(\d+[,:]\ ?\d+\) | \blines?\ \d+ | ^\W*\d+\ *[|│:] | \b0x[0-9a-f]+
    | \d{4}-\d\d-\d\d[T\ _]?[\d:._Z+-]* | \b\d\d?:\d\d[\d:.]* | \b[0-9a-f]{8}[0-9a-f-]*\b
    | \b\d+(?:\.\d+)?\ ?(?:[mµn]?s|sec(?:ond)?s?|[kM]i?B)\b | \d+\.\d+ | \d+% | \b\d{5,}\b
    | \b\d+\ (?:pass|fail|error|warning|problem|issue|test|file|example|assertion|run|skip|total|check)\w*
    | (?:/private)?/(?:tmp|var/folders)/\S+""",
    re.VERBOSE | re.IGNORECASE,
)
_HARMLESS = re.compile(
    r"^\W*$|^\s*(?:[✓✔√]|ok\b|pass(?:ed)?\b|at |> |\$ |npm (?:err|warn|notice)"
    r"|(?:blocking|updating|downloading|downloaded|checking|compiling|finished) )"
    r"|^(?!\W*(?:fail|error|not ok|expected)).*\s(?:ok|passed)\W*$",
    re.IGNORECASE,
)
ALARMING = re.compile(r"fail|error|not ok", re.IGNORECASE)


def diagnostics(language: Language, output: str, folder: str) -> list[Failure]:
    """Every diagnostic in a form that the language knows."""
    failures = []
    for diagnostic in language.read_diagnostics(output):
        path, message = path_from_root(folder, diagnostic.path), one_line(diagnostic.message, 500)
        steady = re.sub(r"\blines? \d+|:\d+:\d+|\(\d+:\d+\)|\(\d+ > \d+\)|\[\*\] ", "", message)
        failures.append(Failure(f"{path}: {steady}", path, diagnostic.line, message))
    return failures


def unknown_lines(output: str, folder: str) -> list[Failure]:
    """For any other tool, each line that is not plainly good news stands for a failure."""
    failures = []
    for line in (_SVELTE_WARNING.sub("", output) if "\nError: " in output else output).splitlines():
        if not _HARMLESS.search(line) or (ALARMING.search(line) and re.search(r"\d+ passed", line)):
            path, number = position(line, folder)
            failures.append(Failure(normalised(line), path, number, one_line(line, 300)))
    return failures


def position(text: str, folder: str) -> tuple[str, int | None]:
    """The first place in the project that the text names."""
    for match in _POSITION.finditer(text):
        if not match[1].startswith("/") and "node_modules" not in match[1]:
            return path_from_root(folder, match[1]), int(match[2])
    return "", None


def normalised(text: str) -> str:
    return " ".join(_VOLATILE.sub("#", text[:1000]).split())
