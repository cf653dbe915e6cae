"""Todori's own commands, by whether they change something."""

from todori_core.workers.shell.options import operands_of

NAMES = ("todori", "todori_core", "todori_core.__main__", "todori_core.cli.main")

_READING = (
    "checks", "walk", "show", "list", "status", "next", "graph", "plans", "coverage", "spec", "config",
    "config get", "config list", "todo get", "todo list", "",
)  # fmt: skip
# These change nothing either, but they stay up, reach further, or are of no use to a worker.
_HARMLESS = ("board", "completion", "doctor", "events", "todo", "verify")
_HARMLESS_WITH = {"backup": "--list", "import": "--dry-run", "ticket": "--dry-run", "pr": "--dry-run"}


def only_reads(arguments: list[str]) -> bool:
    asks_for_help = arguments[1:] in (["--help"], ["-h"])
    return asks_for_help or _subcommand(arguments) in _READING


def changes_something(arguments: list[str]) -> bool:
    """A subcommand that is not known here counts as one that does."""
    subcommand = _subcommand(arguments)
    if subcommand == "sprint":
        return "--apply" in arguments
    if subcommand in _HARMLESS_WITH and _HARMLESS_WITH[subcommand] in arguments:
        return False
    return not only_reads(arguments) and subcommand not in _HARMLESS


def _subcommand(arguments: list[str]) -> str:
    operands = operands_of(arguments)
    return " ".join(operands[: 2 if operands[:1] in (["config"], ["todo"]) else 1])
