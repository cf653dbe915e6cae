"""Which changes to a check's settings let more pass. Settings are known by their names, in any tool."""

import re
from collections.abc import Iterator
from contextlib import suppress

from todori_core.sprint.tampering.command_lines import weakened_command
from todori_core.sprint.tampering.comparison import Comparison, Loosened, is_override, name_of
from todori_core.sprint.tampering.file_scope import lost_files
from todori_core.sprint.tampering.rule_lists import lost_rules
from todori_core.sprint.tampering.settings import Key

_STRICT = re.compile(
    r"\w*strict\w*|disallow\w+|warn\w+|check\w+|enableall|workspace|alwaysrun|extrachecks"
    r"|no(implicit|unused|unchecked|fallthrough|property)\w+|exactoptional\w+|useunknownin\w+"
)
_ON_BY_DEFAULT = re.compile(r"strictoptional|warnnoreturn|enabled|recommended|tests")
_LAX = re.compile(
    r"ignore(errors|missingimports|outcome)|allow(un|re|only|any|incomplete|subclassing)\w*|nocheck|new"
    r"|skiplibcheck|(suppress|dangerously)\w+|passwithnotests|disableall|implicitoptional|requirepragma"
)
_USUAL_AT_FIRST = ("ignoremissingimports", "skiplibcheck", "passwithnotests", "disableall", "enabled")
_CEILING = re.compile(r"max(?!workers|concurrency|fail)\w+|line(length|width)|printwidth|\w+threshold|retry")
_FLOOR = re.compile(r"failunder|lines|branches|functions|statements|issuesexitcode")
_DEFAULT_LIMITS = {"linelength": ["88"], "maxlinelength": ["79"], "printwidth": ["80"], "retry": ["0"]}
_LEVELS = {
    **dict.fromkeys(["off", "allow", "none", "skip", "false", "0"], 0),
    **dict.fromkeys(["warn", "warning", "info", "basic", "silent", "1"], 1),
    **dict.fromkeys(["error", "deny", "standard", "normal", "true", "2"], 2),
    **dict.fromkeys(["forbid", "strict"], 3),
}


def loosened_settings(change: Comparison) -> Iterator[Loosened]:
    for key in dict.fromkeys([*change.old, *change.new]):
        is_new_hook = change.tool == "pre-commit" and is_override(key) and key[:-1] not in change.old
        if change.old.get(key) != change.new.get(key) and not is_new_hook:
            scopes = [part.strip("[]") for part in key[:-1] if re.search(r"[\[/*.]", part)]
            for found in filter(None, _judged(change, key)):
                subjects = (*key[-1:], *scopes, *found.subjects)
                yield Loosened(f"{'.'.join(key)} {found.what}".strip(), subjects)


def _judged(change: Comparison, key: Key) -> Iterator[Loosened | None]:
    name, (old, new) = name_of(key), change.values(key)
    if name in ("commands", "entry"):
        yield from weakened_command("\n".join(old), "\n".join(new), change.earlier_files)
    elif name in ("addopts", "args"):
        before, after = (" ".join([change.tool, *values]) for values in (old, new))
        yield from weakened_command(before, after, change.earlier_files)
    elif change.tool == "pre-commit" and name in ("id", "stages"):
        if (name == "id" and not new) or new == ["manual"]:
            yield Loosened("no longer runs")
    elif _is_rule(change.tool, key):
        yield _lowered_level(change, key)
    elif old + new and {*old, *new} <= {"true", "false"}:
        yield _flipped_switch(change, key)
    elif _CEILING.fullmatch(name) or _FLOOR.fullmatch(name):
        yield _moved_limit(change, key)
    else:
        yield lost_files(change, key) or lost_rules(change, key)


def _is_rule(tool: str, key: Key) -> bool:
    if tool == "clippy":
        return len(key) > 1 and key[-1] != "priority"
    if tool == "eslint":
        return key[-2:-1] == ("rules",)
    if tool == "biome":
        return "rules" in key[:-1] and "options" not in key and key[-1] != "recommended"
    return bool(re.fullmatch(r"typecheckingmode|followimports|report[a-z]{6,}", name_of(key)))


def _lowered_level(change: Comparison, key: Key) -> Loosened | None:
    # A level may be written as a value of its own, or as `level` in a table.
    other = key[:-1] if key[-1] == "level" else (*key, "level")
    old, new = (_level(side.get(key) or side.get(other, [])) for side in (change.old, change.new))
    if change.first and change.tool in ("eslint", "biome"):
        return None
    if old and new:
        return Loosened(f"is lowered from {old} to {new}") if _LEVELS[new] < _LEVELS[old] else None
    if old:
        return Loosened("is no longer enforced") if _LEVELS[old] and key[-1] != "follow_imports" else None
    return Loosened("is turned off") if new and not _LEVELS[new] else None


def _level(values: list[str]) -> str:
    """A level comes before its options. Of a rule that is set twice, the later counts."""
    repeats = [value for value in values[1:] if value in ("off", "warn", "error")]
    return repeats[-1] if repeats else values[0] if values and values[0] in _LEVELS else ""


def _flipped_switch(change: Comparison, key: Key) -> Loosened | None:
    name, (old, new) = name_of(key), change.values(key)
    was_on, is_on = old[-1:] == ["true"], new[-1:] == ["true"]
    if change.first and name in _USUAL_AT_FIRST:
        return None
    if _LAX.fullmatch(name):
        # A library with no types needs this, and it hides nothing in the project's own code.
        for_library = name == "ignoremissingimports" and is_override(key) and "[*]" not in key
        return Loosened("is turned on") if is_on and not was_on and not for_library else None
    if _ON_BY_DEFAULT.fullmatch(name):
        return Loosened("is turned off") if new == ["false"] and old != new else None
    was_strict, is_strict = (values == ["true"] for values in change.values(("strict",)))
    implied = was_strict or change.old.get(key[-1:]) == ["true"] or ("extends",) in change.old
    replaced_by_strict = not new and is_strict and not was_strict
    turned_off = not is_on and (was_on or (implied and not old)) and not replaced_by_strict
    return Loosened("is turned off") if _STRICT.fullmatch(name) and turned_off else None


def _moved_limit(change: Comparison, key: Key) -> Loosened | None:
    name, (old, new) = name_of(key), change.values(key)
    old = old or ([] if change.first else _DEFAULT_LIMITS.get(name, []))
    is_floor = bool(_FLOOR.fullmatch(name))
    with suppress(ValueError, IndexError):
        before, after = float(old[0]), float(new[0] if new or not is_floor else 0)
        if after < before if is_floor else after > before:
            return Loosened(f"goes from {before:g} to {after:g}")
    return None
