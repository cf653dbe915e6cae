"""Check scripts that a change weakens: in package.json, a Makefile or a git hook."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from todori_core.sprint.tampering.change import Change, Finding
from todori_core.sprint.tampering.command_lines import programs_in, weakened_command

_CHECK_WORDS = {"test", "tests", "lint", "typecheck", "types", "tsc", "mypy", "check", "verify", "ci"}
_NOT_CHECK_WORDS = {"fix", "watch", "update", "debug", "ui"}
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_HOOK = re.compile(r"(^|/)\.(husky|githooks)/(pre-commit|pre-push|commit-msg)$")
_CALL = re.compile(r"\b(?:npm|pnpm|yarn|bun|make)(?: +run)? +([\w:.-]+)")


def weakened_scripts(change: Change) -> Iterator[Finding]:
    for path in change.paths:
        folder, name = posixpath.split(path)
        prefix = f"{folder}/" if folder else ""
        if name == "package.json":
            yield from _compare(change, _package_scripts, path, path, prefix)
        elif name in _MAKEFILES:  # a new one may take the place of another
            earlier = [prefix + other for other in (name, *_MAKEFILES) if prefix + other in change.before]
            yield from _compare(change, _make_targets, next(iter(earlier), path), path, prefix)
        elif _HOOK.search(path):
            yield from _compare(change, lambda text: {"hook": text}, path, path, "")


def _compare(
    change: Change, read: Callable[[str], dict[str, str]], old_path: str, path: str, prefix: str
) -> Iterator[Finding]:
    kept = (file for file in change.all_sources if file.startswith(prefix) and file in change.before)
    files = [file.removeprefix(prefix) for file in kept]
    if path not in change.after and prefix and not files:  # a whole package is gone, or has moved
        return
    old, new = read(change.before.text(old_path)), read(change.after.text(path))
    for script in filter(_is_check, old):
        before = _inlined(script, old)
        names = ["husky"] if script == "hook" else [f"{script} script", f"{script} target"]
        for what, subjects in weakened_command(before, _inlined(script, new), files):
            tools = [program for program in programs_in(before) if program in what or " runs " not in what]
            yield Finding(path, f"{script} {what}", (*names, *tools), subjects)


def _is_check(script: str) -> bool:
    words = set(re.split(r"[:_-]", script))
    return script == "hook" or bool(words & _CHECK_WORDS and not words & _NOT_CHECK_WORDS)


def _inlined(name: str, scripts: dict[str, str], callers: tuple[str, ...] = ()) -> str:
    """A script with the scripts that it calls written out."""

    def called(call: re.Match[str]) -> str:
        known = call[1] in scripts and call[1] not in (name, *callers) and len(callers) < 5
        return _inlined(call[1], scripts, (name, *callers)) if known else call[0]

    return _CALL.sub(called, scripts.get(name, ""))


def _package_scripts(text: str) -> dict[str, str]:
    with suppress(ValueError):
        match json.loads(text):
            case {"scripts": dict(scripts)}:
                return {name: str(command) for name, command in scripts.items()}
    return {}


def _make_targets(text: str) -> dict[str, str]:
    text = text.replace("\\\n", " ")
    variables = {"MAKE": "make", **dict(re.findall(r"(?m)^(\w+) *[:?]?= *(.*)", text))}
    for _ in range(3):
        text = re.sub(r"\$[({](\w+)[)}]", lambda used: variables.get(used[1], used[0]), text)
    ignored = "-" if re.search(r"(?m)^\.IGNORE *:|^MAKEFLAGS.*(-i\b|--ignore-errors)", text) else ""
    rules = re.findall(r"(?m)^([\w./ -]+?) *::?(?!=)([^;\n#]*);?(.*(?:\n(?:\t.*|#.*| *$))*)", text)
    names = {name for targets, _, _ in rules for name in targets.split()}
    recipes: dict[str, str] = {}
    for targets, needs, recipe in rules:
        lines = [f"make {need}" for need in needs.split() if need in names]
        lines += [ignored + line.strip() for line in recipe.splitlines() if line.strip()]
        for target in targets.split():
            recipes[target] = "\n".join([recipes.get(target, ""), *lines]).strip()
    return recipes
