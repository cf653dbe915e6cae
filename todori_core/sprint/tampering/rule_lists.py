"""Settings that list the rules which are on or off."""

import re

from todori_core.sprint.tampering.comparison import Comparison, Loosened, name_of
from todori_core.sprint.tampering.settings import Key, Settings

_SILENCED = re.compile(
    r"(extend)?ignore|disable(errorcode)?|skip|exclude(lines|also)|testnamepattern|linters"
)
_CHOSEN = re.compile(r"(extend)?select|enable(errorcode)?")
_INHERITING = ("extends", "extend", "")  # eslint's flat configuration lists its presets under no key
_PRESET = re.compile(r"recommended|strict|standard|airbnb|core-web-vitals|tsconfig|\.toml$")
_USUAL_TEST_NAMES = {"test", "test*", "test_*", "Test", "Test*"}
_RUFF_DEFAULTS = ["E4", "E7", "E9", "F"]


def lost_rules(change: Comparison, key: Key) -> Loosened | None:
    for verb, rules in (("gains", _silenced(change, key)), ("loses", _dropped(change, key))):
        if rules:
            return Loosened(f"{verb} {', '.join(rules)}", tuple(rules))
    return None


def _silenced(change: Comparison, key: Key) -> list[str]:
    name, added = name_of(key), change.added(key)
    if name in ("pythonfunctions", "pythonclasses"):
        return [] if _USUAL_TEST_NAMES & set(change.values(key)[1]) else added
    per_file = any(name_of((part,)).endswith("perfileignores") for part in key)
    if not (per_file or _SILENCED.fullmatch(name)) or change.tool in ("biome", "pyright"):
        return []
    already = [
        rule for other, rules in change.old.items() if _SILENCED.fullmatch(name_of(other)) for rule in rules
    ]
    added = [rule for rule in added if not _covers(already, rule)]
    if change.tool != "ruff":
        return [] if change.first and change.tool != "mypy" else added
    # To ignore a rule that was never selected takes nothing away.
    enforced = ["F"] if change.first else _selected(change.old)
    return [rule for rule in added if _covers(enforced, rule) or any(_covers([rule], on) for on in enforced)]


def _dropped(change: Comparison, key: Key) -> list[str]:
    name, removed = name_of(key), change.removed(key)
    if _CHOSEN.fullmatch(name) and change.tool == "ruff":
        enforced = removed if key in change.old else ["F"] if change.first else _selected(change.old)
        return [rule for rule in enforced if not _covers(_selected(change.new), rule)]
    if _CHOSEN.fullmatch(name):
        return [rule for rule in removed if not _covers(change.values(key)[1], rule)]
    if name == "filterwarnings":
        return [rule for rule in removed if rule.startswith("error")]
    if name in _INHERITING and not any("strict" in preset for preset in change.added(key)):
        kept = [
            value for other, values in change.new.items() if name_of(other) in _INHERITING for value in values
        ]
        return [preset for preset in removed if _PRESET.search(preset) and preset not in kept]
    return []


def _selected(ruff: Settings) -> list[str]:
    return ruff.get(("select",), _RUFF_DEFAULTS) + ruff.get(("extend-select",), [])


def _covers(selectors: list[str], rule: str) -> bool:
    """E covers E501 but not ERA001."""
    return any(
        chosen in ("ALL", rule) or re.fullmatch(rf"{re.escape(chosen)}\d+", rule) for chosen in selectors
    )
