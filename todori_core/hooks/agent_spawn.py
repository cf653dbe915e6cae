"""From the hooks module: one of the four agents is about to start."""

from todori_core.hooks.answers import Answer, Payload
from todori_core.hooks.launching import start_worker
from todori_core.workers.roles import worker_named


def handle(payload: Payload) -> Answer | None:
    agent = worker_named(payload["subagent_type"])
    return start_worker(payload, agent) if agent else None
