"""Handing an event to its handler, and failing safely."""

import importlib
import json
import re
import sys

from todori_core.hooks.answers import decision

_WORKER_CALL = rb'"(?:agent_type|subagent_type)"\s*:\s*"todori:ae-'


def respond(event: str, raw: bytes) -> str:
    folder = None
    try:
        payload = json.loads(raw)
        folder = payload.get("cwd")
        handler = importlib.import_module(f"todori_core.hooks.{event.replace('-', '_')}")
        answer = handler.handle(payload)
    except Exception as error:
        failure = _report(event, error, folder)
        print(f"todori: the {event} hook failed: {failure}", file=sys.stderr)
        guarding = event == "pre-tool-use" and re.search(_WORKER_CALL, raw)
        answer = (
            decision("deny", f"Todori's guard failed, so this is refused: {failure}") if guarding else None
        )
    return json.dumps(answer) if answer else ""


def _report(event: str, error: Exception, folder: str | None) -> str:
    """Log the error, and say what it was. The guard must refuse even if the log cannot be loaded."""
    try:
        from todori_core.errors import TodoriError
        from todori_core.workspace.log import report_unexpected

        unexpected = report_unexpected(f"hook {event}", error, folder)
    except Exception:
        return type(error).__name__
    return str(error if isinstance(error, TodoriError) else unexpected)
