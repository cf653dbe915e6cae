"""The part of sed's language that only prints."""

import re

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
_COMMAND = rf"(?:{_ADDRESS}(?: *, *{_ADDRESS})?)? *+!? *+(?:\{{|{_ACTION})"
_SCRIPT = rf"(?:[;\s}}]++|{_COMMAND})*+"


def judge_sed(arguments: list[str]) -> bool:
    found = _OPTIONS.read("sed", arguments)
    scripts = found.values("e", "expression")
    if not scripts or found.mixed:
        scripts += found.operands[:1]
    if any(isinstance(script, Matched) or not re.fullmatch(_SCRIPT, script) for script in scripts):
        raise Refusal(f"This sed script is not allowed. {_ADVICE}")
    return True
