"""Source text with comments and strings blanked out, so that patterns find only code."""

import re
from functools import cached_property

_DOUBLE = r'"(?:\\.|[^"\\\n])*+"'
_SINGLE = r"'(?:\\.|[^'\\\n])*+'"
_SLASH_COMMENT = r"(?P<comment>//[^\n]*+|/\*.*?\*/)"
_TOKENS = {
    "python": r"(?P<comment>#[^\n]*+)|"
    + "|".join([r'"""(?:\\.|[^\\])*?"""', r"'''(?:\\.|[^\\])*?'''", _DOUBLE, _SINGLE]),
    "js": "|".join(
        [
            _SLASH_COMMENT,
            _DOUBLE,
            r"(?<!\w)" + _SINGLE,  # an apostrophe in JSX text opens nothing
            r"`(?:\\.|[^`\\])*+`",
            r"(?:(?<=[(,=:\[!&|?])|(?<=[(,=:\[!&|?] )|(?<=  ))/(?![>/*])(?:\\.|\[[^\]\n]*+\]|[^/\\\n])++/",
        ]
    ),
    "go": "|".join([_SLASH_COMMENT, _DOUBLE, _SINGLE, r"`[^`]*+`"]),
    "rust": "|".join(
        [
            _SLASH_COMMENT,
            r'\bb?r(?P<marks>#*)".*?"(?P=marks)',
            r'"(?:\\.|[^"\\])*+"',
            r"'(?:\\.[^']*|[^'\\])'",
        ]
    ),
}


def language_of(path: str) -> str:
    return {"py": "python", "pyi": "python", "go": "go", "rs": "rust"}.get(path.rpartition(".")[2], "js")


class Code:
    """`text` and `bare` have the same length, so a position in one holds for the other."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.comments: list[re.Match[str]] = []
        self.bare = re.sub(_TOKENS[language], self._blank, text, flags=re.DOTALL)

    def _blank(self, token: re.Match[str]) -> str:
        if token["comment"]:
            self.comments.append(token)
            return re.sub(r"[^\n]", " ", token[0])
        return f'"{" " * (len(token[0]) - 2)}"'

    def end_of(self, opening: int) -> int:
        """The position after the bracket that closes this one."""
        return self._ends.get(opening, len(self.bare))

    @cached_property
    def _ends(self) -> dict[int, int]:
        ends, unclosed = {}, []
        for bracket in re.finditer(r"[(\[{]|([)\]}])", self.bare):
            if not bracket[1]:
                unclosed.append(bracket.start())
            elif unclosed:
                ends[unclosed.pop()] = bracket.end()
        return ends
