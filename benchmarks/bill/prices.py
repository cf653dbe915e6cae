"""The price of the requests that a scripted model has answered, with prompt caching."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tests.support.model import Exchange
from tests.support.model_request import Request, byte_size

BYTES_IN_A_TOKEN = 4
# The host opens each system prompt with a line for its own accounts. It is no part of the prompt.
ACCOUNTING_LINE = "x-anthropic-billing-header"


@dataclass(frozen=True)
class Rates:
    """Dollars for a million tokens."""

    cache_read: float
    cache_write: float
    output: float


# As Claude Code 2.1.358 reckons them.
RATES = {"haiku": Rates(0.01, 0.125, 0.5), "sonnet": Rates(0.10, 2.5, 10), "opus": Rates(0.20, 5, 20)}


@dataclass(frozen=True)
class Charge:
    """One request's tokens."""

    request: Request
    read: float
    written: float
    output: float

    @property
    def dollars(self) -> float:
        rates = rates_for(self.request.model)
        per_million = self.read * rates.cache_read + self.written * rates.cache_write
        return (per_million + self.output * rates.output) / 1_000_000


def rates_for(model: str) -> Rates:
    for family, rates in RATES.items():
        if family in model:
            return rates
    raise LookupError(f"No price is known for {model}. Add it to RATES.")


def charges_for(exchanges: list[Exchange]) -> list[Charge]:
    """Price each request, in order.

    The API stores a prompt up to each block that is marked with `cache_control`. A later request to the same
    model reads the longest stored prompt with which it starts, and is charged for writing the rest.
    """
    stored: set[str] = set()
    charges = []
    for request, reply in exchanges:
        digest = hashlib.sha256(request.model.encode())
        size = read = 0
        marked = []
        for block in _prompt_blocks(request):
            content = {key: value for key, value in block.items() if key != "cache_control"}
            digest.update(json.dumps(content, sort_keys=True).encode())
            size += byte_size(content)
            if digest.hexdigest() in stored:
                read = size
            if "cache_control" in block:
                marked.append(digest.hexdigest())
        stored.update(marked)
        tokens = [count / BYTES_IN_A_TOKEN for count in (read, size - read, byte_size(reply))]
        charges.append(Charge(request, *tokens))
    return charges


def _prompt_blocks(request: Request) -> Iterator[dict[str, Any]]:
    """The prompt in the order in which it is cached: tools, system prompt, messages."""
    yield from request.body.get("tools", [])
    for block in _as_blocks(request.body.get("system", [])):
        if not block["text"].startswith(ACCOUNTING_LINE):
            yield block
    for message in request.messages:
        yield from _as_blocks(message["content"])


def _as_blocks(content: str | list[dict[str, Any]]) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return content
