"""The commands of every language, in one table."""

from todori_core.workspace.toolchains import (
    cargo_commands,
    go_commands,
    node_commands,
    other_commands,
    python_commands,
)

SYSTEM = other_commands.COMMANDS
LANGUAGES = (
    python_commands.COMMANDS,
    node_commands.COMMANDS,
    cargo_commands.COMMANDS,
    go_commands.COMMANDS,
    SYSTEM,
)
