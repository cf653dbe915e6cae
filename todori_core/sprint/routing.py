"""Who builds a unit, and on which model."""

from pathlib import Path

from todori_core.languages.table import feeds_generator, manifest_kind
from todori_core.workers import roles
from todori_core.workers.ticket import Ticket

_NO_LOGIC = (".md", ".mdx", ".rst", ".txt", ".css", ".scss", ".json", ".toml", ".yaml", ".yml", ".ini", ".po")


def files_to_change(ticket: Ticket, definitions: list[str]) -> list[str]:
    return sorted({*ticket.planned_files, *definitions})


def needs_commands(ticket: Ticket, files: list[str]) -> bool:
    """Whether the work calls for running things: reproducing a bug, a generator, or an install."""
    if ticket.kind == "bug":
        return True
    return any(manifest_kind(path) or feeds_generator(path) for path in files)


def agent_for(root: Path, files: list[str]) -> str:
    """The builder takes edits to a few files that exist. With none known, something must be created."""
    small = 0 < len(files) <= roles.BUILDER_FILES and all((root / path).is_file() for path in files)
    return roles.BUILDER if small else roles.ARCHITECT


def builder_model(files: list[str]) -> str:
    no_logic = files and all(path.lower().endswith(_NO_LOGIC) for path in files)
    return "haiku" if no_logic else "sonnet"
