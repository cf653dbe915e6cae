"""What the benchmark charges for a request."""

import pytest

from benchmarks.bill.prices import charges_for
from tests.support.model import Exchange
from tests.support.model_request import Request, byte_size


def text(words, *, marked=False):
    block = {"type": "text", "text": words}
    if marked:
        block["cache_control"] = {"type": "ephemeral"}
    return block


def tokens(*words):
    return sum(byte_size(text(each)) for each in words) / 4


def exchange(*blocks, model="claude-opus-5", account="1"):
    system = [text(f"x-anthropic-billing-header: {account}"), text("prompt", marked=True)]
    body = {"model": model, "system": system, "messages": [{"role": "user", "content": list(blocks)}]}
    return Exchange(Request(body), [text("reply")])


def test_a_conversation_reads_what_its_last_request_wrote():
    first, second = charges_for(
        [exchange(text("one", marked=True)), exchange(text("one"), text("two", marked=True), account="2")]
    )
    assert (first.read, first.written) == (0, tokens("prompt", "one"))
    assert (second.read, second.written) == (tokens("prompt", "one"), tokens("two"))
    assert second.dollars == pytest.approx(
        (second.read * 0.2 + second.written * 5 + second.output * 20) / 1e6
    )


def test_a_shared_start_counts_only_up_to_a_mark():
    briefs = [exchange(text("rules"), text(story, marked=True)) for story in ("T1", "T2")]
    assert charges_for(briefs)[1].read == tokens("prompt")


def test_each_model_has_a_cache_of_its_own():
    exchanges = [exchange(text("one", marked=True), model=model) for model in ("opus", "haiku")]
    assert charges_for(exchanges)[1].read == 0


def test_an_unknown_model_is_not_free():
    (charge,) = charges_for([exchange(text("one"), model="other")])
    with pytest.raises(LookupError, match="No price is known for other"):
        assert charge.dollars
