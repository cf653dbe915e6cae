"""Reading a wish, as people type, paste and save one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from todori_core.errors import TodoriError
from todori_core.sprint.wishes import MAX_BYTES, TITLE_LENGTH, full_text, headline, typed_wish


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Show the total", "Show the total"),
        ("# Totals are wrong\n\nSince Monday.", "Totals are wrong"),
        ('Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 3', "KeyError: 3"),
        ("TypeError: x is undefined\n    at total (cart.js:3:1)", "TypeError: x is undefined"),
        ("It crashes:\n```text\npanic: nil map\n```", "panic: nil map"),
        ("word " * 30, " ".join(["word"] * 14) + "…"),
    ],
)
def test_the_title_is_the_line_that_says_something(text, title):
    assert headline(text) == title


@settings(max_examples=60)
@given(st.text(min_size=1).filter(str.strip))
def test_every_wish_has_a_short_title_on_one_line(text):
    title = headline(text)
    assert 0 < len(title) <= TITLE_LENGTH and "\n" not in title


@pytest.mark.parametrize("name", ["my bug.txt", "@my bug.txt", '@"my bug.txt"'])
def test_a_file_is_read_whatever_its_bom_line_ends_and_colours(tmp_path, name):
    (tmp_path / "my bug.txt").write_bytes(b"\xef\xbb\xbf\r\nIt \x1b[31mfails\x1b[0m\r\n  here\r\n")
    assert full_text(name, tmp_path) == "It fails\n  here"


def test_a_mentioned_file_is_added_if_no_workbench_has_it(repo):
    repo.write({"crash.log": "KeyError\n", "shot.png": b"\xff\xd8"})
    sentence = "See @crash.log, @shot.png and @README.md, says @ann"
    assert full_text(sentence, repo.root) == f"{sentence}\n\ncrash.log:\nKeyError"


@pytest.mark.parametrize("text", ["Fix cart.py", "Refactor.", "https://example.com/issues/1", "修复cart.py"])
def test_a_sentence_is_not_taken_for_a_missing_file(tmp_path, text):
    assert full_text(text, tmp_path) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b" \n", "is empty"), (b"\xff\xd8", "not UTF-8"), (b"a" * (MAX_BYTES + 1), "larger")],
    ids=["empty", "binary", "large"],
)
def test_a_file_that_holds_no_wish_is_refused(tmp_path, content, cause):
    (tmp_path / "wish").write_bytes(content)
    with pytest.raises(TodoriError, match=cause):
        full_text("wish", tmp_path)


@pytest.mark.parametrize(
    ("typed", "text", "kind"),
    [
        ("--bug It fails", "It fails", "bug"),
        ("It fails\n--bug", "It fails", "bug"),
        ("Add --bug to it", "Add --bug to it", "feature"),
    ],
)
def test_the_skill_takes_its_flag_at_either_end(typed, text, kind):
    wish = typed_wish(typed)
    assert (wish.text, wish.kind) == (text, kind)
