"""Taking secrets out of a text that is kept or shown. Hooks use it, so it stays on the standard library."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

HIDDEN = "[hidden]"
_SHORTEST = 4
_SHORTEST_INSIDE_A_WORD = 8
_ENV_FILE_LIMIT = 200_000
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASS|KEY|CREDENTIAL|AUTH(?!OR_)|COOKIE|PRIVATE|DSN|WEBHOOK|_PWD|_PAT$"
)
_CREDENTIALS = re.compile(
    r"""(?<=://) [^\s/]+ (?=@)  # before the host of a URL
    | (?<=\bBearer\ ) [^\s'"]+
    | \b[0-9a-f]{40}\b  # a Todoist token, which the keyring may hold; a commit's whole id looks the same""",
    re.VERBOSE,
)
_QUERY = re.compile(r"""(://[^\s?'"]{0,2000}\?)[^\s'"]+""")


def hide_secrets(text: str, roots: Iterable[Path]) -> str:
    """The text without secret variables, credentials in URLs, and the values in these checkouts' `.env`."""
    variables = [value for name, value in os.environ.items() if _SECRET_NAME.search(name.upper())]
    values = [*variables, *(value for root in roots for value in _env_file_values(root))]
    forms = {form for value in values for line in value.splitlines() for form in _spellings(line.strip())}
    for form in sorted((form for form in forms if form in text), key=len, reverse=True):
        if len(form) >= _SHORTEST_INSIDE_A_WORD:
            text = text.replace(form, HIDDEN)
        else:
            text = re.sub(rf"(?<![^\W_]){re.escape(form)}(?![^\W_])", HIDDEN, text)
    return _QUERY.sub(rf"\1{HIDDEN}", _CREDENTIALS.sub(HIDDEN, text))


def _spellings(secret: str) -> set[str]:
    """As it stands in plain text, a `repr`, JSON and a URL."""
    if len(secret) < _SHORTEST:
        return set()
    return {secret, repr(secret)[1:-1], json.dumps(secret)[1:-1], quote(os.fsencode(secret), safe="")}


def _env_file_values(root: Path) -> Iterator[str]:
    """Of the root, and of the packages up to two folders below it."""
    for pattern in (".env*", "*.env", "*/.env*", "*/*/.env*"):
        for path in root.glob(pattern):
            for line in _lines_of(path):
                name, _, value = line.partition("=")
                # With no value, it may be a later line of one, as of a private key.
                if not value.strip("=\"'") and len(name) > 40 and not name.startswith("#"):
                    yield line.strip("\"'")
                yield from (each.strip(" \t\"'`") for each in (value, value.partition(" #")[0]))
                yield from value.split("\\n")


def _lines_of(path: Path) -> list[str]:
    try:
        if not path.is_file():  # a virtual environment, or a password manager's pipe
            return []
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_ENV_FILE_LIMIT).splitlines()
    except OSError:
        return []
