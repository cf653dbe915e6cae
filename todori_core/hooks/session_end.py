"""SessionEnd: copy outside the repository what the conversation's last commands could not."""

from todori_core.hooks.answers import Payload
from todori_core.workspace.project import find_project
from todori_core.workspace.safekeeping import keeping


def handle(payload: Payload) -> None:
    keeping.catch_up(find_project(payload.get("cwd")))
