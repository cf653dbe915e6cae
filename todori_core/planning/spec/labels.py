"""The labels that a spec gives its own passages, known by their shape: FR-001, 2.1, "Phase 3"."""

import re
from typing import NamedTuple

from todori_core.planning.merge import digest
from todori_core.text import folded

_CODE = r"[^\W\d_]{1,8}(?:[-_][^\W_]{1,12}){0,2}?[-_]?\d+(?:[.-]\d+)*[a-z]?"
_MARKS = ":：.,|–—-"  # between a label and its text
_SEPARATOR = re.compile(rf"(?:\s*(?:[{_MARKS}]{{1,5}}(?=\s|$)|[:：–—])){{0,3}}\s*")
_OPENING_CODE = re.compile(rf"[\[(【]?({_CODE})(?:[\])】]|(?=[\s{_MARKS}]|$))")
_CLOSING_CODE = re.compile(rf"(.+) [\[(]({_CODE})[\])]\.?")
_WORDS_AND_NUMBER = re.compile(r"((?:[^\W\d_]{1,15} ){0,2}[^\W\d_]{1,15}) ?#?(\d{1,3}(?:\.\d+)*)(?!\w|\.\d)")
_NUMBER = re.compile(r"(\d{1,3}(?:\.\d+)+|\d{1,3}(?=[.)．]))(?:[.)]?\s+|．)")
_CHECKBOX = re.compile(r"(?:\[[ xX~-]?\]|[☐☑☒✅✔✓])\ufe0f?\s*")
_BADGE = re.compile(r"[^\w\s\[(【]+\s*|[\[(]\w\d[\])]\s*")  # an emoji or (P1), before a label
# Any words before a number make a label. These are only spelled shorter, as spec-kit and Kiro cite them.
_SHORT_FORMS = {"user story": "US", "story": "US", "requirement": "REQ-"}


class Labelled(NamedTuple):
    label: str  # empty if there is none
    words: str
    is_trailing: bool = False  # as in "Add an item (FR-1)", which may only cite it


def split_label(text: str, *, is_heading: bool = False) -> Labelled:
    """The text's label and the rest of it. A tick is neither."""
    text = _without(_CHECKBOX, text)
    number = _NUMBER.match(text)
    words = _without(_CHECKBOX, _without(_NUMBER, text))
    for candidate in (_without(_BADGE, words), words):
        if found := _opening_code(candidate) or _words_and_number(candidate, is_heading=is_heading):
            return found
    closing = _CLOSING_CODE.fullmatch(words)
    if closing and is_code(closing[2]) and not number:
        return Labelled(closing[2], closing[1], is_trailing=True)
    return Labelled(number[1] if number else "", words)


def starts_entry(line: str) -> bool:
    """Whether a line starts with a tick box or a label, and so does not go on from the line above."""
    if _CHECKBOX.match(line):
        return True
    found = split_label(line)
    if not found.label or found.is_trailing or not found.words:
        return False
    return not found.words[0].islower() or ":" in line.removesuffix(found.words)


def is_code(text: str) -> bool:
    """Whether the whole text is a label such as FR-001."""
    return bool(re.fullmatch(_CODE, text)) and text[:-1].isupper()


def is_number(label: str) -> bool:
    return label.replace(".", "").isdecimal()


def id_from_words(words: str) -> str:
    """The id of a passage with no label of its own."""
    return f"R-{digest(folded(words))[:5]}"


def is_made_from_words(name: str) -> bool:
    return bool(re.fullmatch(r"R-[\da-f]{5,8}", name))


def normal_id(name: str) -> str:
    """The form in which ids are compared: FR-001, fr1 and "FR 01" are one, as are US1 and "User Story 1"."""
    name = folded(name)
    for words, short in _SHORT_FORMS.items():
        if name.startswith(words):
            name = short.lower() + name.removeprefix(words)
    name = re.sub(r"(?<=\d)[-_](?=\d)", ".", name)
    return re.sub(r"[-_ #]|(?<![\da-f.])0+(?=\d)|\.$", "", name)


def _opening_code(text: str) -> Labelled | None:
    found = _OPENING_CODE.match(text)
    if not found:
        return None
    code, rest = found[1], text[found.end() :].lstrip()
    if not is_code(code) and not rest.startswith((":", "：")):
        return None
    if code.isalnum() and rest[:1].islower() and found[0] == code:
        return None  # "S3 storage"
    return Labelled(code, _without(_SEPARATOR, rest))


def _words_and_number(text: str, *, is_heading: bool) -> Labelled | None:
    found = _WORDS_AND_NUMBER.match(text)
    if not found or found[1][0].islower():
        return None
    words, number, rest = found[1], found[2], text[found.end() :]
    is_set_off = rest.startswith((":", "：", " :", " - ", " – ", " — "))
    is_title = is_heading and not rest.lstrip()[:1].islower()
    if not is_set_off and not is_title:
        return None
    prefix = _SHORT_FORMS.get(words.lower(), words.replace(" ", "-") + "-")
    return Labelled(prefix + number, _without(_SEPARATOR, rest))


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text
