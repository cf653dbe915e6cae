"""The host is about to ask the user whether a call may run."""

from todori_core.hooks.answers import Answer, Payload
from todori_core.workers.roles import worker_named


def handle(payload: Payload) -> Answer | None:
    if agent := worker_named(payload.get("agent_type")):
        from todori_core.hooks.guarding import before_prompt

        return before_prompt(payload, agent)
    return None
