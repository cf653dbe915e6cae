import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from todori_core.workers import receipts
from todori_core.workers.receipts import Citation, Finding, Location, ReceiptError, Work

ROOT = "/home/someone/my shop"
DECORATIONS = [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
    lambda text: f"```text\n{text}\n```",
    lambda text: "\n".join(f"- `{line}`" for line in text.split("\n")),
    lambda text: f"I have read the code and traced it.\n\n## Receipt\n{text}",
    lambda text: "\n".join(f"{n}. _{line}_" for n, line in enumerate(text.split("\n"))),
    lambda text: re.sub(r"shop/\w+\.py:\d+(?= |$)", r"[\g<0>](somewhere#L1)", text, flags=re.MULTILINE),
    lambda text: text.replace("shop/", f"{ROOT}/shop/"),
    lambda text: text.replace("shop/", "./shop/").replace("—", "-"),
    lambda text: text.replace("🔴 ", "").replace("🟡 ", ""),  # the host tells its agents to avoid emoji
]


@pytest.mark.parametrize("decorate", DECORATIONS)
def test_decoration_makes_no_difference(decorate):
    found = "Defs:\nshop/cart.py:12 — add_item\nRefs:\nshop/my api.py:40 — post\n1 defs, 1 refs."
    assert receipts.parse_locations(decorate(found), ROOT) == [
        Location("Defs", "shop/cart.py", 12, "add_item"),
        Location("Refs", "shop/my api.py", 40, "post"),
    ]
    built = "shop/cart.py:12-18 — reject negatives\ncontract: add(**options) is idempotent\nverified: ok"
    work = Work("done", "", ["shop/cart.py — reject negatives"], ["add(**options) is idempotent"])
    assert receipts.parse_builder(decorate(built), ROOT) == work
    made = "files: 1 | new: 1 | edit: 0 | delete: 0\nshop/list.py — new store\nsummary: saved — per user"
    assert receipts.parse_architect(decorate(made), ROOT).changes == ["shop/list.py — new store"]
    judged = "ok 1 shop/cart.py:14\nshop/cart.py:20: 🔴 bug: no tax.\nshop/api.py:3: 🟡 risk: a bug: slow."
    verdict = receipts.parse_verdict(decorate(judged), ROOT, 2)
    assert verdict.citations == [Citation(1, "shop/cart.py", 14)]
    assert verdict.findings == [
        Finding("bug", "shop/cart.py", 20, "no tax."),
        Finding("risk", "shop/api.py", 3, "a bug: slow."),
    ]


@pytest.mark.parametrize(
    "message",
    [
        "I traced a.py:5 and found no issues.\n✅ ok 1: a.py:5.\n_No issues found._",
        "ok 1 — a.py:L5: the button raises an exception\nNo issues!",
        "OK criterion 1 a.py:5:3 (partial_sum)\nFindings:\n- a.py:6 — 🟡 **risk**: slow",
    ],
)
def test_a_pass_as_models_write_it(message):
    [citation] = receipts.parse_verdict(message, ROOT, 1).citations
    assert citation[:3] == (1, "a.py", 5)


def test_prose_is_kept_and_decides_nothing():
    verdict = receipts.parse_verdict("Here is my assessment:\nok 1 a.py:1\nÇa ne marche pas.", ROOT, 1)
    assert (verdict.bugs, verdict.prose) == ([], ["Here is my assessment:", "Ça ne marche pas."])


@pytest.mark.parametrize(
    "answers",
    ["ok C1 meant\nok C2 meant", "- **ok C2**: meant\nOK concern c1 — meant", "ok C1, C2 meant"],
)
def test_concerns_as_models_accept_them(answers):
    assert receipts.parse_verdict(f"ok 1 a.py:1\n{answers}", ROOT, 1, 2).accepted == {1: "meant", 2: "meant"}


@pytest.mark.parametrize("line", ["a.py:5-6: add it", "a.py: add it", "a.py (new) - add it", "a.py:5 add it"])
def test_a_change_as_models_write_it(line):
    assert receipts.parse_builder(f"{line}\nVerified: OK ✅", ROOT).changes == ["a.py — add it"]


@pytest.mark.parametrize("decorate", DECORATIONS)
@pytest.mark.parametrize("label", ["blocked:", "**Blocked:**", "**blocked**:", "*blocked:*", "__BLOCKED__:"])
@pytest.mark.parametrize("parse", [receipts.parse_builder, receipts.parse_architect])
def test_a_question_is_kept_whole_however_it_is_decorated(parse, label, decorate):
    work = parse(decorate(f"{label} Which currency?\nThe ticket names two."), ROOT)
    assert (work.outcome, work.detail) == ("blocked", "Which currency? The ticket names two.")


def test_a_question_keeps_the_marks_around_its_code():
    assert (
        receipts.parse_builder("blocked: may I run `make proto`?", ROOT).detail == "may I run `make proto`?"
    )


@pytest.mark.parametrize("message", ["blocked:", "a.py:1 — x\nblocked: none\nverified: ok"])
def test_a_question_that_is_none_is_sent_back(message):
    with pytest.raises(ReceiptError, match="blocked"):
        receipts.parse_builder(message, ROOT)


def test_the_other_answers():
    assert receipts.parse_locations("No match.", ROOT) == []
    assert receipts.parse_builder("too-big. split: a.py, b.py, c.py", ROOT).outcome == "too-big"
    assert receipts.parse_builder("a.py:1 — x\nverified: mismatch @ a.py:14", ROOT).outcome == "mismatch"
    assert receipts.parse_architect("too-small. use ae-builder", ROOT).outcome == "too-small"


def test_a_change_is_cut_to_ten_words():
    work = receipts.parse_builder(f"a.py:1 — {'word ' * 30}\nverified: ok", ROOT)
    assert work.changes == ["a.py — " + " ".join(["word"] * 10)]


@pytest.mark.parametrize(
    ("parse", "message"),
    [
        (receipts.parse_locations, "Read-only. Spawn ae-builder."),
        (receipts.parse_builder, "All done, the tests pass."),
        (receipts.parse_builder, "verified: ok"),
        (receipts.parse_builder, "a.py:1 — x\nnot verified: ok"),
        (receipts.parse_architect, "a.py — x\nsummary: done"),
        (receipts.parse_architect, "files: 1 | new: 1 | edit: 0 | delete: 0\na.py — x"),
    ],
)
def test_what_is_not_a_receipt(parse, message):
    with pytest.raises(ReceiptError):
        parse(message, ROOT)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "ok 1\nNo issues.",
        "ok 1 a.py\nNo issues.",
        "not ok 1 a.py:1\nNo issues.",
        "ok 1 a.py:1\nNo 🔴 findings.",
        "ok 1 a.py:1\nok 2 a.py:1\nNo issues.",
        "ok 1 a.py:1\nok C1 there is none",
        "a.py:1: 🟡 risk: criterion 1 may be unmet.",
    ],
)
def test_what_is_not_a_pass(message):
    with pytest.raises(ReceiptError):
        receipts.parse_verdict(message, ROOT, 1)


pieces = st.sampled_from(
    ["ok 1 a.py:1", "No issues.", "a.py:2: ", "🟡 risk: ", "❓", "```", "\n", " ", "- ", "x" * 700]
)
messages = st.lists(pieces | st.text(max_size=8), max_size=10).map("".join)


@given(messages, messages)
def test_a_red_mark_anywhere_is_never_a_pass(before, after):
    with contextlib.suppress(ReceiptError):
        assert receipts.parse_verdict(f"ok 1 a.py:1\n{before}🔴{after}\nNo issues.", ROOT, 1).bugs


@given(messages)
def test_a_pass_always_has_evidence_for_every_criterion(message):
    with contextlib.suppress(ReceiptError):
        verdict = receipts.parse_verdict(message, ROOT, 1)
        assert verdict.bugs or {citation.criterion for citation in verdict.citations} == {1}


ANSWERS = ["ok 1 a.py:1", "ok 2 a.py:2 t.py::test_it", "ok C1 it is meant", "ok C2 so is this"]
PROSE = st.lists(st.text(st.characters(categories=["L", "Zs"]), max_size=30), max_size=3)


@given(st.permutations(ANSWERS), st.integers(0, len(ANSWERS)), PROSE, st.sampled_from(DECORATIONS))
def test_a_verdict_passes_just_when_it_answers_everything(answers, count, prose, decorate):
    message = decorate("\n".join([*prose, *answers[:count], *prose]))
    if count < len(ANSWERS):
        with pytest.raises(ReceiptError, match="has neither"):
            receipts.parse_verdict(message, ROOT, 2, 2)
    else:
        verdict = receipts.parse_verdict(message, ROOT, 2, 2)
        assert sorted(verdict.citations) == [Citation(1, "a.py", 1), Citation(2, "a.py", 2, "t.py::test_it")]
        assert verdict.accepted == {1: "it is meant", 2: "so is this"}


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("`calc.py:2`: 🔴 bug: `return total` is early", "`return total` is early"),
        ("`calc.py:2: 🔴 bug: it returns early`", "it returns early"),
    ],
)
def test_code_in_a_finding_stays_marked(line, text):
    [finding] = receipts.parse_verdict(line, "/project", 1).findings
    assert (finding.path, finding.line, finding.text) == ("calc.py", 2, text)
