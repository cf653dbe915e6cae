"""Asking Todori what it makes of a few files, with none of their tools."""

from tests.support.repository import Repository
from todori_core.checks import variants
from todori_core.checks.change import Source
from todori_core.checks.reading import Reading
from todori_core.languages.reports import Report
from todori_core.languages.table import language_of, manifest_kind
from todori_core.workers.shell.workbench import Bounds, decide


def source_of(path, text):
    language = language_of(path)
    return Source(path, text.encode(), language, language.place_of(path, lambda _: text.encode()))


def emptied(path, text):
    source, edits = source_of(path, text), []
    for number, function in enumerate(source.language.find_functions(source.root)):
        edits += source.language.empty(path, function, number)
    return variants.edited(source, edits).decode()


def declared(path, text):
    """What the user would be asked to approve."""
    _, read = manifest_kind(path)
    return {f"{found.name} {found.source}".strip() for found in read(text) if found.name}


def reading_of(root, tool, files, output="", exit_code=1, started=0):
    Repository(root).write({path: text.encode() for path, text in files.items()})
    reading = Reading()
    reading.add(Report(tool, exit_code, output, root, ".", root / "report", started))
    return reading


def verdicts(root, checks, commands):
    bounds = Bounds(root, root.parent / "users", list(checks), [], [])
    return {command: decide(command, root, bounds).verdict for command in commands}
