"""The structure that text has without Markdown's help: titles, lead-ins and one entry to a line."""

import re
from itertools import pairwise

from todori_core.planning.spec.blocks import Block
from todori_core.planning.spec.labels import starts_entry

# Levels below Markdown's six. A lead-in reaches only to the end of the list or paragraph that follows it.
NUMBERED_TITLE, CAPITALS, TITLE, LEAD_IN = 10, 20, 21, 22

_LONGEST_TITLE = 60
_SENTENCE_ENDS = tuple(".!?;。！？；")
_COLONS = (":", "：")
_SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d+)*)[.)]?[ \t]+(?=\S)")
_FIELD = re.compile(r"[^\W\d]\w*(?: \w+){0,2}(?:: |：)")
_LONE_TAG = re.compile(r"[ \t]*</?[\w-]+>[ \t]*")
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣–●○・][ \t]*")


def as_markdown(lines: list[str]) -> list[str]:
    """The same number of lines, with bullets and headings of other conventions in Markdown's spelling."""
    result: list[str] = []
    for line in lines:
        above = result[-1].strip() if result else ""
        if _LONE_TAG.fullmatch(line):
            line = ""  # Markdown would take the lines after <context> for HTML
        elif above and re.fullmatch(r"~{4,}|\^{4,}", line.rstrip()):
            line = "---"  # reStructuredText's underline, which would open a code block
        elif asciidoc := re.match(r"={1,6}(?= [^\s=])", line):
            line = "#" * asciidoc.end() + line[asciidoc.end() :]
        result.append(_BULLET.sub(r"\1- ", line))
    return result


def numbered_titles(lines: list[str]) -> dict[int, int]:
    """The level of each line such as "2. Requirements" that has text below it, by the line's number."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    depths = {}
    for index in filled:
        if number := _SECTION_NUMBER.match(lines[index]):
            depths[index] = number[1].count(".")
    in_lists = set()
    for index, below in pairwise(filled):
        if index in depths and below in depths and depths[below] == depths[index]:
            in_lists |= {index, below}
    levels: dict[int, int] = {}
    has_flush_text = False  # where all is indented, Markdown's lists say the same
    for index, below in pairwise(filled):
        follows_title = index in levels  # since lines count from 1, that is the line above
        starts_block = index == 0 or not lines[index - 1].strip() or follows_title
        if index not in depths or index in in_lists or not starts_block:
            continue
        if _is_title(lines[index].strip()) and not lines[below].strip()[0].islower():
            levels[index + 1] = NUMBERED_TITLE + min(depths[index], 5)
            has_flush_text = has_flush_text or not lines[below][0].isspace() or depths[index] > 0
    return levels if has_flush_text and len(levels) > 1 else {}


def item_blocks(lines: list[str], first_line: int) -> list[Block]:
    """A paragraph inside a list or a quotation, split where a line starts with a label."""
    blocks: list[Block] = []
    for line, text in enumerate(lines, first_line):
        _add_line(blocks, text, line, is_new=starts_entry(text))
    return blocks


def paragraph_blocks(lines: list[str], first_line: int, *, may_be_title: bool) -> list[Block]:
    """A paragraph at the top level, split into the titles and the entries that its lines are."""
    is_wrapped = _is_wrapped(lines)
    blocks: list[Block] = []
    for line, text in enumerate(lines, first_line):
        goes_on = bool(blocks) and is_wrapped and not blocks[-1].text.endswith(_SENTENCE_ENDS)
        if _is_title(text) and text.isupper() and not goes_on and not starts_entry(text):
            blocks.append(Block("lead-in", text, line, line, level=CAPITALS))
        elif _is_title(text) and text.endswith(_COLONS) and not goes_on and ". " not in text:
            blocks.append(Block("lead-in", text, line, line, level=LEAD_IN))
        elif may_be_title and len(lines) == 1 and _is_title(text) and not _FIELD.match(text):
            blocks.append(Block("paragraph", text, line, line, level=TITLE))
        else:
            is_field = bool(_FIELD.match(text)) and not text[0].islower()
            _add_line(blocks, text, line, is_new=not is_wrapped or is_field or starts_entry(text))
    if blocks and not blocks[-1].level and blocks[-1].text.endswith(_COLONS):
        blocks[-1].level = LEAD_IN
    return blocks


def _add_line(blocks: list[Block], text: str, line: int, *, is_new: bool) -> None:
    if blocks and not blocks[-1].level and (not is_new or not text):
        blocks[-1].text += f"\n{text}"
        blocks[-1].end_line = line
    elif text:
        blocks.append(Block("paragraph", text, line, line))


def _is_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and any(map(str.isalpha, text)) and not text.endswith(_SENTENCE_ENDS)


def _is_wrapped(lines: list[str]) -> bool:
    """Whether some line break falls inside a sentence."""
    for above, below in pairwise(lines):
        if above.endswith(_SENTENCE_ENDS + _COLONS):
            continue
        if not below[:1].isupper() or (len(above) > _LONGEST_TITLE and "." in below):
            return True
    return False
