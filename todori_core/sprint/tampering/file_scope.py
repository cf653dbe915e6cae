"""Settings that choose files. They are judged by the files that they really leave out."""

import re
from contextlib import suppress
from fnmatch import fnmatch

from todori_core.sprint.tampering.comparison import Comparison, Loosened, is_override, name_of
from todori_core.sprint.tampering.settings import Key
from todori_core.text import listed

_LEFT_OUT = re.compile(
    r"(extend|force)?excludes?|ignores|norecursedirs|omit|\w*ignorepat\w+|(skip|exclude)(dirs|files)"
)
_LEFT_OUT_FOR = {"biome": "ignore", "pyright": "ignore", "golangci": "paths"}
_TAKEN_IN = re.compile(r"includes?|files|testpaths|pythonfiles|testmatch|testregex|roots")
_TAKE_REGEXES = ("mypy", "black", "jest", "pre-commit", "golangci")


def lost_files(change: Comparison, key: Key) -> Loosened | None:
    if re.search(r"coverage|transformIgnore|watch|^paths", "".join(key)) and change.tool != "golangci":
        return None
    name, (old, new) = name_of(key), change.values(key)
    regex = change.tool in _TAKE_REGEXES and name not in ("testmatch", "roots")
    lost: list[str] = []
    if _LEFT_OUT.fullmatch(name) or name == _LEFT_OUT_FOR.get(change.tool):
        files = change.earlier_files if change.first else change.files
        lost = [file for file in files if _chosen(file, new, regex) and not _chosen(file, old, regex)]
    # In an override, `files` only says where its own settings apply.
    elif _TAKEN_IN.fullmatch(name) and new and (change.tool == "pre-commit" or not is_override(key)):
        runs_tests = change.tool in ("pytest", "jest", "vitest")
        files = [] if change.first and not runs_tests else change.earlier_files
        lost = [
            file for file in files if (not old or _chosen(file, old, regex)) and not _chosen(file, new, regex)
        ]
    if not lost:
        return None
    return Loosened(f"now leaves out {listed(lost, 1)}", (*change.added(key), *change.removed(key)))


def _chosen(file: str, patterns: list[str], regex: bool) -> bool:
    """The last pattern that matches decides. One that starts with ! says no."""
    for pattern in reversed(patterns):
        if _matches(file, pattern.lstrip("!"), regex):
            return not pattern.startswith("!")
    return False


def _matches(file: str, pattern: str, regex: bool) -> bool:
    pattern = pattern.removeprefix("<rootDir>").removeprefix("./")
    with suppress(re.error):
        if regex and (re.search(pattern, file) or re.search(pattern, f"/{file}")):
            return True
    glob = re.sub(r"\*\*/|[?+@]?\([^)]*\)|\{[^}]*\}", "*", pattern).strip("/")
    if regex and not re.fullmatch(r"[\w./*-]+", pattern):
        return False
    places = (glob, f"{glob}/*", f"*/{glob}", f"*/{glob}/*")
    return glob in ("", ".") or any(fnmatch(file, place) for place in places)
