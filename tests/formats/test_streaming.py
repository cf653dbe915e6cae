"""Files are read in pieces. Where a piece ends makes no difference."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from todori_core.formats import markdown_blocks

LINES = ["- [ ] a", "  - b", "2. c", "# H", "  ## H", "text", "===", "---", "", "```", "  ```", "<!--", "-->"]


@given(st.lists(st.sampled_from(LINES), max_size=14), st.integers(1, 4))
def test_markdown_in_windows_of_any_size(lines, size):
    whole = list(markdown_blocks.marked(iter(lines)))
    with patch.object(markdown_blocks, "_WINDOW", size):
        assert list(markdown_blocks.marked(iter(lines))) == whole


def test_a_fault_far_into_a_file_has_its_line(refused):
    start = "- [ ] A task with some words\n" * 5000
    assert "line 5001: git left" in refused("a.md", f"{start}<<<<<<< HEAD\n")
    assert "line 5001: this is not UTF-8" in refused("a.md", start.encode() + b"\xff")
