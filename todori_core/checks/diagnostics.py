"""Reading failures out of a tool's text, in a form that survives lines moving."""

import posixpath
import re
from collections.abc import Iterator

from todori_core.checks.results import Failure
from todori_core.text import one_line

NOT_FORMATTED = "not formatted"
_PATH = r"(?P<path>[^\s:][^:\n]*?\.\w+)"
_FORMS = [
    re.compile(form, re.MULTILINE)
    for form in (
        # rustc, and Ruff's long form
        rf"^(?P<message>(?!warning|note|help)\S.*)\n *--> {_PATH}:(?P<line>\d+):\d+$",
        # TypeScript
        rf"^{_PATH}\((?P<line>\d+),\d+\): (?P<message>error .*)",
        # Biome
        rf"^{_PATH}(?::(?P<line>\d+):\d+)? (?P<message>[\w/]+) [ A-Z]*━+\n\n +[×✖] (?P<more>.*)",
        # Ruff, mypy, Go, Cargo's short form and most others
        rf"^(?:vet: | *){_PATH}:(?:cell \d+:)?(?P<line>\d+)(?::\d+)*(?::| -) "
        r"(?!note:|warning)(?P<message>.+)",
        rf"^{_PATH}: (?P<message>error: .+)",
        # Prettier
        rf"^\[error\] {_PATH}: (?P<message>.+)",
        # Formatters: Ruff, Black, Prettier, rustfmt and gofmt
        rf"^(?:[Ww]ould reformat:? |\[warn\] (?!Code style)){_PATH}$",
        rf"^Diff in {_PATH}(?::| at line )(?P<line>\d+):$",
        r"^(?P<path>\S+\.go)$",
    )
]
_ESLINT_FILE = re.compile(
    r"^(?P<path>\S.*\.\w+)\n(?P<rows>(?: +\d+:\d+ .*\n?(?:[^/\n ].*\n)*)+)", re.MULTILINE
)
_ESLINT_ROW = re.compile(r"^ +(\d+):\d+ +(error|warning|Error:|Warning:) +(.*)", re.MULTILINE | re.IGNORECASE)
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


def diagnostics(output: str, folder: str) -> list[Failure]:
    """Every diagnostic in a form that we know."""
    found: dict[int, Failure] = {}
    for form in _FORMS:
        for match in form.finditer(output):
            parts = match.groupdict()
            message = " ".join(filter(None, [parts.get("message"), parts.get("more")])) or NOT_FORMATTED
            found.setdefault(match.start(), _diagnostic(folder, parts["path"], parts.get("line"), message))
    return [found[start] for start in sorted(found)] + list(_eslint(output, folder))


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
            return located(folder, match[1]), int(match[2])
    return "", None


def located(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def normalised(text: str) -> str:
    return " ".join(_VOLATILE.sub("#", text[:1000]).split())


def _diagnostic(folder: str, path: str, line: str | None, message: str) -> Failure:
    path, message = located(folder, path), one_line(message, 500)
    steady = re.sub(r"\blines? \d+|:\d+:\d+|\(\d+:\d+\)|\(\d+ > \d+\)|\[\*\] ", "", message)
    return Failure(f"{path}: {steady}", path, int(line) if line else None, message)


def _eslint(output: str, folder: str) -> Iterator[Failure]:
    warnings_fail = "too many warnings" in output
    for file in _ESLINT_FILE.finditer(output):
        for line, level, message in _ESLINT_ROW.findall(file["rows"]):
            if warnings_fail or level.lower().startswith("error"):
                yield _diagnostic(folder, file["path"], line, message)
