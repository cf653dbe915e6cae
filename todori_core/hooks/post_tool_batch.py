"""After a worker's calls, and every hook on them, have ended."""

from todori_core.hooks.answers import Payload
from todori_core.workers.roles import WRITERS, worker_named


def handle(payload: Payload) -> None:
    if worker_named(payload.get("agent_type")) in WRITERS:
        from todori_core.hooks.guarding import after_batch

        after_batch(payload)
