"""A configuration file of any format as a flat set of settings."""

import configparser
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator

import yaml

from todori_core.sprint.tampering.code import Code

Key = tuple[str, ...]
Settings = dict[Key, list[str]]  # a list's items, or a single value; booleans are "true" and "false"

# An entry in a list of overrides or hooks is known by one of these.
_IDENTIFYING = ("module", "files", "id")
_JS_TOKEN = re.compile(r'" *"|[\w$]+(?:\.[\w$]+)*|[(\[{}\]):,;]')


def read_settings(name: str, text: str) -> Settings:
    """Empty for a file that does not parse, which its own tool will not accept either."""
    settings: Settings = defaultdict(list)
    try:
        for key, value in _entries(name, text):
            settings[key] += [] if value is None else [value]
    except (ValueError, RecursionError, configparser.Error, yaml.YAMLError):
        return {}
    return dict(settings)


def _entries(name: str, text: str) -> Iterator[tuple[Key, str | None]]:
    if name.endswith("ignore"):
        lines = map(str.strip, text.splitlines())
        return ((("ignore-paths",), line) for line in lines if line and line[0] not in "#!")
    if name.endswith(".toml"):
        return _flattened(tomllib.loads(text), ())
    if re.search(r"\.(ini|cfg)$|^\.?(flake8|coveragerc|pylintrc)$", name):
        return _ini(text)
    if name.endswith((".yml", ".yaml")) or (name.endswith("rc") and not text.lstrip().startswith(("{", "/"))):
        return _flattened(yaml.safe_load(text), ())
    return _object_literals(Code(text, "js"))


def _flattened(value: object, key: Key) -> Iterator[tuple[Key, str | None]]:
    if isinstance(value, dict):
        yield key, None
        for name, item in value.items():
            yield from _flattened(item, (*key, str(name)))
    elif isinstance(value, list):
        yield key, None
        for item in value:
            names = [item[name] for name in _IDENTIFYING if name in item] if isinstance(item, dict) else []
            for label in (names[0] if isinstance(names[0], list) else names[:1]) if names else [None]:
                rest = (
                    {name: part for name, part in item.items() if name not in _IDENTIFYING[:2]}
                    if names
                    else item
                )
                yield from _flattened(rest, key if label is None else (*key, f"[{label}]"))
    elif value is not None:
        yield key, str(value).lower() if isinstance(value, bool) else str(value)


def _ini(text: str) -> Iterator[tuple[Key, str | None]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    parser.read_string(text)
    for section in parser.sections():
        key: Key = tuple(section.removeprefix("tool:").split(":"))
        if section.startswith("mypy-"):
            key = ("mypy", "overrides", f"[{section.removeprefix('mypy-')}]")
        yield key, None
        for name, value in parser[section].items():
            if value.lower() in parser.BOOLEAN_STATES and not value.isdigit():
                value = str(parser.BOOLEAN_STATES[value.lower()]).lower()
            separator = r"\n" if name in ("addopts", "commands", "filterwarnings") else r"[,\s]+"
            yield from (((*key, name), item) for item in re.split(separator, value) if item)


def _object_literals(code: Code) -> Iterator[tuple[Key, str | None]]:
    """The keys and plain values in JSON, JSON with comments, or a JavaScript module."""
    tokens = list(_JS_TOKEN.finditer(code.bare))
    outer: list[Key] = [()]
    key: Key = ()
    for index, token in enumerate(tokens):
        text = code.text[token.start() : token.end()]
        text = text[1:-1].replace("\\\\", "\\") if token[0][0] == '"' else text
        following = tokens[index + 1][0] if index + 1 < len(tokens) else ""
        if token[0] in ("(", "[", "{"):
            if token[0] == "{" and (scope := _scope(code, token.start())):
                key = (*key, scope)
            outer.append(key)
            yield key, None
        elif token[0] in (")", "]", "}", ",", ";"):
            if token[0] not in ",;" and len(outer) > 1:
                outer.pop()
            key = outer[-1]
        elif following == ":":
            key = (*outer[-1], text)
        elif text == "globalIgnores" and following == "(":
            key = (*outer[-1], "ignores")
        elif token[0] != ":" and following != "(":
            yield key, text


def _scope(code: Code, opening: int) -> str:
    """The label of an object in a list that applies to some files only."""
    if not code.bare[:opening].rstrip().endswith(("[", ",", "(")):
        return ""
    files = re.compile(r"""\s*["']?files["']?\s*:\s*(\[[^\]]*\]|\S+)""").match(code.text, opening + 1)
    return "[" + re.sub(r"""[\s"'\[\]]""", "", files[1]).strip(",") + "]" if files else ""
