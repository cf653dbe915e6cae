"""A saved browser state. It holds secrets, so none of its values may reach a report or a brief."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from todori_core.app.trouble import SetUpError
from todori_core.workspace.files import read_text

MAX_BYTES = 5_000_000
SHORTEST_SECRET = 6
_LOOPBACK = ("localhost", "127.0.0.1", "::1", "[::1]")


@dataclass(frozen=True)
class Login:
    cookies: list[dict[str, Any]]
    origins: list[dict[str, Any]]

    @classmethod
    def read(cls, path: Path) -> "Login":
        try:
            state = json.loads(read_text(path, MAX_BYTES))
            login = cls(state["cookies"], state.get("origins", []))
            login.on("http://localhost")
        except (ValueError, KeyError, TypeError, AttributeError):
            raise SetUpError(
                f"browser_state, {path.name}, is not a Playwright storage state.", "Save it again."
            ) from None
        return login

    def on(self, origin: str) -> dict[str, Any]:
        """It was saved against the user's own dev server, whose port is not ours."""
        cookies = [
            {**cookie, "domain": urlsplit(origin).hostname} if cookie["domain"] in _LOOPBACK else cookie
            for cookie in self.cookies
        ]
        local = [item for item in self.origins if urlsplit(item["origin"]).hostname in _LOOPBACK]
        moved = [{**item, "origin": origin} for item in local[:1]]
        return {
            "cookies": cookies,
            "origins": [*moved, *(item for item in self.origins if item not in local)],
        }

    def hidden_in(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    @cached_property
    def _secrets(self) -> list[str]:
        """The longest first, since one may hold another."""
        values = [
            value for value in _strings([self.cookies, self.origins]) for value in (value, unquote(value))
        ]
        # A stored value is often JSON, of which a page may log any part.
        parts = [part for value in values for part in re.findall(r"[\w+/.@=-]{12,}", value)]
        secrets = {form for value in [*values, *parts] for form in (value, quote(value, safe=""))}
        return sorted((secret for secret in secrets if len(secret) >= SHORTEST_SECRET), key=len, reverse=True)


def _strings(data: object) -> list[str]:
    if isinstance(data, dict):
        public = ("name", "domain", "path", "origin", "sameSite")
        return _strings([value for key, value in data.items() if key not in public])
    if isinstance(data, list):
        return [text for item in data for text in _strings(item)]
    return [data] if isinstance(data, str) else []
