"""The audit replaces its own lines in the review memo, and no others."""

import pytest

from todori_core.memory.review_memo import TITLE, replace_own_lines

FIRST = [TITLE, "", "## Verdicts", "- T1 failed: Save — no test", "- T2 passed: List"]
SECOND = [TITLE, "", "## Verdicts", "- T1 passed: Save"]


@pytest.fixture
def memo(tmp_path):
    return tmp_path / "memo.md"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("is_recorded", [True, False], ids=["today's", "of 0.1.0"])
def test_notes_outlast_a_new_audit_and_the_wipe(memo, newline, is_recorded):
    if is_recorded:
        replace_own_lines(memo, FIRST, 4096)
    edited = ["Prices are cents.", *FIRST[:4], "  Ask the shop first.", FIRST[4], "- Größe counts"]
    memo.write_text("\n".join(edited), encoding="utf-8-sig", newline=newline)
    notes = ["Prices are cents.", "", "  Ask the shop first.", "- Größe counts"]

    for _ in range(2):
        replace_own_lines(memo, SECOND, 4096)
        assert memo.read_text().splitlines() == [*notes, "", *SECOND]
    replace_own_lines(memo, [], 4096)
    assert memo.read_text().splitlines() == notes


def test_an_edited_verdict_is_a_note_and_long_notes_are_never_cut(memo):
    replace_own_lines(memo, FIRST, 4096)
    memo.write_text(memo.read_text().replace("no test", "my fault " * 500 + "!"))
    replace_own_lines(memo, SECOND, 4096)
    assert memo.read_text() == f"- T1 failed: Save — {'my fault ' * 500}!\n"
