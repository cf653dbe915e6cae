"""What keeps an application from being seen, and is no defect of a ticket's."""

import os
import re

from todori_core.errors import TodoriError
from todori_core.text import one_line

SETTINGS_FILE = ".todori/config.toml"
MEND_START = f"Mend that, or give the app what it lacks under [dev_variables] in {SETTINGS_FILE}."
# As SQLite, PostgreSQL, MySQL and Prisma say it.
MISSING_TABLE = re.compile(
    r"no such (table|column)|(relation|column) \S+ does not exist|Table \S+ doesn't exist|Unknown column"
    r"|does not exist in the current database"
)
_LONGEST = 400
_TRACEBACK = "Traceback (most recent call last):"
# How Node, Ruby, PHP, Java, Elixir and Go begin the line that names an exception.
_EXCEPTION = re.compile(r"(Error|Exception)( \[\w+\])?(:| \(|\)$)|\*\* \(|^panic: |SQLSTATE\[")


class SetUpError(TodoriError):
    """The application, its database or the browser is not ready. `next_step` is the mend.

    `output` is all that the failing command printed, with secrets hidden.
    """

    def __init__(self, cause: str, next_step: str, output: str = "") -> None:
        super().__init__(cause, next_step)
        self.output = output


class DataError(SetUpError):
    """The command that migrates or seeds has failed."""


def failure_of(what_happened: str, output: str, mend: str) -> SetUpError:
    """The trouble of a command that has failed, in the command's own words."""
    said = exception_in(output) or one_line(" ".join(output.strip().splitlines()[-3:]), _LONGEST)
    cause = f"{what_happened}: {said}" if said else what_happened
    return SetUpError(cause.removesuffix(".") + ".", mend, output)


def with_sandbox_advice(mend: str) -> str:
    """Claude Code's sandbox may let no port be opened, and as a rule no browser start."""
    if not os.environ.get("SANDBOX_RUNTIME"):
        return mend
    return (
        f"{mend} If the sandbox is why, run `todori review` in your own terminal, then /todoist-review again."
    )


def exception_in(output: str) -> str:
    """The exception that a server's output reports, on one line. Empty if there is none."""
    if _TRACEBACK in output:
        return one_line(_end_of_traceback(output.rpartition(_TRACEBACK)[2]), _LONGEST)
    for line in output.splitlines():
        # Node first quotes the source that throws.
        if _EXCEPTION.search(line) and not line.lstrip().startswith(("throw ", "at ", "raise ")):
            return one_line(line, _LONGEST)
    return ""


def _end_of_traceback(traceback: str) -> str:
    """The first line after the frames. Python draws a bar before each line of an exception in a group."""
    for line in traceback.splitlines()[1:]:
        text = line.strip().removeprefix("| ") if line.lstrip().startswith("| ") else line
        if text.strip() and not text[0].isspace():
            return text
    return ""
