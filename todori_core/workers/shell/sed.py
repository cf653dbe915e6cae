"""The part of sed's language that only prints, or edits the files that it is given."""

import re
from itertools import pairwise

from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.words import Matched

_ADVICE = "sed may only print, as in `sed -n '10,40p' FILE` or `sed 's|a|b|'`."
_OPTIONS = Options("nErsuze:", "quiet silent regexp-extended expression=", _ADVICE)


def _pattern(delimiter: str) -> str:
    # Builds of sed disagree on a delimiter within brackets, so none may stand there.
    bracket = rf"\[\^?+\]?+(?:\[:\w+:\]|\\[^\]\[\\\n{delimiter}]|[^\]\[\\\n{delimiter}])*+\]"
    return rf"(?:\\[^\nc]|{bracket}|[^\\\[\n{delimiter}])*+"


_ADDRESS = rf"(?:[+~]?\d++(?:~\d++)?|\$|/{_pattern('/')}/I?)"
_SUBSTITUTION = "|".join(
    rf"s{mark}{_pattern(mark)}{mark}(?:\\[^\n]|[^\\\n{mark}])*+{mark}[gpiI\d]*+"
    for mark in map(re.escape, "/|#,:@!")
)
_ACTION = rf"(?:[pdqQ=nNPDhHgGxl]|{_SUBSTITUTION}) *+(?=[;\n}}]|\Z)"
_PLACE = rf"(?:{_ADDRESS}(?: *, *{_ADDRESS})?)? *+!? *+"
_SCRIPT = rf"(?:[;\s}}]++|{_PLACE}(?:\{{|{_ACTION}))*+"
_NEW_LINE = r"[aic](?:\\\n)?+[^\n]++(?<!\\)"
_EDITING_SCRIPT = rf"(?:[;\s}}]++|{_PLACE}(?:\{{|{_ACTION}|{_NEW_LINE}))*+"
_IN_PLACE = re.compile(r"-[nErsuz]*i(\.\w+)?|--in-place(=\.\w+)?")


def judge_sed(arguments: list[str]) -> bool:
    _files_for(_SCRIPT, arguments)
    return True


def edits_in_place(arguments: list[str]) -> bool:
    return any(re.match(r"-[nErsuz]*[iI]|--in", argument) for argument in arguments)


def edited_files(arguments: list[str]) -> list[str]:
    """The files of a `sed -i` whose script touches no other."""
    rest = []
    for before, argument in pairwise(["", *arguments]):
        # macOS takes the ending of the backup as a word of its own.
        if not _IN_PLACE.fullmatch(argument) and (before, argument) != ("-i", ""):
            rest.append(argument)
        elif before in ("-e", "--expression", "--"):
            raise Refusal(f"sed would not take {argument!r} for an option here.")
    return _files_for(_EDITING_SCRIPT, rest)


def _files_for(language: str, arguments: list[str]) -> list[str]:
    """The files that sed is given. Refuses a script that is not in the language."""
    found = _OPTIONS.read("sed", arguments)
    given = found.values("e", "expression")
    scripts = given + found.operands[:1] if not given or found.mixed else given
    if any(isinstance(script, Matched) or not re.fullmatch(language, script) for script in scripts):
        raise Refusal(f"This sed script is not allowed. {_ADVICE}")
    return found.operands if given else found.operands[1:]
