from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.workspace.system import INSTALLED_IN


@click.command("relay", hidden=True)
@json_option
def command() -> None:
    """Print /todoist-execute from its first paragraph about NEXT lines on, which /todori-do includes."""
    skill = Path(INSTALLED_IN, "skills", "todoist-execute", "SKILL.md").read_text(encoding="utf-8")
    start = skill.rindex("\n\n", 0, skill.index("NEXT"))
    relay = skill[start:].strip()
    emit(relay, relay)
