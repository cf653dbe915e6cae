"""Choosing among a project's CMake presets."""

import re
from typing import Any, NamedTuple

from todori_core.languages.dependencies import table_at
from todori_core.languages.survey import Survey, read_json

PRESET_FILES = ("CMakePresets.json", "CMakeUserPresets.json")
_USUAL_NAMES = ("dev", "default", "debug")


class Preset(NamedTuple):
    name: str
    generator: str


def choose_preset(survey: Survey, folder: str) -> Preset | None:
    """One with a usual name, else the first that is tested with. This machine must have its tools."""
    files = [read_json(survey.root / folder / name) for name in PRESET_FILES]
    if not any(files):
        return None
    # CMake leaves out those that are hidden, or are for another system.
    offered = re.findall(r'(?m)^ +"(.+?)"', survey.ask(["cmake", "--list-presets"], folder) or "")
    configuring, testing = _by_name(files, "configurePresets"), _by_name(files, "testPresets")
    tested = [_inherited(testing, name, "configurePreset") for name in testing]
    usual = [name for wanted in _USUAL_NAMES for name in offered if name.lower() == wanted]
    for name in [*usual, *(name for name in offered if name in tested)]:
        generator = _inherited(configuring, name, "generator")
        programs = [
            _inherited(configuring, name, "cacheVariables", variable)
            for variable in ("CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER")
        ]
        if generator.startswith("Ninja"):
            programs.append("ninja")
        if all(survey.which(program, folder) for program in programs if program and "$" not in program):
            return Preset(name, generator)
    return None


def _by_name(files: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    lists = [file[kind] for file in files if isinstance(file.get(kind), list)]
    return {str(table_at(preset).get("name")): preset for presets in lists for preset in presets}


def _inherited(presets: dict[str, Any], name: str, *keys: str) -> str:
    """A preset's own value, else that of the first parent which has one."""
    preset = table_at(presets, name)
    value = table_at(preset, *keys[:-1]).get(keys[-1])
    if value:
        return str(table_at(value).get("value", value))
    parents = preset.get("inherits", [])
    others = {other: presets[other] for other in presets if other != name}  # which ends a cycle
    for parent in parents if isinstance(parents, list) else [parents]:
        if value := _inherited(others, str(parent), *keys):
            return value
    return ""
