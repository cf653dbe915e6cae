"""A test as the scan sees it, in any language."""

import re
from dataclasses import dataclass
from functools import cached_property

# A call of something that is named like an assertion, which covers most helpers too.
_ASSERTION = re.compile(
    r"\bassert\b|\b\w*(?:[aA]ssert|[eE]xpect|[vV]erify|should_panic)\w*\s*[(!.<\]]|\.should\b"
    r"|\b_?(?:check|ensure|must|require|raises|warns|fail|panic|snapshot)\w*\s*[(!.]|\b(?:raise|throw) "
    r"|\bt\.(?:Error|Fatal|Fail|is|not|true|false|ok|equal|deep|throws|like|regex|snapshot)|\.unwrap(_err)?\("
)
_CONSTANT = r"(?:[tT]rue|[fF]alse|not False|None|null|\d+|\"\s*\")"
_VACUOUS = re.compile(
    rf"\bassert +(?:{_CONSTANT}(?: *(?:==|is) *{_CONSTANT})?|(\w+) *== *\1|.* or True) *(?:,.*)?$"
    rf"|\b(?:assert[\w.]*!?|expect)\((?:t, *)?{_CONSTANT}(?:, *{_CONSTANT})*\)"
    r"|\bexpect\.(?:hasA|a)ssertions\(",
    re.MULTILINE,
)
_KEYWORDS = "assert async await be const def eq equal err expect fn func if it let nil self t test testing to"


@dataclass(eq=False)
class Case:
    path: str
    name: str
    group: str  # its class or suite
    text: str  # all of it, as written
    body: str  # what runs, with comments and strings blanked
    skips: list[str]  # what keeps it, or the others, from running
    conditional: bool = False  # its skips depend on something, such as the platform
    helpers: frozenset[str] = frozenset()  # the functions in its file that assert

    @cached_property
    def asserts(self) -> bool:
        return has_assertion(self.body) or not self.helpers.isdisjoint(re.findall(r"(\w+)!?\(", self.body))

    @cached_property
    def words(self) -> set[str]:
        return _telling_words(self.text.replace(self.name, "", 1))

    @cached_property
    def name_words(self) -> set[str]:
        return words_in(self.name) - words_in(_KEYWORDS)

    @cached_property
    def claim_words(self) -> set[str]:
        return _telling_words(" ".join(filter(has_assertion, self.text.splitlines())))

    @cached_property
    def has_table(self) -> bool:
        return bool(re.search(r"parametrize|subTest|\.each\b|\bt\.Run\(|#\[(test_)?case", self.text))


def has_assertion(bare: str) -> bool:
    return bool(_ASSERTION.search(_VACUOUS.sub("", bare)))


def _telling_words(text: str) -> set[str]:
    return {word for word in words_in(text) - words_in(_KEYWORDS) if not word.isdigit()}


def words_in(text: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\x00-\x7f]+", text)}
