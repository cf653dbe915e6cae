"""What `show`, the sprint's summary and a proposal say of the bill."""

import json

import pytest

from tests.audit.helpers import FINDING
from tests.support.calculator import DOUBLE
from tests.support.team import approves, builds

REQUEST = {
    "input_tokens": 1,
    "cache_creation_input_tokens": 20,
    "cache_read_input_tokens": 3_000,
    "output_tokens": 400,
}


def report_usage(conversation, tmp_path, *, dollars):
    """Each worker makes two requests. With `dollars`, the hooks module reports it and a relay's request."""
    transcript, hook = tmp_path / "worker.jsonl", conversation.hook
    blocks = [{"type": "assistant", "message": {"id": name, "usage": REQUEST}} for name in ("a", "b", "b")]
    transcript.write_text("".join(f"{json.dumps(block)}\n" for block in blocks))

    def reporting(event, **payload):
        if event != "subagent-stop":
            return hook(event, **payload)
        answer = hook(event, **payload, agent_transcript_path=str(transcript))
        if dollars:
            usage = {kind: 2 * count for kind, count in REQUEST.items()} | {"dollars": dollars}
            hook("billed", agent_id=payload["agent_id"], usage=usage, relay=REQUEST | {"dollars": 0.01})
        return answer

    conversation.hook = reporting


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_a_summary_covers_its_sprint_and_show_covers_the_ticket(quick, tmp_path):
    report_usage(quick, tmp_path, dollars=0.25)
    said = quick.execute()
    assert "1 built, 0 blocked. $0.78, 30,789 tokens billed" in said
    assert ["builder", "2", "40", "6,000", "800", "$0.25"] in rows(said)
    assert ["relay", "3", "60", "9,000", "1,200", "$0.03"] in rows(said)

    quick.team.reviewer = FINDING
    quick.review()
    quick.step("review", "--send-back")
    quick.team.reviewer, quick.team.builder = approves("calc.py"), builds({"calc.py": DOUBLE + "# capped\n"})
    assert "$0.78, 30,789 tokens billed" in quick.execute()
    assert ["audit", "2", "40", "6,000", "800", "$0.25"] in rows(quick.repo.run("show", "T1").stdout)
    assert quick.repo.json("show", "T1")["bill"]["total"]["dollars"] == pytest.approx(7 * 0.26)


@pytest.mark.parametrize(("dollars", "expected"), [(0.25, "$1.56 (62k tokens billed)"), (None, "41k tokens")])
def test_a_proposal_expects_what_earlier_stories_were_billed(quick, tmp_path, dollars, expected):
    repo = quick.repo
    for title in ("Halve a number", "Square a number"):
        repo.run("add", title, "-c", "one", "-c", "two")
    assert "cost unknown until a story has been built and billed here" in repo.run("sprint").stdout
    assert repo.json("sprint")["expected_bill"] is None

    report_usage(quick, tmp_path, dollars=dollars)
    assert ("$" in quick.execute()) == bool(dollars)
    proposal = repo.run("sprint").stdout
    assert f"expected cost {expected}" in proposal and "going by 1 story built here" in proposal


def test_context_sizes_are_never_taken_for_a_bill(quick):
    quick.execute()
    quick.repo.run("add", "Halve a number")
    assert "No bill was recorded" in quick.repo.run("show", "T1").stdout
    assert quick.repo.json("show", "T1")["bill"] is None
    assert quick.repo.json("sprint")["expected_bill"] is None
