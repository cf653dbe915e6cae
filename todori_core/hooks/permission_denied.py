"""Auto mode has refused a call."""

from todori_core.hooks.answers import Payload
from todori_core.workers.roles import worker_named


def handle(payload: Payload) -> None:
    if agent := worker_named(payload.get("agent_type")):
        from todori_core.hooks.guarding import after_denial

        after_denial(payload, agent)
